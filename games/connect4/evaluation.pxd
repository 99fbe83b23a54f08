cimport cython

from .. cimport bits
from ..bits cimport u64
from . cimport lines

cdef int CENTRE_STONE, OPEN_LINE, OPEN_PAIR, THREAT, THREAT_ON_OWN_ROW, STACKED_THREAT, TEMPO
cdef u64 CENTRE


cdef int _open_lines(u64 room) noexcept

@cython.locals(a=u64, b=u64, c=u64, d=u64)
cdef int _open_pairs(u64 own, u64 room, int step) noexcept

@cython.locals(room=u64, live=u64)
cdef int _side(u64 own, u64 other, u64 own_threats, u64 other_threats, u64 own_rows) noexcept

cdef int evaluate(u64 mover, u64 waiter, u64 mover_threats, u64 waiter_threats, int turn) noexcept
