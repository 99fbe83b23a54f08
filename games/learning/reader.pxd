cimport cython

from ..fast.position cimport MoveList
from ..user.scoring.position cimport UsersPosition


cdef class Reader:
    cdef readonly object inputs
    cdef readonly int[::1] levels
    cdef MoveList scratch
    cdef list _numbers, _known

    @cython.locals(levels=list, slot=int)
    cpdef bint read(self, UsersPosition position) except -1
