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
    cdef int mover, waiter, height
    cdef int played[9]

    @cython.locals(square=int)
    cpdef void generate(self, MoveList out)
    cpdef void push(self, int move)
    cpdef void pop(self)
    @cython.locals(other=TicTacToePosition)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef int margin(self)
    cpdef u64 key(self)
    cpdef int evaluate(self)
    cpdef int plies_left(self)
