cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport lines

cdef int OPEN, DRAW


@cython.locals(empty=u64, playable=u64, reached=u64, bases=u64, left=u64, cell=int, column=u64, under=u64, rest=u64)
cdef inline int verdict(u64 mover, u64 filled, u64 opponent_threats, int turn) noexcept

@cython.locals(stops=u64)
cdef inline u64 _above(u64 cells) noexcept

@cython.locals(last=u64)
cdef inline bint _may_win(u64 cells, u64 bases) noexcept
