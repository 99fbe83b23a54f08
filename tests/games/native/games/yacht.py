"""Yacht, the short way we play it on holiday.

Roll five dice. Up to twice, keep the ones you like and roll the rest. Then write the result in an unused box on
your card, even if it scores nothing. There are nine boxes each, and the higher total wins.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

from plyhall.games import State


def count_of(face):
    return lambda dice: face * dice.count(face)


def full_house(dice):
    return sum(dice) if sorted(Counter(dice).values()) == [2, 3] else 0


def four_alike(dice):
    (face, times), *_ = Counter(dice).most_common()
    return 4 * face if times >= 4 else 0


BOXES = {
    "threes": count_of(3),
    "fours": count_of(4),
    "fives": count_of(5),
    "sixes": count_of(6),
    "house": full_house,
    "quads": four_alike,
    "straight": lambda dice: 30 if set(dice) in ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}) else 0,
    "choice": sum,
    "yacht": lambda dice: 50 if len(set(dice)) == 1 else 0,
}

# roughly what each box ends up being worth
PAR = dict(zip(BOXES, [6, 8.5, 11, 13, 12, 10, 14, 22, 8]))


def spell(dice):
    return "".join(map(str, dice))


def ways(dice):
    return factorial(len(dice)) // prod(factorial(n) for n in Counter(dice).values())


@dataclass(frozen=True)
class Yacht(State):
    dice: tuple[int, ...] = ()
    rolls_left: int = 3
    cards: tuple = ((), ())  # (box, points) pairs for each player
    turn: int = 0

    def open_boxes(self, seat):
        card = dict(self.cards[seat])
        return [box for box in BOXES if box not in card]

    def total(self, seat):
        return sum(points for _, points in self.cards[seat])

    def chances(self):
        missing = 5 - len(self.dice)
        if not missing or not self.open_boxes(self.turn):
            return {}
        return {f"roll:{spell(d)}": ways(d) for d in combinations_with_replacement(range(1, 7), missing)}

    def moves(self):
        options = [f"score:{box}" for box in self.open_boxes(self.turn)]
        if options and self.rolls_left:
            keeps = {kept for n in range(5) for kept in combinations(self.dice, n)}
            options += [f"keep:{spell(kept) or 'none'}" for kept in sorted(keeps)]
        return options

    def play(self, move):
        match move.split(":"):
            case ["roll", faces]:
                dice = sorted([*self.dice, *map(int, faces)])
                return replace(self, dice=tuple(dice), rolls_left=self.rolls_left - 1)
            case ["keep", "none"]:
                return replace(self, dice=())
            case ["keep", faces]:
                return replace(self, dice=tuple(int(face) for face in faces))
            case ["score", box]:
                cards = list(self.cards)
                card = {**dict(cards[self.turn]), box: BOXES[box](self.dice)}
                cards[self.turn] = tuple(sorted(card.items()))
                return Yacht(cards=tuple(cards), turn=1 - self.turn)
            case _:
                raise ValueError(f"what is {move!r}?")

    def utility(self, seat):
        return self.total(seat) - self.total(1 - seat)

    def evaluate(self, seat):
        mine, theirs = (sum(PAR[box] for box in self.open_boxes(s)) for s in (seat, 1 - seat))
        return self.utility(seat) + mine - theirs

    def __str__(self):
        first, second = map(dict, self.cards)
        lines = [f"{box:<10}{first.get(box, '-'):>4}{second.get(box, '-'):>4}" for box in BOXES]
        lines.append(f"{'TOTAL':<10}{self.total(0):>4}{self.total(1):>4}")
        lines.append(f"dice: {spell(self.dice)} ({self.rolls_left} rolls left)")
        return "\n".join(lines)
