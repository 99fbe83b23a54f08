cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64
from .. cimport pieces, squares
from ..board cimport Board

cdef int MINOR_FORCE, MOP_UP_EDGE, MOP_UP_APPROACH


cdef inline int force(Board board, int seat) noexcept

@cython.locals(own=u64, bishops=u64, pawns=int, extra=int, two_knights=bint)
cdef int scale_factor(Board board, int leader) noexcept
cdef inline bint _opposite_bishops(Board board, u64 bishops) noexcept

@cython.locals(bare=int, outwards=int)
cdef int mop_up(Board board, int leader) noexcept
