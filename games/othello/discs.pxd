cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64

cdef u64 BOARD, NOT_COLUMN_A, NOT_COLUMN_H, INNER_COLUMNS, CORNERS
cdef u64 RAYS[512]


cdef inline u64 _past_runs(u64 own, u64 other, int step) noexcept
cdef inline u64 playable(u64 own, u64 other) noexcept

@cython.locals(flipped=u64, index=int, ray=u64, stops=u64, closer=u64)
cdef inline u64 flips(u64 own, u64 other, int square) noexcept
cdef inline u64 around(u64 squares) noexcept
cdef int final_margin(u64 own, u64 other) noexcept
