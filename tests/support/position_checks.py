"""The conformance checks on a built-in game's `Position`."""

from collections.abc import Iterator

from plyhall.games.fast.position import ESTIMATE_LIMIT, Bounds, MoveList, Position, legal_moves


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
    if position.has_null_move and position.allows_null_move():
        position.push_null_move()
        position.pop_null_move()
        if _snapshot(position) != before:
            yield "pop_null_move() does not undo push_null_move()"
    yield from _knowledge_faults(position, set(legal.values()), out)


def _knowledge_faults(position: Position, legal: set[int], out: MoveList) -> Iterator[str]:
    if abs(position.evaluate()) > ESTIMATE_LIMIT:
        yield "evaluate() is past the limit for estimates"
    position.candidates(out)
    if not out.count or not legal.issuperset(out.to_list()):
        yield "candidates() must give legal moves, and at least one"
    if position.has_quiescence and not position.threatened():
        position.noisy(out)
        if not legal.issuperset(out.to_list()):
            yield "noisy() gives an illegal move"
    if position.has_symmetry and any(position.from_canonical(position.to_canonical(m)) != m for m in legal):
        yield "from_canonical() does not undo to_canonical()"
    if position.has_bounds:
        bounds = Bounds()
        position.find_bounds(bounds)
        if bounds.worst > bounds.best:
            yield "find_bounds() puts the worst above the best"
        if bounds.only_move >= 0 and bounds.only_move not in legal:
            yield "find_bounds() names an illegal move"


def _snapshot(position: Position) -> tuple[object, ...]:
    out = MoveList(position.most_moves)
    position.generate(out)
    return position.turn, position.key(), position.evaluate(), out.to_list()
