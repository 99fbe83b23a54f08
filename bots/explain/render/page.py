"""A search as one HTML page that needs nothing else. Every step is in the markup, and a script shows one at a time."""

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template

from . import svg
from .figure import Figure
from .picture import Picture
from .slide import key_entries


def as_page(figure: Figure) -> str:
    picture = Picture(figure)
    narration, last = picture.narration, picture.steps[-1]

    def timed(tag: str, markup: str, steps: range, kind: str = "") -> str:
        """Wrap markup that shows only during `steps`. With no script, the last step shows."""
        classes = kind if last in steps else f"{kind} off".strip()
        return f'<{tag} class="{classes}" data-first="{steps.start}" data-until="{steps.stop}">{markup}</{tag}>'

    drawing = [timed("g", markup, steps) for markup, steps in picture.shapes()]
    sentences, counts, boards, reasons = [], [], [], []
    for step, caption in enumerate(narration.captions):
        during, drawn = range(step, step + 1), caption.drawn
        sentences.append(timed("p", escape(caption.sentence), during, "cutoff" if caption.cutoff else ""))
        counts.append(timed("span", f"{caption.leaves:,}", during))
        if board := drawn.board():
            boards.append(timed("pre", "\n" + escape("\n".join(board)), during))
        colour = svg.INK if 0 < step < last else "none"
        if caption.cutoff:
            colour = svg.CUT
            reasons.append(f'<li><a href="#{step}">{escape(narration.cutoffs[caption.cutoff - 1])}</a></li>')
        drawing.append(timed("g", picture.ring(drawn, colour), during, "focus"))
        if drawn.same_as:
            drawing.append(timed("g", picture.ring(drawn.same_as, svg.TABLE), during))

    script = _asset("page.js")
    key = (
        f'<li><svg viewBox="0 0 30 20" aria-hidden="true">{symbol}</svg>{escape(meaning)}</li>'
        for symbol, meaning in key_entries(narration)
    )
    return Template(_asset("page.html")).substitute(
        title=escape(narration.title),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        drawing=svg.document("\n".join(drawing), picture.width, picture.height, narration.title),
        key="\n".join(key),
        sentences="\n".join(sentences),
        boards="\n".join(boards),
        counts="".join(counts),
        total=f"{figure.root.leaves:,}",
        last=last,
        summary="\n".join(f"<p>{escape(sentence)}</p>" for sentence in narration.summary),
        reasons="\n".join(reasons),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
