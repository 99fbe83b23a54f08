cimport cython

from ..fast.bits cimport u64
from ..fast.position cimport MoveList

cdef u64 SLOTS, RING
cdef int LONGEST_LIST


@cython.final
cdef class RuleCache:
    cdef u64[::1] words
    cdef double[::1] numbers
    cdef int[::1] ring
    cdef u64 written, found

    cdef inline bint recall(self, u64 question) noexcept
    cdef inline void keep(self, u64 question, u64 answer) noexcept
    cdef inline double found_number(self, u64 question) noexcept
    cdef inline void keep_number(self, u64 question, double answer) noexcept

    @cython.locals(start=u64, count=int, index=int)
    cdef bint recall_moves(self, u64 question, MoveList out) except? -1
    cdef void keep_moves(self, u64 question, MoveList moves) noexcept
