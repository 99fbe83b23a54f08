from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.position cimport MoveList, Position
from ....games.fast.vector cimport VectorPosition


cdef class Paranoid(Position):
    cdef VectorPosition game
    cdef int seat

    cpdef bint generate(self, MoveList out) except -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef bint repeats(self) except? -1
    cpdef bint overdue(self) except? -1
    cpdef bint seen_finished(self) except? -1
    cpdef int margin(self) except? -1
    cpdef int evaluate(self) except? -1
    cpdef u64 key(self) except? -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint quiet(self, int move) except? -1
    cpdef int plies_left(self) except? -1
