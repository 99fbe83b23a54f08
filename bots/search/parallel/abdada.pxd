cimport cython

from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from .. cimport scores
from ..table cimport TranspositionTable

cdef int MARKS, NODES_A_LOOK, LEAST_DEPTH


@cython.final
cdef class SharedLine:
    cdef u64[::1] marks, keys
    cdef int[::1] depths, alphas, betas, distances
    cdef int height, marked, score

    cdef inline bint is_busy(self, u64 key) noexcept
    cdef inline void enter(self, u64 key, int depth, int alpha, int beta, int distance) noexcept
    cdef inline void leave(self) noexcept

    @cython.locals(level=int)
    cdef void mark(self) noexcept

    @cython.locals(level=int)
    cdef int first_decided(self, TranspositionTable table) noexcept
