cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64
from ...fast.position cimport MoveList
from .. cimport board as boards
from .. cimport moves, pieces, squares
from ..board cimport Board

cdef int ANY_PIECE, CASTLING, NONE


@cython.final
cdef class Scoresheet:
    cdef readonly Board board
    cdef MoveList legal

    cdef inline int _piece(self, int square) noexcept
    cdef inline int _origin(self, int move) noexcept
    cdef inline int _target(self, int move) noexcept
    cdef inline bint _castles(self, int move) noexcept
    @cython.locals(kind=int, wanted=int, found=int, index=int, move=int)
    cdef int _only_match(self, u64 origins, int pattern) noexcept
    cdef u64 _rivals(self, int move) noexcept
