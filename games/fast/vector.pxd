cimport cython

from .position cimport MoveList, Position


@cython.final
cdef class Payoffs:
    cdef public double[::1] values


cdef class VectorPosition(Position):
    cpdef bint utilities(self, Payoffs out) except -1
    cpdef bint estimates(self, Payoffs out) except -1
    cpdef bint promising(self, MoveList out) except -1
    cpdef bint plausible(self, MoveList out) except -1
    cpdef int final_lead(self, int seat) except? -1
    cpdef int estimated_lead(self, int seat) except? -1
