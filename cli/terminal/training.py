"""Shows `plyhall train`: its progress, the curve of strength, and the result of the closing match."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from ...bots.training.trainer import Stage
from ...games import Game
from ...ladder.elo import PairStats, pair_stats
from .output import note

_LINE_EVERY_S = 5
_LONGEST_BAR = 40
_LEAST_PAIRS = 5
_SURE_ENOUGH = 0.9  # the likelihood of superiority that counts as a win


@dataclass
class Verdict:
    """The closing match."""

    opponent: str
    move_ms: float
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, pair_score: float) -> None:
        self.pentanomial[round(4 * pair_score)] += 1

    @property
    def matches(self) -> int:
        return 2 * sum(self.pentanomial)

    @property
    def share(self) -> float:
        return sum(index * count for index, count in enumerate(self.pentanomial)) / max(2 * self.matches, 1)

    @property
    def _stats(self) -> PairStats:
        """One lost and one won pair are added, as in Laplace's rule of succession.

        So a clean sweep has a finite Elo, and two lucky pairs among many drawn ones do not look like a sure lead.
        """
        lost, *others, won = self.pentanomial
        return pair_stats([lost + 1, *others, won + 1])

    @property
    def is_long_enough(self) -> bool:
        return self.matches >= 2 * _LEAST_PAIRS

    @property
    def is_won(self) -> bool:
        return self.is_long_enough and (self._stats.los or 0) >= _SURE_ENOUGH

    @property
    def elo(self) -> tuple[float, float]:
        """With its 95% error. Where one end of the interval is open, that is the distance to the other."""
        stats = self._stats
        elo, end = stats.elo or 0, stats.elo_at_least if (stats.elo or 0) >= 0 else stats.elo_at_most
        return elo, stats.elo_error or abs(elo - (end or 0))

    def as_json(self) -> dict[str, object]:
        elo, error = (round(each, 1) for each in self.elo)
        match = {"opponent": self.opponent, "closing_matches": self.matches, "move_ms": self.move_ms}
        return {"elo": elo, "elo_error": error, "won": self.is_won, **match}


@contextmanager
def progress(title: str, seconds: float) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows some news: by a bar on a terminal, and by a line now and then anywhere else."""
    console, started_s, lines = Console(stderr=True), time.monotonic(), 0
    columns = TextColumn(title), BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal)
    task = bar.add_task("", total=seconds)

    def show(news: str) -> None:
        nonlocal lines
        spent_s = time.monotonic() - started_s
        bar.update(task, completed=spent_s, description=news, refresh=True)
        if bar.disable and spent_s > (lines + 1) * _LINE_EVERY_S:
            lines = int(spent_s / _LINE_EVERY_S)
            note(f"{title}, {spent_s:.0f} s of {seconds:.0f}: {news}")

    with bar:
        yield show


def curve_text(stages: Sequence[Stage]) -> str:
    top = max([1, *(each.elo for each in stages)])
    lines = ["Elo gained in this training, looking one move ahead:"]
    for each in stages:
        bar = "█" * round(_LONGEST_BAR * max(each.elo, 0) / top)
        lines.append(f"{each.seconds:7.1f} s {each.matches:11,} matches {each.elo:+6.0f} {bar}".rstrip())
    return "\n".join(lines)


def verdict_text(verdict: Verdict, game: Game, written: Path | None, is_default: bool) -> str:
    elo, error = verdict.elo
    result = (
        f"Against the search with {verdict.opponent}, at {verdict.move_ms:g} ms a move, it scored {verdict.share:.0%} "
        f"in {verdict.matches} matches: {elo:+.0f} ± {error:.0f} Elo."
    )
    if not verdict.matches:
        result = "There was no time for a closing match."
    if written is None and verdict.is_won:
        outcome = "Another training has changed the game's weights meanwhile, and they stay. Train again to play them."
    elif written is None and not verdict.is_long_enough:
        outcome = f"A win takes at least {2 * _LEAST_PAIRS} matches, so nothing has changed. Give a longer --time."
    elif written is None:
        outcome = "That is no clear win, so nothing has changed. The same command will train it further."
    elif is_default:
        outcome = f"Wrote {written}. `search` and the house bots now use it for {game.name}."
    else:
        outcome = f"Wrote {written}. The bot search,weights={written} uses it."
    return f"{result}\n{outcome}"
