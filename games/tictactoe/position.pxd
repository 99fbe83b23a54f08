cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Position

cdef int FULL, ONE_IN_A_LINE, TWO_IN_A_LINE
cdef int[::1] LINES


@cython.locals(index=int)
cdef bint _has_line(int marks) noexcept

@cython.locals(index=int, total=int)
cdef int _promise(int own, int other) noexcept


cdef class TicTacToePosition(Position):
    cdef int mover, opponent, height
    cdef int played[9]

    @cython.locals(square=int)
    cpdef bint generate(self, MoveList out) except -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef int margin(self) except? -1
    cpdef u64 key(self) except? -1
    cpdef int evaluate(self) except? -1
    cpdef int plies_left(self) except? -1
