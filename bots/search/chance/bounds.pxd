cimport cython

from ....games.fast.vector cimport Roll


@cython.final
cdef class OutcomeBounds:
    cdef double[::1] least, most, least_after, most_after

    cdef bint _grow(self, int size) except -1
    @cython.locals(index=int)
    cdef bint reset(self, int count, double lowest, double highest) except -1
    @cython.locals(index=int, least=double, most=double)
    cdef void add_up(self, Roll roll) noexcept
