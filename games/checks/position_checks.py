"""The conformance checks on a built-in game's fast face."""

from __future__ import annotations

from collections.abc import Iterator

from ..fast.position import ESTIMATE_LIMIT, MoveList, Outlook, Position, legal_moves


def position_faults(position: Position) -> Iterator[str]:
    legal = legal_moves(position)
    out = MoveList(position.most_moves)
    if position.finished() != (not legal or position.drawn()):
        yield "finished() disagrees with generate() and drawn()"
    if position.count_moves(out) != len(legal):
        yield "count_moves() disagrees with generate()"
    if position.finished():
        return
    before = _snapshot(position)
    if _snapshot(position.copy()) != before:
        yield "copy() differs from its original"
    for text, move in legal.items():
        foreseen = position.key_after(move) if position.has_key_after else None
        position.push(move)
        if foreseen not in (None, position.key()):
            yield f"key_after() is wrong for {text}"
        position.pop()
        if _snapshot(position) != before:
            yield f"pop() does not undo {text}"
            return
    if position.has_null_move and position.may_skip():
        position.push_skip()
        position.pop_skip()
        if _snapshot(position) != before:
            yield "pop_skip() does not undo push_skip()"
    yield from _knowledge_faults(position, set(legal.values()), out)


def _knowledge_faults(position: Position, legal: set[int], out: MoveList) -> Iterator[str]:
    if abs(position.evaluate()) > ESTIMATE_LIMIT:
        yield "evaluate() is past the limit for estimates"
    position.candidates(out)
    if not out.count or not legal.issuperset(out.to_list()):
        yield "candidates() must give legal moves, and at least one"
    if position.has_noise and not position.threatened():
        position.noisy(out)
        if not legal.issuperset(out.to_list()):
            yield "noisy() gives an illegal move"
    if position.has_symmetry and any(position.from_canonical(position.to_canonical(m)) != m for m in legal):
        yield "from_canonical() does not undo to_canonical()"
    if position.has_outlook:
        outlook = Outlook()
        position.foresee(outlook)
        if outlook.worst > outlook.best:
            yield "foresee() puts the worst above the best"
        if outlook.only_move >= 0 and outlook.only_move not in legal:
            yield "foresee() names an illegal move"


def _snapshot(position: Position) -> tuple[object, ...]:
    out = MoveList(position.most_moves)
    position.generate(out)
    return position.turn, position.key(), position.evaluate(), out.to_list()
