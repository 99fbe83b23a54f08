# ruff: noqa: RUF001  # the Greek letters are meant
"""A search as text: the tree with a line for each node, then its cutoffs and its counts."""

from __future__ import annotations

from collections.abc import Iterator

from .captions import Story, remark
from .figure import Spot


def outline(story: Story, with_steps: bool = False) -> Iterator[str]:
    yield f"{story.title} (* marks the best line)"
    yield ""
    if board := story.figure.root.board():
        yield from (*board, "")
    rows = list(_rows(story, story.figure.root, "", ""))
    width = min(max(len(node) for node, _ in rows), 60)
    yield from (f"{node:<{width}}   {notes}".rstrip() for node, notes in rows)
    yield ""
    if with_steps:
        yield from (f"{number:>3}. {step.sentence}" for number, step in enumerate(story.steps[1:-1], 1))
        yield ""
    elif story.cutoffs:
        yield from (f"Cutoff {number}: {reason}" for number, reason in enumerate(story.cutoffs, 1))
        yield ""
    yield from story.summary


def _rows(story: Story, spot: Spot, branch: str, indent: str) -> Iterator[tuple[str, str]]:
    record = story.records[spot]
    words = [f"{spot.move}:"] if spot.move else []
    if spot.is_leaf:
        words.append(story.figure.tree.show(spot.node.worth()))
    else:
        words += [spot.name, story.sides[spot.node.turn]]
        if record.values:
            value = record.values[-1][1]
            words.append(value if value[0] in "≤≥" else f"= {value}")
    if spot.on_best_line:
        words.append("*")

    histories = (("α", record.alphas), ("β", record.betas))
    notes = [f"{letter}: {' → '.join(text for _, text in history)}" for letter, history in histories if history]
    if record.cutoff:
        notes.append(f"{remark(spot)} pruned by cutoff {record.cutoff}".strip())
    else:
        notes.append(remark(spot))
    yield branch + " ".join(filter(None, words)), "   ".join(filter(None, notes))
    for child in spot.children:
        last = child is spot.children[-1]
        yield from _rows(story, child, indent + ("└─ " if last else "├─ "), indent + ("   " if last else "│  "))
