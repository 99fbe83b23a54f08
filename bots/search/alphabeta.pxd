cimport cython

from ...games.fast cimport bits
from ...games.fast.bits cimport u64
from ...games.fast.position cimport MoveList, Bounds, Position
from .heuristics cimport ordering, continuation
from . cimport scores, table
from .heuristics.corrections cimport CorrectionHistory
from .heuristics.ordering cimport Ordering
from .heuristics.pruning cimport Pruning
from .heuristics.continuation cimport ContinuationHistory
from .parallel cimport abdada
from .table cimport TranspositionTable
from .tree_search cimport TreeSearch


@cython.final
cdef class Search(TreeSearch):
    cdef readonly Position position
    cdef TranspositionTable table
    cdef Ordering ordering
    cdef Pruning pruning
    cdef CorrectionHistory corrections
    cdef ContinuationHistory continuation
    cdef Bounds bounds
    cdef u64[::1] keys_after
    cdef readonly bint uses_knowledge, selective
    cdef bint prunes, uses_continuation
    cdef int ply_penalty, root_depth, null_move_ply
    cdef readonly int best_score
    cdef abdada.SharedLine line
    cdef object team
    cdef bint shares
    cdef u64 next_look
    cdef int overtaken

    @cython.locals(
        position=Position, floor=int, ceiling=int, key=u64, table_move=int, score=int, seat=int, bound=int,
        estimate=int,
    )
    cdef int _node(self, int depth, int alpha, int beta, int ply) except? -1
    cdef inline int _expand(
        self, int estimate, int depth, int alpha, int beta, int ply, u64 key, int table_move
    ) except? -1

    @cython.locals(score=int)
    cdef int _expand_together(
        self, int estimate, int depth, int alpha, int beta, int ply, u64 key, int table_move
    ) except? -1
    cdef bint _table_decides(self, int score, int depth, int alpha, int beta) noexcept

    @cython.locals(position=Position, score=int, outer=int, lead=int, reduction=int)
    cdef bint _null_move_cuts_off(self, int estimate, int depth, int beta, int ply) except? -1

    @cython.locals(
        position=Position, moves=MoveList, seat=int, best=int, best_move=int, bound=int, index=int, move=int,
        score=int, reduction=int, deeper=int, guesses=u64, nodes=u64, prunes_moves=bint, picked=int, put_off=u64,
        divides=bint, may_wait=bint,
    )
    cdef int _search_moves(self, int depth, int alpha, int beta, int ply, u64 key, int table_move) except? -1
    cdef inline bint _list_moves(self, MoveList moves, int depth, int ply, int table_move) except -1
    cdef int _cutoff_in_table(self, MoveList moves, int depth, int beta, int ply) noexcept

    @cython.locals(history=int)
    cdef inline int _reduction(self, int move, int index, int depth, int alpha, int beta, int ply) except? -1
    cdef inline int _child(self, int seat, int depth, int alpha, int beta, int ply) except? -1
    cdef int _quiescence(self, int alpha, int beta, int ply) except? -1
