cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Bounds, Position
from . cimport draws, moves, pieces
from .evaluation cimport hints
from .board cimport Board
from .evaluation.features cimport Evaluator

cdef int WINDOW, FUTILITY, PAWN_WORTH, LATE_CLOCK


cdef class ChessPosition(Board):
    cdef readonly Evaluator evaluator

    cpdef void generate(self, MoveList out)
    cpdef int count_moves(self, MoveList scratch)
    @cython.locals(other=ChessPosition)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef bint drawn(self)
    cpdef int margin(self)
    cpdef u64 key(self)

    cpdef int evaluate(self)
    @cython.locals(index=int, move=int)
    cpdef void rank(self, MoveList out, int depth)
    cpdef bint quiet(self, int move)
    cpdef void find_bounds(self, Bounds out)
    cpdef bint repeats(self)
    cpdef bint threatened(self)
    @cython.locals(index=int, hint=int)
    cpdef void noisy(self, MoveList out)
    cpdef int extension(self)
    @cython.locals(officers=u64)
    cpdef bint allows_null_move(self)
    cpdef bint reducible(self, int move)
    cpdef bint forcing(self, int move)
    cpdef int gain(self, int move)
    cpdef int static_exchange(self, int move)
    cpdef u64 structure(self)
