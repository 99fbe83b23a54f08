"""Towers, a game in the manner of Santorini.

Each player has two workers on a 5x5 island. Step one to a neighbouring square that is at most one level higher, then
build a level next to it. A fourth level is a dome, which closes the square. Step up onto level three to win. A player
who cannot step loses.
"""

from dataclasses import dataclass, field, replace

from plyhall.games import State

DOME = 4


@dataclass(frozen=True, order=True)
class Pos:
    x: int
    y: int

    def __add__(self, other):
        return Pos(self.x + other.x, self.y + other.y)

    @property
    def name(self):
        return "abcde"[self.x] + "12345"[self.y]

    def neighbours(self):
        return [p for d in AROUND if (p := self + d) in ISLAND]


AROUND = [Pos(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
ISLAND = {Pos(x, y) for x in range(5) for y in range(5)}
BY_NAME = {pos.name: pos for pos in ISLAND}


@dataclass(frozen=True)
class Skyline:
    levels: tuple[int, ...] = (0,) * 25

    def __getitem__(self, pos):
        return self.levels[5 * pos.y + pos.x]

    def raised(self, pos):
        levels = [*self.levels]
        levels[5 * pos.y + pos.x] += 1
        return Skyline(tuple(levels))


@dataclass(frozen=True)
class Worker:
    seat: int
    pos: Pos


def starting_workers():
    return Worker(0, Pos(1, 1)), Worker(0, Pos(3, 3)), Worker(1, Pos(1, 3)), Worker(1, Pos(3, 1))


@dataclass(frozen=True, kw_only=True)
class Towers(State):
    skyline: Skyline = field(default_factory=Skyline)
    workers: tuple[Worker, ...] = field(default_factory=starting_workers)
    builder: Pos | None = None  # where the worker who still has to build is standing
    turn: int = 0

    def team(self, seat):
        return [worker for worker in self.workers if worker.seat == seat]

    def open_around(self, pos):
        occupied = {worker.pos for worker in self.workers}
        return [p for p in pos.neighbours() if p not in occupied and self.skyline[p] < DOME]

    def steps(self, worker):
        return [p for p in self.open_around(worker.pos) if self.skyline[p] <= self.skyline[worker.pos] + 1]

    def moves(self):
        if any(self.skyline[worker.pos] == 3 for worker in self.workers):
            return []
        if self.builder is not None:
            return [pos.name for pos in self.open_around(self.builder)]
        return [worker.pos.name + pos.name for worker in self.team(self.turn) for pos in self.steps(worker)]

    def play(self, move):
        if self.builder is not None:
            return replace(self, skyline=self.skyline.raised(BY_NAME[move]), builder=None, turn=1 - self.turn)
        start, end = BY_NAME[move[:2]], BY_NAME[move[2:]]
        workers = tuple(replace(worker, pos=end) if worker.pos == start else worker for worker in self.workers)
        if self.skyline[end] == 3:
            return replace(self, workers=workers, turn=1 - self.turn)
        return replace(self, workers=workers, builder=end)

    def utility(self, seat):
        return 1 if seat != self.turn else -1

    def evaluate(self, seat):
        def strength(who):
            total = 0
            for worker in self.team(who):
                total += 10 * self.skyline[worker.pos] ** 2
                total += 3 * max((self.skyline[p] for p in self.steps(worker)), default=-2)
            return total

        return strength(seat) - strength(1 - seat)

    def __str__(self):
        marks = {worker.pos: "AB"[worker.seat] for worker in self.workers}
        lines = []
        for y in reversed(range(5)):
            row = [Pos(x, y) for x in range(5)]
            lines.append(f"{y + 1}  " + " ".join(f"{self.skyline[p]}{marks.get(p, ''):<1}" for p in row))
        return "\n".join(lines + ["   a  b  c  d  e"])
