cimport cython

from ..fast.bits cimport u64
from . cimport discs

cdef u64 SIDE_COLUMNS, END_ROWS, RIM


@cython.locals(twos=u64, fours=u64, up=u64, down=u64)
cdef u64 _in_line_with(u64 squares, int step, u64 inside) noexcept

@cython.locals(filled=u64, empty=u64, across=u64, upright=u64, rising=u64, falling=u64)
cdef u64 stable(u64 own, u64 other) noexcept

@cython.locals(found=u64, more=u64)
cdef u64 _spread(u64 own, u64 across, u64 upright, u64 rising, u64 falling) noexcept
