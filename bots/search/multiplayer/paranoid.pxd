from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.position cimport MoveList, Position
from ....games.fast.vector cimport VectorPosition


cdef class Paranoid(Position):
    cdef VectorPosition game
    cdef int seat

    cpdef void generate(self, MoveList out)
    cpdef void push(self, int move)
    cpdef void pop(self)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef bint repeats(self)
    cpdef bint overdue(self)
    cpdef bint seen_finished(self)
    cpdef int margin(self)
    cpdef int evaluate(self)
    cpdef u64 key(self)
    cpdef void rank(self, MoveList out, int depth)
    cpdef bint quiet(self, int move)
    cpdef int plies_left(self)
