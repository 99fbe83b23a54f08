cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Bounds, Position
from . cimport discs, evaluation, hints, stability
from .evaluation cimport Evaluation

cdef int PASS, COUNT_REPLIES_FROM, EVALUATE_MOVES_FROM, FIND_STABLE_UP_TO


cdef class OthelloPosition(Position):
    cdef u64 mover, waiter, playable
    cdef Evaluation judge
    cdef int height
    cdef u64 earlier_mover[128]
    cdef u64 earlier_waiter[128]
    cdef u64 earlier_playable[128]

    @cython.final
    cdef inline u64 _empty(self) noexcept
    @cython.final
    @cython.locals(flipped=u64)
    cdef inline int _last_square_margin(self, u64 empty) noexcept

    @cython.locals(squares=u64, count=int)
    cpdef void generate(self, MoveList out)
    cpdef int count_moves(self, MoveList scratch)
    @cython.locals(own=u64, other=u64, flipped=u64)
    cpdef void push(self, int move)
    cpdef void pop(self)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef int margin(self)
    cpdef u64 key(self)
    cpdef int evaluate(self)
    @cython.locals(empty=u64, left=int, index=int, evaluated=bint)
    cpdef void rank(self, MoveList out, int depth)
    cpdef int plies_left(self)
    @cython.locals(empty=u64, left=int, stable=u64)
    cpdef void find_bounds(self, Bounds out)
    cpdef bint reducible(self, int move)
