cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.linear cimport Linear
from ..fast.position cimport MoveList, Position
from ..fast.vector cimport Payoffs, VectorPosition
from . cimport captures, chains, evaluation
from .chains cimport Chains
from .grid cimport Grid
from .sheet cimport Sheet

cdef int HINT_FOR_A_CAPTURE, HINT_FOR_A_BOX_GIVEN, LONGEST_GIFT


cdef class DotsAndBoxesPosition(VectorPosition):
    cdef readonly Grid grid
    cdef Linear model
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
    cdef int _play_greedily(self) except? -1
    @cython.final
    @cython.locals(count=int, index=int, line=int, twin=int)
    cdef void _list_distinct(self, MoveList out) noexcept

    @cython.locals(count=int, index=int, line=int)
    cpdef bint generate(self, MoveList out) except -1
    cpdef int count_moves(self, MoveList scratch) except? -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef int margin(self) except? -1
    @cython.locals(standing=u64)
    cpdef u64 key(self) except? -1
    cpdef int evaluate(self) except? -1
    cpdef bint candidates(self, MoveList out) except -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint quiet(self, int move) except? -1
    cpdef int plies_left(self) except? -1
    cpdef bint threatened(self) except? -1
    cpdef bint noisy(self, MoveList out) except -1

    cpdef bint promising(self, MoveList out) except -1
    cpdef bint plausible(self, MoveList out) except -1
    cpdef bint utilities(self, Payoffs out) except -1
    cpdef bint estimates(self, Payoffs out) except -1
    cpdef int final_lead(self, int seat) except? -1
    cpdef int estimated_lead(self, int seat) except? -1
