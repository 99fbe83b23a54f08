cimport cython

from .chains cimport Chains
from .sheet cimport Sheet

cdef int BOX, OFFERED_BOX, TRADED_BOX, CONTROLLED_BOX


@cython.locals(odd_single=int, odd_pair=int, traded=int, controlled=int)
cdef int evaluate(Sheet sheet, Chains chains, int lead) noexcept

@cython.locals(boxes=int, handed_over=int)
cdef int _worth_of_control(Sheet sheet, Chains chains) noexcept

cdef double in_boxes(int estimate) noexcept
