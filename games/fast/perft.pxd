cimport cython

from . cimport bits
from .bits cimport u64
from .position cimport MoveList, Position

cdef int BLOCK_DEPTH
cdef u64 SLOTS


@cython.final
cdef class Counter:
    cdef Position position
    cdef list lists
    cdef object on_block
    cdef bint remembers
    cdef u64[::1] known

    @cython.locals(position=Position, moves=MoveList, key=u64, slot=u64, total=u64, index=int)
    cdef u64 _count(self, int depth) except? 0
