cimport cython

from .. cimport bits
from ..bits cimport u64
from . cimport pieces, squares, weights
from .board cimport Board

cdef int FULL_FORCE, MINOR_FORCE, DRAWISH


@cython.locals(seat=int, packed=int, whole=int, phase=int, blend=int)
cdef int evaluate(Board board) noexcept

@cython.locals(own=u64, minors=int, rooks=int, queens=int)
cdef int _force(Board board, int seat) noexcept

@cython.locals(own=u64)
cdef int _doubt(Board board, int leader) noexcept

@cython.locals(score=int)
cdef int _side(Board board, int seat) noexcept

@cython.locals(own=u64, occupied=u64, pawns=u64, guarded=u64, around_king=u64, left=u64, bishops=u64, reach=u64,
               on_file=u64, score=int, square=int, kind=int)
cdef int _pieces(Board board, int seat) noexcept

@cython.locals(pawns=u64, left=u64, front=u64, files=u64, score=int)
cdef int _pawns(Board board, int seat) noexcept

@cython.locals(pawns=u64, own=u64, left=u64, score=int, square=int, gone=int, stop=int, nearer=int)
cdef int _passed_pawns(Board board, int seat) noexcept

@cython.locals(pawns=u64, abreast=u64, near=u64, king=int, shelter=int, open_files=int, placement=int)
cdef int _king(Board board, int seat) noexcept

@cython.locals(outwards=int)
cdef int _mop_up(int bare_king, int hunter) noexcept
