cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64

cdef u64 EVERY, FILE_A, FILE_H, DARK, END_RANKS
cdef u64 BETWEEN[4096]
cdef u64 RAY[4096]
cdef int DISTANCE[4096]


@cython.locals(met=u64, file=int, rank=int)
cdef u64 walk(int square, int across, int up, u64 stops) noexcept
cdef void _fill_lines(int square, int across, int up) noexcept

@cython.locals(square=int, other=int, across=int, up=int)
cdef void _fill_tables() noexcept
cdef inline u64 ahead(u64 group, int seat) noexcept
cdef inline u64 all_ahead(u64 group, int seat) noexcept
cdef inline u64 beside(u64 group) noexcept
cdef inline int centrality(int line) noexcept
