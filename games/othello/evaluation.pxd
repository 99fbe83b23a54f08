cimport cython

from .. cimport bits
from ..bits cimport u64
from . cimport discs, stability

cdef int MOVE, CORNER_MOVE, FRONTIER_DISC, CORNER, X_SQUARE, C_SQUARE, STABLE_DISC, LATE_DISC, LAST_MOVE, LATE


@cython.locals(c_squares=u64, x_squares=u64)
cdef int _side(u64 own, u64 moves, u64 empty, u64 stable, int lateness) noexcept

@cython.locals(empty=u64, left=int, lateness=int, stable=u64)
cdef int evaluate(u64 mover, u64 waiter, u64 mover_moves) noexcept
