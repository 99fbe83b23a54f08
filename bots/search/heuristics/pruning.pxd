cimport cython

from ....games.fast.position cimport MoveList, Position
from . cimport ordering
from .. cimport scores, table
from .corrections cimport Corrections

cdef int SHALLOW
cdef int LOGARITHMS[64]


@cython.final
cdef class Pruning:
    cdef Position position
    cdef Corrections corrections
    cdef int[::1] estimates
    cdef int[::1] calm

    @cython.locals(estimate=int)
    cdef void appraise(self, int ply)
    cdef inline int estimate(self, int ply) noexcept

    @cython.locals(side=int)
    cdef inline bint contradicts(self, int score, int bound, int ply) noexcept

    cdef void review(self, int score, int bound, int move, int depth, int ply)

    @cython.locals(change=int)
    cdef inline int _improving(self, int ply) noexcept

    cdef inline bint stands(self, int estimate, int depth, int beta, int ply) noexcept

    @cython.locals(position=Position, count=int, late=bint, index=int, move=int, bearable=int)
    cdef bint thin(self, MoveList moves, int start, int depth, int alpha, int ply)

    cdef int hope(self, int move, int estimate)

    @cython.locals(amount=int)
    cdef int reduction(self, int index, int depth, int alpha, int beta, int merit, int ply) noexcept
