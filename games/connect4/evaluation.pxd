from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.linear cimport Linear
from . cimport lines

cdef int TEMPO, CENTRE_STONES, INNER_STONES, OPEN_LINES, OPEN_PAIRS, PAIRS_ON_OWN_ROWS, THREATS, THREATS_ON_OWN_ROWS
cdef int STACKED_THREATS, FEATURES
cdef u64 CENTRE, INNER


cdef int _open_lines(u64 room) noexcept
cdef u64 _open_pairs(u64 own, u64 room, int step) noexcept
cdef void _count(Linear model, int seat, int sign, u64 own, u64 other, u64 own_threats, u64 other_threats) noexcept
cdef int evaluate(Linear model, u64 mover, u64 opponent, u64 mover_threats, u64 opponent_threats, int turn) noexcept
