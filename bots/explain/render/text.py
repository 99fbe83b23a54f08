"""A search as text: the tree with a line for each node, then its cutoffs and its counts."""

from collections.abc import Iterator

from .captions import Narration, folded_remark
from .figure import DrawnNode, Figure

_WIDEST_TREE = 60  # columns, past which the notes are not lined up


def as_text(figure: Figure, with_steps: bool = False) -> str:
    narration = Narration(figure)
    rows = list(_rows(narration, figure.root, "", ""))
    width = min(max(len(node) for node, _ in rows), _WIDEST_TREE)
    steps = [f"{number:>3}. {each.sentence}" for number, each in enumerate(narration.captions[1:-1], 1)]
    cutoffs = [f"Cutoff {number}: {reason}" for number, reason in enumerate(narration.cutoffs, 1)]
    paragraphs = [
        [f"{narration.title} (* marks the best line)"],
        figure.root.board(),
        [f"{node:<{width}}   {notes}".rstrip() for node, notes in rows],
        steps if with_steps else cutoffs,
        narration.summary,
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _rows(narration: Narration, drawn: DrawnNode, branch: str, indent: str) -> Iterator[tuple[str, str]]:
    """Yield each node of a subtree, with the notes that go to its right."""
    history = narration.histories[drawn]
    words = [f"{drawn.move}:"] if drawn.move else []
    if drawn.odds:
        words.insert(0, f"(p = {drawn.odds})")
    if drawn.is_leaf:
        words.append(narration.tree.show(drawn.node.value()))
    else:
        words += [drawn.name, narration.sides[drawn.node.turn]]
        if value := next(reversed(history.values.values()), None):
            words.append(value if value.startswith(("≤", "≥")) else f"= {value}")
    if drawn.on_best_line:
        words.append("*")
    notes = [f"{label}: {' → '.join(timeline.values())}" for label, timeline in history.notes().items()]
    remark = folded_remark(drawn)
    notes.append(f"{remark} pruned by cutoff {history.cutoff}".strip() if history.cutoff else remark)
    yield branch + " ".join(filter(None, words)), "   ".join(filter(None, notes))
    for child in drawn.children:
        twig, below = ("└─ ", "   ") if child is drawn.children[-1] else ("├─ ", "│  ")
        yield from _rows(narration, child, indent + twig, indent + below)
