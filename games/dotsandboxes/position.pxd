cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.linear cimport Linear
from ..fast.position cimport MoveList, Position
from ..fast.vector cimport Payoffs, VectorPosition
from . cimport captures, chains, evaluation, greedy
from .chains cimport Chains
from .grid cimport Grid
from .sheet cimport Sheet

cdef int HINT_FOR_A_CAPTURE, HINT_FOR_A_BOX_GIVEN, LONGEST_GIFT


cdef class DotsAndBoxesPosition(VectorPosition):
    cdef readonly Grid grid
    cdef Linear judge
    cdef Sheet sheet
    cdef Chains chains
    cdef u64 lines_key
    cdef int height
    cdef int scores[4]
    cdef int drawn_by[529]
    cdef int played[220]

    @cython.final
    @cython.locals(best=int, other=int)
    cdef inline int _lead(self, int seat) noexcept
    @cython.final
    @cython.locals(height=int, line=int)
    cdef int _play_greedily(self)
    @cython.final
    @cython.locals(count=int, index=int, line=int, twin=int)
    cdef void _list_distinct(self, MoveList out) noexcept

    @cython.locals(count=int, index=int, line=int)
    cpdef void generate(self, MoveList out)
    cpdef int count_moves(self, MoveList scratch)
    @cython.locals(step=int, taken=int)
    cpdef void push(self, int move)
    @cython.locals(move=int)
    cpdef void pop(self)
    @cython.locals(other=DotsAndBoxesPosition)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef int margin(self)
    @cython.locals(standing=u64)
    cpdef u64 key(self)
    cpdef int evaluate(self)
    cpdef void candidates(self, MoveList out)
    @cython.locals(index=int, line=int, sides=int)
    cpdef void rank(self, MoveList out, int depth)
    cpdef bint quiet(self, int move)
    cpdef int plies_left(self)
    cpdef bint threatened(self)
    cpdef void noisy(self, MoveList out)

    cpdef void promising(self, MoveList out)
    cpdef void plausible(self, MoveList out)
    @cython.locals(seat=int)
    cpdef void utilities(self, Payoffs out)
    @cython.locals(seat=int, height=int)
    cpdef void estimates(self, Payoffs out)
    cpdef int final_lead(self, int seat)
    @cython.locals(height=int, lead=int)
    cpdef int estimated_lead(self, int seat)
