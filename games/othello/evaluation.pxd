cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport patterns

cdef int STAGE_SQUARES, LAST_STAGE


@cython.final
cdef class Evaluation:
    cdef readonly signed char[::1] weights

    @cython.locals(index=int, slot=int, weight=int, stage=int)
    cdef bint _unfold(self, const signed char[::1] changes, int[::1] twins, int kept) except -1

    @cython.locals(slots=int[47], first=int, total=int, feature=int)
    cdef int estimate(self, u64 mover, u64 opponent, u64 mover_moves) noexcept


cdef int _first_weight(u64 filled) noexcept

@cython.locals(kept=int, slot=int)
cdef int _count_kept(int[::1] twins) noexcept

@cython.locals(slots=int[47], feature=int)
cdef void weights_used(u64 mover, u64 opponent, u64 mover_moves, int[::1] out) noexcept
