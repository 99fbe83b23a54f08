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

    cpdef bint generate(self, MoveList out) except -1
    cpdef int count_moves(self, MoveList scratch) except? -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef bint drawn(self) except? -1
    cpdef int margin(self) except? -1
    cpdef u64 key(self) except? -1

    cpdef int evaluate(self) except? -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint quiet(self, int move) except? -1
    cpdef bint find_bounds(self, Bounds out) except -1
    cpdef bint repeats(self) except? -1
    cpdef bint threatened(self) except? -1
    cpdef bint noisy(self, MoveList out) except -1
    cpdef int extension(self) except? -1
    cpdef bint allows_null_move(self) except? -1
    cpdef bint reducible(self, int move) except? -1
    cpdef bint forcing(self, int move) except? -1
    cpdef int gain(self, int move) except? -1
    cpdef int static_exchange(self, int move) except? -1
    cpdef u64 structure(self) except? -1
