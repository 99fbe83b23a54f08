"""A search as one HTML page that needs nothing else. Every step is in the markup, and a script shows one at a time."""

from __future__ import annotations

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template

from . import svg
from .captions import Story
from .figure import Figure
from .picture import Scene
from .slide import key_entries


def page(figure: Figure) -> str:
    story = Story(figure, minus="−")
    scene, last = Scene(story), len(story.steps) - 1

    def timed(tag: str, markup: str, first: int, until: int | None, kind: str = "") -> str:
        """With no script, the last step shows."""
        until = last + 1 if until is None else until
        classes = f"{kind} {'off' * (until <= last)}".strip()
        return f'<{tag} class="{classes}" data-first="{first}" data-until="{until}">{markup}</{tag}>'

    drawing = [timed("g", piece.markup, piece.first, piece.until) for piece in scene.pieces()]
    sentences, counts, boards = [], [], []
    for number, step in enumerate(story.steps):
        during, kind = (number, number + 1), "cutoff" * bool(step.cutoff)
        sentences.append(timed("p", escape(step.sentence), *during, kind))
        counts.append(timed("span", f"{step.leaves:,}", *during))
        if board := step.spot.board():
            boards.append(timed("pre", "\n" + escape("\n".join(board)), *during))
        colour = svg.CUT if step.cutoff else svg.INK if 0 < number < last else "none"
        drawing.append(timed("g", scene.ring(step.spot, colour), *during, "focus"))
        if step.spot.same_as:
            drawing.append(timed("g", scene.ring(step.spot.same_as, svg.TABLE), *during))

    script = _asset("page.js")
    key = (
        f'<li><svg viewBox="0 0 30 20" aria-hidden="true">{picture}</svg>{escape(meaning)}</li>'
        for picture, meaning in key_entries(story)
    )
    reasons = (
        f'<li><a href="#{number}">{escape(story.cutoffs[step.cutoff - 1])}</a></li>'
        for number, step in enumerate(story.steps)
        if step.cutoff
    )
    return Template(_asset("page.html")).substitute(
        title=escape(story.title),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        drawing=svg.document("\n".join(drawing), scene.width, scene.height, story.title),
        key="\n".join(key),
        sentences="\n".join(sentences),
        boards="\n".join(boards),
        counts="".join(counts),
        total=f"{story.figure.root.leaves:,}",
        last=last,
        summary="\n".join(f"<p>{escape(sentence)}</p>" for sentence in story.summary),
        reasons="\n".join(reasons),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
