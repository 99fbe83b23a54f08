cimport cython

from ...games.fast cimport bits
from ...games.fast.bits cimport u64
from ...games.learning cimport kernels
from ...games.learning.network cimport Accumulator

cdef u64 GOLDEN
cdef int LEAST_RECENT, RECENT_ONE_IN
cdef double HIDDEN_RATE, OUTER_RATE, PATTERN_RATE, MOST_ERROR


@cython.final
cdef class Replay:
    cdef bint is_bounded
    cdef u64 random
    cdef readonly int slots, outputs, capacity
    cdef readonly long long added
    cdef int[::1] seats, levels
    cdef double[::1] targets, errors
    cdef list accumulators

    cdef double fraction(self) noexcept
    @cython.locals(sample=int, slot=int)
    cdef int add(self, int seat, int[::1] levels) noexcept
    @cython.locals(recent=int, _=int, sample=int, accumulator=Accumulator, number=int, output=double, error=double)
    cpdef bint learn(self, int steps, double rate) except -1
