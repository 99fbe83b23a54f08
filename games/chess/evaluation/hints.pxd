cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64
from .. cimport board as boards
from .. cimport pieces, squares
from ..board cimport Board
from .weights cimport Weights

cdef int WORTH[7]
cdef int STEP, LOSING, PER_CENTIPAWN, INTO_A_PAWN


cdef inline bint is_quiet(Board board, int move) noexcept

@cython.locals(seat=int, origin=int, target=int, kind=int, mirror=int, hint=int, guards=u64)
cdef inline int for_quiet(Board board, Weights worth, int move) noexcept

@cython.locals(origin=int, target=int, promotion=int, kind=int, gain=int, hint=int, stake=int, occupied=u64)
cdef int for_noisy(Board board, int move) noexcept

cdef inline int taken(Board board, int move) noexcept

@cython.locals(origin=int, stake=int, occupied=u64)
cdef int static_exchange(Board board, int move) noexcept

@cython.locals(seat=int, origin=int, target=int, king=int, kind=int, occupied=u64, reach=u64, behind=u64)
cdef bint checks(Board board, int move) noexcept

@cython.locals(target=int)
cdef inline int _victim(Board board, int move) noexcept

@cython.locals(takers=u64, kind=int)
cdef int _recapture(Board board, int square, int seat, u64 occupied, int prize) noexcept
