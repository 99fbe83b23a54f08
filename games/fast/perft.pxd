cimport cython

from . cimport bits
from .bits cimport u64
from .position cimport MoveList, Position
from .vector cimport VectorPosition

cdef int BLOCK_DEPTH
cdef u64 FEWEST_SLOTS, MOST_SLOTS


@cython.locals(scratch=MoveList, total=u64, plies=int, _=int)
cpdef u64 random_playouts(VectorPosition position, int count, int most_plies) except? 0


@cython.final
cdef class Counter:
    cdef Position position
    cdef list lists
    cdef object on_block
    cdef bint remembers
    cdef u64[::1] known
    cdef u64 slots, stored

    @cython.locals(old=u64[::1], index=Py_ssize_t)
    cdef bint _grow(self) except -1
    cdef u64 _slot(self, u64 key) noexcept
    cdef bint _remember(self, u64 key, u64 total) except -1

    @cython.locals(position=Position, moves=MoveList, key=u64, total=u64, index=int)
    cdef u64 _count(self, int depth) except? 0
