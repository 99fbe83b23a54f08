cimport cython

from ...games.fast.bits cimport u64
from ...games.fast.position cimport MoveList, Bounds, Position
from .heuristics cimport ordering, continuation
from . cimport scores, table
from .heuristics.corrections cimport CorrectionHistory
from .heuristics.ordering cimport Ordering
from .heuristics.pruning cimport Pruning
from .heuristics.continuation cimport ContinuationHistory
from .table cimport TranspositionTable


@cython.final
cdef class Search:
    cdef readonly Position position
    cdef TranspositionTable table
    cdef Ordering ordering
    cdef Pruning pruning
    cdef CorrectionHistory corrections
    cdef ContinuationHistory continuation_history
    cdef Bounds bounds
    cdef u64[::1] keys_after
    cdef list lists
    cdef public list root_moves
    cdef object poll
    cdef readonly bint informed, selective
    cdef bint prunes, uses_continuation_history
    cdef int ply_penalty, root_depth, null_move_ply
    cdef u64 salt, guesses, next_poll
    cdef readonly u64 nodes, cutoffs
    cdef readonly bint stopped, settled
    cdef readonly int best_move, best_score

    cdef void _poll(self)
    cdef inline MoveList _list_for(self, int ply)
    cdef void _add_lists(self, int ply)
    cdef void _list_root_moves(self, MoveList out)

    @cython.locals(
        position=Position, floor=int, ceiling=int, key=u64, table_move=int, score=int, seat=int, bound=int,
        estimate=int,
    )
    cdef int _node(self, int depth, int alpha, int beta, int ply)

    cdef bint _table_decides(self, int score, int depth, int alpha, int beta) noexcept

    @cython.locals(position=Position, score=int, outer=int, lead=int, reduction=int)
    cdef bint _null_move_cuts_off(self, int estimate, int depth, int beta, int ply)

    @cython.locals(
        position=Position, moves=MoveList, seat=int, best=int, best_move=int, bound=int, index=int, move=int,
        score=int, reduction=int, deeper=int, guesses=u64, nodes=u64, prunes_moves=bint,
    )
    cdef int _expand(self, int depth, int alpha, int beta, int ply, u64 key, int table_move)

    @cython.locals(position=Position, index=int)
    cdef inline void _list_moves(self, MoveList moves, int depth, int ply, int table_move)

    @cython.locals(index=int, score=int)
    cdef int _cutoff_in_table(self, MoveList moves, int depth, int beta, int ply) noexcept

    @cython.locals(history_score=int)
    cdef inline int _reduction(self, int move, int index, int depth, int alpha, int beta, int ply)

    cdef inline int _child(self, int seat, int depth, int alpha, int beta, int ply)

    @cython.locals(
        position=Position, moves=MoveList, seat=int, threatened=bint, best=int, estimate=int, index=int, move=int,
        delta_bound=int, score=int,
    )
    cdef int _quiescence(self, int alpha, int beta, int ply)
