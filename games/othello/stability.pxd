from ..fast.bits cimport u64
from . cimport discs

cdef u64 SIDE_COLUMNS, END_ROWS, RIM


cdef u64 _in_line_with(u64 squares, int step, u64 inside) noexcept
cdef u64 stable(u64 own, u64 other) noexcept
cdef u64 _spread(u64 own, u64 across, u64 upright, u64 rising, u64 falling) noexcept
