from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport lines

cdef int OPEN, DRAW


cdef inline int verdict(u64 mover, u64 filled, u64 opponent_threats, int turn) noexcept
cdef inline u64 _above(u64 cells) noexcept
cdef inline bint _may_win(u64 cells, u64 bases) noexcept
