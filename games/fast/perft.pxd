cimport cython

from .bits cimport u64
from .position cimport MoveList, Position

cdef int BLOCK_DEPTH


@cython.locals(moves=MoveList, total=u64, index=int)
cdef u64 _count(Position position, int depth, list lists, object on_block) except? -1
