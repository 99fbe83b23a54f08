cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList
from . cimport board as boards
from . cimport pieces, squares
from .board cimport Board

cdef u64 THIRD_RANKS[2]


cdef int generate(Board board, MoveList out, bint noisy_only) noexcept
cdef bint exist(Board board) noexcept
cdef inline int _add(MoveList out, int count, int origin, u64 targets) noexcept

@cython.locals(target=int, move=int, index=int)
cdef inline int _add_pawn_steps(MoveList out, int count, int step, u64 targets) noexcept
cdef inline u64 _king_targets(Board board, u64 wanted) noexcept
cdef inline u64 _unattacked(Board board, u64 group, int seat, u64 occupied) noexcept
cdef inline u64 _pin_ray(Board board, int origin) noexcept
cdef inline int _piece_moves(Board board, MoveList out, int count, u64 allowed) noexcept
cdef inline int _pawn_moves(Board board, MoveList out, int count, u64 allowed) noexcept

@cython.locals(seat=int, step=int, empty=u64, prey=u64, front=u64, second=u64)
cdef inline int _advance(Board board, MoveList out, int count, u64 pawns, u64 allowed) noexcept
