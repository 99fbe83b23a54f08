from ..fast.bits cimport u64

cdef u64 BOTTOM, BOARD, COLUMN, ODD_ROWS, EVEN_ROWS


cdef inline u64 fours(u64 stones, int step) noexcept
cdef inline u64 _gaps(u64 stones, int step) noexcept
cdef inline u64 threats(u64 stones, u64 filled) noexcept

cdef inline bint has_four(u64 stones) noexcept
