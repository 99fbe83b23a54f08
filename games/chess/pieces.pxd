cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport squares

cdef int PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING
cdef u64 GATHER_FILES, GATHER_RANKS
cdef u64 PAWN_ATTACKS[128]
cdef u64 KNIGHT_ATTACKS[64]
cdef u64 KING_ATTACKS[64]
cdef u64 BISHOP_RAYS[64]
cdef u64 ROOK_RAYS[64]
cdef u64 RISING[64]
cdef u64 FALLING[64]
cdef u64 FILES_REACHED[512]
cdef u64 RANKS_REACHED[512]


cdef u64 _both_ways(int square, int across, int up, u64 stops) noexcept

@cython.locals(other=int, seat=int)
cdef void _fill_square(int square) noexcept

@cython.locals(reached=u64, place=int)
cdef void _fill_line(int index) noexcept

@cython.locals(index=int)
cdef void _fill_tables() noexcept

cdef inline u64 pawn_attacks(u64 pawns, int seat) noexcept
cdef inline u64 _along(u64 line, int square, u64 occupied) noexcept
cdef inline u64 bishop_attacks(int square, u64 occupied) noexcept

@cython.locals(file=int, rank=int, on_rank=u64, on_file=u64)
cdef inline u64 rook_attacks(int square, u64 occupied) noexcept
