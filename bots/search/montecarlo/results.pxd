cimport cython

from ....games.fast cimport bits
from ....games.fast.position cimport Position
from ....games.fast.vector cimport Payoffs, VectorPosition

cdef int MEMORY


@cython.final
cdef class Results:
    cdef int players
    cdef bint by_seat, supposes
    cdef readonly bint is_opposed, is_duel, is_shared
    cdef double greatest, ceiling, biggest
    cdef readonly long long ended
    cdef Payoffs utilities, advantages
    cdef double[::1] usual, variances

    @cython.locals(seat=int)
    cdef bint take_ending(self, Position position, VectorPosition vector) except -1
    @cython.locals(seat=int, advantage=double, weight=double)
    cdef void learn(self) noexcept
    cdef void take_duel(self, int seat, double utility) noexcept
    @cython.locals(seat=int)
    cdef void take_no_ending(self) noexcept
    @cython.locals(size=double)
    cdef bint raise_ceiling(self) noexcept
    cdef double spread(self, int seat) noexcept
    @cython.locals(points=double, other=int)
    cdef double points(self, int seat) noexcept
