"""Alpha-beta with principal-variation search: the one tree search behind every game.

It asks the position whose turn it is, and never assumes that seats alternate.
"""

import enum
from array import array
from collections.abc import Callable

from ...games.fast import bits
from ...games.fast.position import SWITCHES, Bounds, MoveList, Position
from . import scores, table
from .heuristics import continuation, ordering
from .heuristics.histories import histories_for
from .heuristics.pruning import Pruning
from .parallel import abdada
from .parallel.team import Question, Team
from .table import TranspositionTable
from .tree_search import TreeSearch


class Mode(enum.Enum):
    PLAIN = enum.auto()  # the value of plain minimax at the same depth
    EXACT = enum.auto()  # also the game's sound knowledge, so a search to the end is still exact
    FULL = enum.auto()  # also extensions, quiescence and forward pruning: the strongest play


class Search(TreeSearch):
    def __init__(
        self, position: Position, memory: TranspositionTable, mode: Mode, poll: Callable[[int], int], salt: int = 0
    ) -> None:
        TreeSearch.__init__(self, position.most_moves, poll, salt)
        self.position = position
        for switch in SWITCHES:
            setattr(self.position, switch, getattr(position, switch))
        self.table = memory
        self.bounds = Bounds()
        self.keys_after = array("Q", [0]) * (position.most_moves if position.has_key_after else 1)
        self.uses_knowledge = mode is not Mode.PLAIN
        self.selective = mode is Mode.FULL
        self.prunes = self.selective and position.futility_margin > 0
        self.uses_continuation = self.selective and position.has_continuation_history
        histories = histories_for(position, self.selective, memory, salt)
        self.ordering = histories.ordering
        self.continuation = histories.continuation
        self.corrections = histories.corrections
        self.pruning = Pruning(self.position, self.corrections)
        self.ply_penalty = 0 if position.by_margin else 1  # what each ply takes off the worth of a win
        self.root_depth = self.best_score = 0
        self.null_move_ply = -2
        self.line: abdada.SharedLine = None  # type: ignore[assignment]  # until it `shares`
        self.team: Team | None = None
        self.shares = False
        self.next_look = 0
        self.overtaken = 0  # the level in `line` to which the search is going back, if any
        memory.begin_search()

    def share(self, marks: memoryview, team: Team | None = None) -> None:
        """Divide the work with the other threads that have these `marks` and this table. Their leader has a `team`."""
        self.line, self.team, self.shares = abdada.SharedLine(marks), team, True

    def run(self, depth: int, alpha: int, beta: int) -> int:
        """Search a position that has moves. Unless `stopped`, a result between `alpha` and `beta` is its value;
        one at or below `alpha` is an upper bound, and one at or above `beta` a lower bound.

        Each move that raises `alpha` becomes `best_move`, which is thus good even after a stop.
        """
        self.root_depth, self.stopped = min(depth, scores.MOST_PLIES), False
        guesses = self.guesses
        if self.team is not None:
            self.team.ask(Question(self.root_depth, alpha, beta, self.best_move & 0xFFFF, self.table.age))
        score = self._node(self.root_depth, alpha, beta, 0)
        if self.team is not None:
            self.team.hear()
        self.settled = self.guesses == guesses and not self.stopped
        return score

    def table_move(self, position: Position) -> int | None:
        if not self.table.peek(position.key() ^ self.salt) or self.table.move == table.NO_MOVE:
            return None
        name = position.from_canonical(self.table.move) if position.has_symmetry else self.table.move
        moves = MoveList(position.most_moves)
        position.generate(moves)
        for move in moves.to_list():
            if (move & 0xFFFF) == name:
                return move
        return None

    def _node(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        position = self.position
        if self.nodes >= self.next_poll or (position.may_be_slow and position.overdue()):
            self._poll()
            if self.stopped:
                return 0
        self.nodes += 1
        key = 0
        if depth > 0 and not position.has_key_after:  # otherwise the parent has asked for the entry
            key = position.key() ^ self.salt
            self.table.prefetch(key)

        # 1. The game may be over. A repetition depends on the path, so it never counts as settled.
        if position.can_repeat and self.uses_knowledge and ply > 0 and position.repeats():
            self.guesses += 1
            return 0
        if ply > 0 and (position.seen_finished() if position.may_be_slow and depth <= 0 else position.finished()):
            return scores.final(position.margin(), ply * self.ply_penalty)

        # 2. The game may know bounds on the result that leave nothing to search for.
        floor, ceiling = -scores.INFINITE, scores.INFINITE
        if position.has_bounds and self.uses_knowledge and ply > 0:
            position.find_bounds(self.bounds)
            floor = scores.final(self.bounds.worst, (ply + self.bounds.worst_plies) * self.ply_penalty)
            ceiling = scores.final(self.bounds.best, (ply + self.bounds.best_plies) * self.ply_penalty)
            if floor >= beta or floor == ceiling:
                return floor
            if ceiling <= alpha:
                return ceiling
            alpha, beta = max(alpha, floor), min(beta, ceiling)

        # 3. At the horizon, estimate, after a quiescence search if the game has one.
        if depth <= 0 or ply >= scores.MOST_PLIES:
            self.guesses += 1
            if position.has_quiescence and self.selective and ply < scores.MOST_PLIES:
                score = self._quiescence(alpha, beta, ply)
            else:
                score = position.evaluate()
            return max(floor, min(score, ceiling))

        # A forced move needs no table and no order. In play it gets both, so that the best line can be shown.
        if self.bounds.only_move >= 0 and not self.selective and ply > 0:
            seat = position.turn
            position.push(self.bounds.only_move)
            score = self._child(seat, depth - 1, alpha, beta, ply)
            position.pop()
            return max(floor, min(score, ceiling))

        # 4. The transposition table may hold the answer, or else a move to try first. The root needs a move of its own.
        table_move, score, bound = table.NO_MOVE, 0, 0
        if position.has_key_after:
            key = position.key() ^ self.salt
        if self.table.probe(key):
            score = scores.add_distance(self.table.score, ply * self.ply_penalty)
            if ply > 0 and self._table_decides(score, depth, alpha, beta):
                return max(floor, min(score, ceiling))
            table_move, bound = self.table.move, self.table.bound
            if position.has_symmetry and table_move != table.NO_MOVE:
                table_move = position.from_canonical(table_move)
        if ply == 0 and self.best_move >= 0:
            table_move = self.best_move & 0xFFFF

        # 5. Reverse futility pruning: the position may look too good to need a search.
        estimate = 0
        if self.prunes:
            self.pruning.evaluate_node(ply)
            estimate = score if self.pruning.contradicts(score, bound, ply) else self.pruning.estimate(ply)
            if ply > 0 and alpha + 1 == beta and self.pruning.reverse_futility_holds(estimate, depth, beta, ply):
                self.guesses += 1
                return min(beta + ((estimate - beta) >> 1), ceiling)
            # Internal iterative reduction: a position with no move in the table has seldom mattered.
            if ply > 0 and depth >= 4 and table_move == table.NO_MOVE:
                depth -= 1

        if self.shares:
            score = self._expand_together(estimate, depth, alpha, beta, ply, key, table_move)
        else:
            score = self._expand(estimate, depth, alpha, beta, ply, key, table_move)
        return max(floor, min(score, ceiling))

    def _expand(self, estimate: int, depth: int, alpha: int, beta: int, ply: int, key: int, table_move: int) -> int:
        # 6. Null-move pruning: if even doing nothing is too good, some move will be too.
        if (
            self.position.has_null_move
            and self.selective
            and alpha + 1 == beta
            and self._null_move_cuts_off(estimate, depth, beta, ply)
        ):
            self.guesses += 1
            return beta

        # 7. Otherwise the moves must be searched.
        return self._search_moves(depth, alpha, beta, ply, key, table_move)

    def _expand_together(
        self, estimate: int, depth: int, alpha: int, beta: int, ply: int, key: int, table_move: int
    ) -> int:
        """Do as `_expand` does, but show the other threads where this one is, and leave what they have finished."""
        if self.nodes >= self.next_look and not self.stopped:
            self.next_look = self.nodes + abdada.NODES_A_LOOK
            self.line.mark()
            self.overtaken = self.line.first_decided(self.table)
            self.stopped = self.overtaken != 0
            if self.stopped and self.table.depth != table.SETTLED:
                self.guesses += 1
        if self.stopped:
            return 0
        self.line.enter(key, depth, alpha, beta, ply * self.ply_penalty)
        if self.prunes:  # so few subtrees last until a look
            self.line.mark()
        score = self._expand(estimate, depth, alpha, beta, ply, key, table_move)
        self.line.leave()
        if self.overtaken and self.overtaken == self.line.height:
            self.overtaken, self.stopped = 0, False
            return self.line.score
        return score

    def _table_decides(self, score: int, depth: int, alpha: int, beta: int) -> bool:
        if not self.table.decides(score, depth, alpha, beta):
            return False
        self.cutoffs += 1
        if self.table.depth != table.SETTLED:
            self.guesses += 1
        return True

    def _null_move_cuts_off(self, estimate: int, depth: int, beta: int, ply: int) -> bool:
        """A null move proves nothing about a win, and two in a row would search nothing."""
        position = self.position
        if depth < 2 or ply == 0 or self.null_move_ply == ply - 1 or scores.is_decisive(beta):
            return False
        if not position.allows_null_move():
            return False
        lead = (estimate if self.prunes else position.evaluate()) - beta
        if lead < 0:
            return False
        reduction = 3 + depth // 5
        if self.prunes:
            reduction = 3 + depth // 4 + min(lead // (2 * position.futility_margin), 3)
        outer, self.null_move_ply = self.null_move_ply, ply
        self.continuation.record_move(continuation.NULL_MOVE, ply, position.turn)
        position.push_null_move()
        score = -self._node(depth - 1 - reduction, -beta, 1 - beta, ply + 1)
        position.pop_null_move()
        self.null_move_ply = outer
        return score >= beta

    def _search_moves(self, depth: int, alpha: int, beta: int, ply: int, key: int, table_move: int) -> int:
        """Try the moves, best first, and store what was found."""
        position = self.position
        seat = position.turn
        guesses, nodes = self.guesses, self.nodes
        moves = self._list_for(ply)
        self._list_moves(moves, depth, ply, table_move)
        if position.has_key_after and depth > 1 and ply > 0 and moves.count > 1:
            best = self._cutoff_in_table(moves, depth, beta, ply)
            if best >= beta:
                return best

        prunes_moves = self.prunes and ply > 0 and alpha + 1 == beta
        best, best_move, bound = -scores.INFINITE, table.NO_MOVE, table.UPPER_BOUND
        # The root is not divided, so that the leader knows of each better move as soon as it is found.
        divides = self.shares and ply > 0 and depth >= abdada.LEAST_DEPTH
        picked = put_off = 0  # the second has a bit for each index that another thread was busy with
        while picked < moves.count or put_off:
            if picked < moves.count:
                index, may_wait = picked, divides and 0 < picked < 64
                picked += 1
                # Nothing is left out until some move is known not to lose.
                if prunes_moves and best > -scores.WON and self.pruning.prune_moves(moves, index, depth, alpha, ply):
                    self.guesses += 1
                    best = max(best, min(alpha, self.pruning.estimate(ply) + position.futility_margin))
                if index >= moves.count:
                    continue
                move = ordering.pick(moves, index)
            else:
                index, may_wait = bits.lowest(put_off), False
                put_off ^= bits.bit(index)
                move = moves.moves[index]
            reduction = 0
            if position.has_reductions and self.selective and depth >= 3:
                reduction = self._reduction(move, index, depth, alpha, beta, ply)
            if self.uses_continuation:
                self.continuation.record_move(move, ply, seat)
            position.push(move)
            if may_wait and self.line.is_busy(position.key() ^ self.salt):
                position.pop()
                put_off |= bits.bit(index)
                continue
            deeper = depth - 1
            # The bound on the ply keeps a long run of forcing moves from swallowing the search.
            if position.has_extensions and self.selective and ply < 2 * self.root_depth and position.extension():
                deeper, reduction = depth, 0

            # Principal-variation search: the first move gets the whole window. A later one need only be shown
            # to be no better, which is cheaper; if it is better after all, it is searched again in full.
            if index == 0:
                score = self._child(seat, deeper, alpha, beta, ply)
            else:
                score = self._child(seat, deeper - reduction, alpha, alpha + 1, ply)
                if score > alpha and reduction:
                    score = self._child(seat, deeper, alpha, alpha + 1, ply)
                if alpha < score < beta:
                    score = self._child(seat, deeper, alpha, beta, ply)
            position.pop()
            if self.stopped:
                return 0

            best = max(best, score)
            if score > alpha:
                alpha, best_move, bound = score, move, table.EXACT
                if ply == 0:
                    self.best_move, self.best_score = move, score
                if alpha >= beta:
                    bound = table.LOWER_BOUND
                    if position.quiet(move):
                        self.ordering.update(moves, index, depth, ply, seat)
                        if self.uses_continuation:
                            self.continuation.update(moves, index, depth, ply, seat)
                    break

        if ply == 0 and self.root_moves:
            return best  # of some moves only, so it is not the position's value
        if self.prunes:
            self.pruning.update_correction(best, bound, best_move, depth, ply)
        if position.has_symmetry and bound != table.UPPER_BOUND:
            best_move = position.to_canonical(best_move)
        if self.guesses == guesses:
            depth = table.SETTLED
        # Distances are stored from this node, since the next visit may come at another ply.
        self.table.store(
            key, scores.add_distance(best, -ply * self.ply_penalty), best_move, depth, bound, self.nodes - nodes
        )
        return best

    def _list_moves(self, moves: MoveList, depth: int, ply: int, table_move: int) -> None:
        """Fill `moves`, and give each the hint by which `ordering.pick` will order it."""
        position = self.position
        if ply == 0 and self.root_moves:
            self._list_root_moves(moves)
        elif self.uses_knowledge:
            position.candidates(moves)
        else:
            position.generate(moves)
        if position.has_key_after and depth > 1 and moves.count > 1:
            for index in range(moves.count):
                self.keys_after[index] = position.key_after(moves.moves[index]) ^ self.salt
                self.table.prefetch(self.keys_after[index])
        position.rank(moves, depth)
        if self.uses_continuation:
            self.continuation.add_hints(moves, ply, position.turn)
        self.ordering.add_hints(moves, table_move, ply, position.turn)

    def _cutoff_in_table(self, moves: MoveList, depth: int, beta: int, ply: int) -> int:
        """Enhanced transposition cutoffs: a score of at least `beta`, if the table shows that a move has one."""
        for index in range(moves.count):
            if self.table.fetch(self.keys_after[index]):
                score = scores.add_distance(self.table.score, (ply + 1) * self.ply_penalty)
                if score <= -beta and self._table_decides(score, depth - 1, -beta, scores.INFINITE):
                    return -score
        return -scores.INFINITE

    def _reduction(self, move: int, index: int, depth: int, alpha: int, beta: int, ply: int) -> int:
        """Late-move reductions. They are bolder where there is an evaluation to go by."""
        if self.prunes:
            if index < 2 or not self.position.reducible(move):
                return 0
            history = self.continuation.score(move, ply, self.position.turn) if self.uses_continuation else 0
            return self.pruning.reduction(index, depth, alpha, beta, history, ply)
        if index < 3 or not self.position.reducible(move):
            return 0
        return min(1 + (depth + index) // 12 + (alpha + 1 == beta), depth - 2)

    def _child(self, seat: int, depth: int, alpha: int, beta: int, ply: int) -> int:
        """The score for `seat` of the move that it has just made."""
        if self.position.turn == seat:
            return self._node(depth, alpha, beta, ply + 1)
        return -self._node(depth, -beta, -alpha, ply + 1)

    def _quiescence(self, alpha: int, beta: int, ply: int) -> int:
        """Play out the noisy moves, such as captures. Unless it is threatened, the mover may also stand pat."""
        position = self.position
        seat = position.turn
        moves = self._list_for(ply)
        threatened = position.threatened()
        if threatened:
            best = estimate = -scores.INFINITE
            position.candidates(moves)
            position.rank(moves, 0)
        else:
            best = estimate = self.corrections.evaluate(position) if self.prunes else position.evaluate()
            if best >= beta:
                return best
            position.noisy(moves)
        for index in range(moves.count):
            move = ordering.pick(moves, index)
            if self.prunes and best > -scores.WON:
                if threatened and position.quiet(move):
                    break  # one way out is enough, and the captures have been tried
                at_most = scores.INFINITE if threatened else self.pruning.delta_bound(move, estimate)
                if at_most <= alpha and not position.forcing(move):
                    best = max(best, at_most)
                    continue
            position.push(move)
            score = self._child(seat, 0, max(alpha, best), beta, ply)
            position.pop()
            best = max(best, score)
            if best >= beta or self.stopped:
                break
        return best
