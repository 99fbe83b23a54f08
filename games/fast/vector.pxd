cimport cython

from . cimport bits
from .position cimport MoveList, Position


@cython.final
cdef class Payoffs:
    cdef public double[::1] values


@cython.final
cdef class Roll:
    cdef public MoveList outcomes
    cdef public double[::1] probabilities

    cpdef bint reserve(self, int size) except -1
    @cython.locals(best=int, index=int)
    cdef int likeliest(self) noexcept


cdef class VectorPosition(Position):
    cpdef bint utilities(self, Payoffs out) except -1
    cpdef bint estimates(self, Payoffs out) except -1
    cpdef bint promising(self, MoveList out) except -1
    cpdef bint plausible(self, MoveList out) except -1
    cpdef int move_at(self, double fraction, MoveList scratch) except? -1
    cpdef int final_lead(self, int seat) except? -1
    cpdef int estimated_lead(self, int seat) except? -1
    cpdef bint find_roll(self, Roll out) except? -1
    cpdef double final_value(self, int seat) except? -2
    cpdef double estimated_value(self, int seat) except? -2
