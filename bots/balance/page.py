"""A report as one HTML page that needs nothing else. Its charts are plain elements, so they fit any width."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from statistics import fmean
from string import Template

from . import wording
from .report import Report
from .wording import Row, Section

_MOST_COLUMNS = 40


def as_page(report: Report) -> str:
    lengths = _binned(report.lengths)
    branching = _binned(dict(enumerate(report.branching_by_ply, 1)))
    sections = [
        _section(report, wording.seats(report)),
        _section(report, wording.deeper_thought(report)),
        _section(report, wording.length(report), _columns({k: sum(v) for k, v in lengths.items()}, "matches", "plies")),
        _section(
            report,
            wording.branching(report),
            _columns({k: fmean([*filter(None, v)] or [0]) for k, v in branching.items()}, "legal moves", "ply"),
        ),
        _section(report, wording.first_moves(report)),
    ]
    return Template(_asset("page.html")).substitute(
        title=escape(report.title),
        style=_asset("page.css"),
        introduction=escape(wording.introduction(report)),
        sections="\n".join(sections),
        cautions="\n".join(f"<li>{escape(each.replace('`', ''))}</li>" for each in wording.cautions(report)),
    )


def _section(report: Report, section: Section, chart: str = "") -> str:
    chart = _table(report, section) if section.rows else chart
    return f"<section>\n<h2>{section.title}</h2>\n<p>{escape(section.finding)}</p>\n{chart}\n</section>"


def _table(report: Report, section: Section) -> str:
    """Each row has a bar for its figure, and a whisker for its interval."""
    ends = [end for row in section.rows if row.estimate for end in vars(row.estimate).values() if end is not None]
    least, most = (0, 1) if report.has_rivals else (min([0, *ends]), max([0, *ends]))

    def mark(kind: str, one: float, other: float) -> str:
        left, right = (100 * (each - least) / (most - least or 1) for each in sorted([one, other]))
        return f'<i class="{kind}" style="left:{left:.1f}%;width:{right - left:.1f}%"></i>'

    def cells(row: Row) -> str:
        label, estimate = f'<th scope="row">{escape(row.label)}<small>{row.remark}</small></th>', row.estimate
        if estimate is None:
            return f'<tr class="gap">{label}<td></td><td></td></tr>'
        marks = mark("bar", 0, estimate.mean)
        marks += "" if section.even is None else mark("even", section.even, section.even)
        marks += "" if estimate.low is None or estimate.high is None else mark("whisker", estimate.low, estimate.high)
        figures = f"{wording.figure(report, estimate.mean)}<small>{wording.interval(report, estimate)}</small>"
        return f'<tr>{label}<td><div class="track">{marks}</div></td><td>{figures}</td></tr>'

    head = f'<tr><td></td><td></td><th scope="col">{section.measure}</th></tr>'
    return "\n".join(["<table>", head, *map(cells, section.rows), "</table>"])


def _binned(values: Mapping[int, float]) -> dict[range, Sequence[float]]:
    """Group consecutive keys. A group of several has an even size, since one seat often ends on odd plies."""
    keys = range(min(values), max(values) + 1)
    size = 1 if len(keys) <= _MOST_COLUMNS else 2 * math.ceil(len(keys) / _MOST_COLUMNS / 2)
    groups = (keys[start : start + size] for start in range(0, len(keys), size))
    return {group: [values.get(key, 0) for key in group] for group in groups}


def _columns(heights: Mapping[range, float], unit: str, axis: str) -> str:
    if len(heights) < 2:
        return ""
    (first, *_, last), top = heights, max(heights.values()) or 1
    columns = "".join(
        f'<i style="height:{100 * height / top:.1f}%" title="{axis} {_range_text(keys)}: {_number(height)} {unit}"></i>'
        for keys, height in heights.items()
    )
    return (
        f'<figure role="img" aria-label="A chart of {unit} by {axis}"><small>{_number(top)} {unit}</small>'
        f'<div class="columns">{columns}</div>'
        f"<figcaption><span>{first[0]:,}</span><span>{axis}</span><span>{last[-1]:,}</span></figcaption></figure>"
    )


def _range_text(keys: range) -> str:
    return str(keys[0]) if len(keys) == 1 else f"{keys[0]} to {keys[-1]}"


def _number(value: float) -> str:
    return f"{round(value, 1):,g}"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
