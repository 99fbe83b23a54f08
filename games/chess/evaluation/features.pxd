cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64
from . cimport endings, weights
from .. cimport pieces, squares
from ..board cimport Board
from .weights cimport Weights

cdef int FULL_FORCE, MEMO_BIAS


@cython.final
cdef class Evaluator:
    cdef Weights weights
    cdef bint tracing
    cdef int[::1] counts
    cdef int sign, phase, scale_factor
    cdef u64 attacks[16]
    cdef u64 twice[2]

    @cython.locals(mover=int, packed=int, seat=int, blend=int, leader=int, lead=int)
    cdef int _compute(self, Board board) noexcept

    @cython.locals(slot=int)
    cdef int evaluate(self, Board board) noexcept

    @cython.locals(pawns=u64, kings=u64, key=u64, slot=int, packed=int, seat=int)
    cdef int _pawn_structure(self, Board board) noexcept

    cdef inline int _worth(self, int index, int count) noexcept
    cdef inline int _place(self, int kind, int square, int seat) noexcept

    @cython.locals(
        own=u64, occupied=u64, pawns=u64, by_pawns=u64, guarded=u64, stuck=u64, room=u64, zone=u64, queens=u64,
        covered=u64, twice=u64, left=u64, by_kind=u64, reach=u64, colour=u64, on_file=u64, knights=u64, bishops=u64,
        outposts=u64, king=int, other_king=int, armed=int, spare_pawns=int, score=int, besiegers=int, blows=int,
        piece=int, kind=int, square=int, mobility=int,
    )
    cdef int _pieces(self, Board board, int seat) noexcept

    @cython.locals(
        pawns=u64, left=u64, others=u64, front=u64, opposed=u64, unsupported=u64, isolated=u64, stopped=u64,
        backward=u64, guarded=u64, abreast=u64, score=int, square=int, gone=int,
    )
    cdef int _pawns(self, Board board, int seat) noexcept

    @cython.locals(
        pawns=u64, own=u64, other=u64, left=u64, barred=u64, path=u64, king=int, other_king=int, score=int,
        square=int, gone=int, stop=int, chase=int,
    )
    cdef int _passed(self, Board board, int seat) noexcept

    @cython.locals(own=u64, before=u64, king=int, score=int, rank=int, middle=int, file=int, shield=int, storm=int)
    cdef int _king_shelter(self, Board board, int seat) noexcept

    @cython.locals(
        own=u64, occupied=u64, weak=u64, safe=u64, diagonal=u64, straight=u64, by_knight=u64, by_bishop=u64,
        by_rook=u64, by_queen=u64, king=int, armed=int, first=int, score=int,
    )
    cdef int _checks(self, Board board, int seat) noexcept

    @cython.locals(
        pawns=u64, prey=u64, officers=u64, guarded=u64, steps=u64, hanging=u64, targets=u64, left=u64, ours=int,
        theirs=int, moving=int, score=int,
    )
    cdef int _threats(self, Board board, int seat) noexcept


cdef inline u64 _memo(u64 key, int score) noexcept
cdef inline bint _holds(u64 memo, u64 key) noexcept

@cython.locals(biased=int)
cdef inline int _recalled(u64 memo) noexcept

cdef inline int _ranks_to(u64 pawns, int rank, int seat) noexcept
