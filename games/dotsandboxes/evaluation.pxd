cimport cython

from ..fast.linear cimport Linear
from .chains cimport Chains
from .sheet cimport Sheet

cdef int BOX, TRADED, CONTROLLED, CONTROL


@cython.locals(odd_single=int, odd_pair=int, traded=int, control=int, controlled=int)
cdef int evaluate(Linear model, Sheet sheet, Chains chains, int lead) noexcept

@cython.locals(boxes=int, handed_over=int)
cdef int _worth_of_control(Sheet sheet, Chains chains) noexcept

cdef double in_boxes(int estimate) noexcept
