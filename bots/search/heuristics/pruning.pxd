cimport cython

from ....games.fast.position cimport MoveList, Position
from . cimport ordering
from .. cimport scores, table
from .corrections cimport CorrectionHistory

cdef int SHALLOW
cdef int LOGARITHMS[64]


@cython.final
cdef class Pruning:
    cdef Position position
    cdef CorrectionHistory corrections
    cdef int[::1] estimates
    cdef int[::1] calm

    cdef bint evaluate_node(self, int ply) except -1
    cdef inline int estimate(self, int ply) noexcept
    cdef inline bint contradicts(self, int score, int bound, int ply) noexcept
    cdef bint update_correction(self, int score, int bound, int move, int depth, int ply) except -1
    cdef inline int _improving(self, int ply) noexcept
    cdef inline bint reverse_futility_holds(self, int estimate, int depth, int beta, int ply) noexcept

    @cython.locals(position=Position, count=int, late=bint, index=int, move=int, bearable=int)
    cdef bint prune_moves(self, MoveList moves, int start, int depth, int alpha, int ply) except? -1
    cdef int delta_bound(self, int move, int estimate) except? -1

    @cython.locals(amount=int)
    cdef int reduction(self, int index, int depth, int alpha, int beta, int history, int ply) noexcept
