cimport cython

from .position cimport MoveList, Position


@cython.final
cdef class Payoffs:
    cdef public double[::1] values


cdef class VectorPosition(Position):
    cpdef void utilities(self, Payoffs out)
    cpdef void estimates(self, Payoffs out)
    cpdef void promising(self, MoveList out)
    cpdef void plausible(self, MoveList out)
    cpdef int final_lead(self, int seat)
    cpdef int estimated_lead(self, int seat)
