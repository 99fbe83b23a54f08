cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport Position
from . cimport pieces, squares

cdef int MOST_MOVES, FIFTY_MOVES, UNDO_WORDS
cdef u64 PIECE_KEYS[1024]


cdef class Board(Position):
    cdef u64 kinds[7]
    cdef u64 sides[2]
    cdef int cells[64]
    cdef int kings[2]
    cdef u64 checkers, pinned, placement, zobrist
    cdef readonly u64 castling
    cdef readonly int passant, clock, ply
    cdef int height, repeatable, undo_top
    cdef u64[::1] zobrist_keys
    cdef u64[::1] undo

    @cython.locals(index=int)
    cdef void _copy_to(self, Board other) noexcept
    @cython.locals(origin=int, target=int, promotion=int, seat=int, kind=int, victim=int, passed=int)
    cpdef bint push(self, int move) except -1
    @cython.locals(move=int, victim=int, origin=int, target=int, seat=int, kind=int)
    cpdef bint pop(self) except -1
    cpdef bint push_null_move(self) except -1
    cpdef bint pop_null_move(self) except -1

    @cython.final
    cdef inline void _put(self, int square, int kind, int seat) noexcept
    @cython.final
    cdef inline void _remove(self, int square, int kind, int seat) noexcept
    @cython.final
    cdef inline void _update_checks(self, int passed) noexcept
    @cython.final
    cdef inline bint _save(self, int move, int victim) except -1
    @cython.final
    cdef inline void _restore(self) noexcept
    cdef bint _grow(self) except -1


cdef inline u64 attackers(Board board, int square, int seat, u64 occupied) noexcept
cdef u64 en_passant_pawns(Board board, int target) noexcept
