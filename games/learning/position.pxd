cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Position
from ..fast.vector cimport Payoffs, Roll, VectorPosition
from ..user.scoring.position cimport UsersPosition
from . cimport kernels
from .network cimport Accumulator, Network
from .reader cimport Reader

cdef int UNIT, MOST_OUTPUT, GRAIN, RANKED_DEPTH, MANY_MOVES, HINT


cdef class LearnedPosition(VectorPosition):
    cdef readonly UsersPosition game
    cdef readonly Reader reader
    cdef readonly Network network
    cdef readonly object scale
    cdef u64 salt
    cdef readonly double centre, radius
    cdef readonly bint is_bounded, has_one_output
    cdef list accumulators

    cpdef Position copy(self)
    cpdef u64 key(self) except? -1

    @cython.locals(accumulator=Accumulator, seat=int)
    @cython.final
    cdef bint refresh(self) except -1
    @cython.locals(accumulator=Accumulator)
    @cython.final
    cdef Accumulator look(self)
    @cython.final
    cdef double _output(self, Accumulator accumulator, int seat) noexcept
    @cython.final
    cdef double _utility(self, double output) noexcept
    @cython.locals(accumulator=Accumulator, seat=int)
    cpdef bint estimates(self, Payoffs out) except -1
    cpdef double estimated_value(self, int seat) except? -2
    cpdef int estimated_lead(self, int seat) except? -1
    cpdef int evaluate(self) except? -1

    @cython.locals(seat=int, index=int)
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint reducible(self, int move) except? -1

    cpdef bint generate(self, MoveList out) except -1
    cpdef bint find_roll(self, Roll out) except? -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef bint finished(self) except? -1
    cpdef bint seen_finished(self) except? -1
    cpdef bint repeats(self) except? -1
    cpdef bint overdue(self) except? -1
    cpdef int margin(self) except? -1
    cpdef int final_lead(self, int seat) except? -1
    cpdef double final_value(self, int seat) except? -2
    cpdef bint utilities(self, Payoffs out) except -1
