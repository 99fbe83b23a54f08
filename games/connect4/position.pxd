cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.linear cimport Linear
from ..fast.position cimport MoveList, Bounds, Position
from . cimport evaluation, lines, parity

cdef int CELLS, HINT_FOR_A_THREAT, HINT_FOR_AN_OWN_ROW, HINT_FOR_THE_CENTRE, HINT_FOR_NO_LOSS, HINT_FOR_A_WIN
cdef int HINT_FOR_A_WIN_IN_THREE
cdef u64 LEFT_HALF


@cython.locals(count=int)
cdef void _list(u64 cells, MoveList out) noexcept
cdef int _mirror_move(int move) noexcept


cdef class Connect4Position(Position):
    cdef u64 mover, filled, code, mirrored, mover_threats, opponent_threats
    cdef Linear model
    cdef int height
    cdef bint lost
    cdef int played[42]
    cdef u64 earlier_mover_threats[42]
    cdef u64 earlier_opponent_threats[42]

    @cython.final
    cdef inline u64 _playable(self) noexcept
    @cython.final
    cdef inline u64 _step(self, int move) noexcept
    @cython.final
    @cython.locals(cell=u64, filled=u64, threats=u64, urgent=u64, live=u64, column=int, hint=int, verdict=int)
    cdef inline int _hint(self, int move) noexcept
    @cython.final
    cdef inline u64 _safe(self) noexcept
    cpdef bint generate(self, MoveList out) except -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef int margin(self) except? -1
    cpdef u64 key(self) except? -1
    cpdef int evaluate(self) except? -1
    cpdef bint candidates(self, MoveList out) except -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef int plies_left(self) except? -1
    cpdef bint find_bounds(self, Bounds out) except -1
    cpdef int extension(self) except? -1
    cpdef u64 key_after(self, int move) except? -1
    cpdef int to_canonical(self, int move) except? -1
    cpdef int from_canonical(self, int move) except? -1
