cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Bounds, Position
from . cimport discs, evaluation, hints, stability
from .evaluation cimport Evaluation

cdef int PASS, COUNT_REPLIES_FROM, EVALUATE_MOVES_FROM, FIND_STABLE_UP_TO


cdef class OthelloPosition(Position):
    cdef u64 mover, opponent, playable
    cdef Evaluation model
    cdef int height
    cdef u64 earlier_mover[128]
    cdef u64 earlier_opponent[128]
    cdef u64 earlier_playable[128]

    @cython.final
    cdef inline u64 _empty(self) noexcept
    @cython.final
    cdef inline int _last_square_margin(self, u64 empty) noexcept

    @cython.locals(squares=u64, count=int)
    cpdef bint generate(self, MoveList out) except -1
    cpdef int count_moves(self, MoveList scratch) except? -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef int margin(self) except? -1
    cpdef u64 key(self) except? -1
    cpdef int evaluate(self) except? -1
    @cython.locals(empty=u64, left=int, index=int, evaluated=bint)
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef int plies_left(self) except? -1
    cpdef bint find_bounds(self, Bounds out) except -1
    cpdef bint reducible(self, int move) except? -1
