cimport cython

from ...games.fast cimport bits
from ...games.fast.position cimport MoveList
from ...games.fast.vector cimport Payoffs, Roll
from ...games.learning.position cimport LearnedPosition
from .replay cimport Replay

cdef int LONGEST, MOST_OUTCOMES
cdef double TRACE_DECAY


@cython.final
cdef class SelfPlay:
    cdef Replay replay
    cdef int seats
    cdef MoveList moves
    cdef Roll roll
    cdef Payoffs child, expected
    cdef int[::1] targets_at, is_explored
    cdef double[::1] backed_up, reached
    cdef readonly double squared_surprise
    cdef readonly int judged
    cdef bint is_roll

    @cython.locals(plies=int, _=int)
    cpdef int play(self, LearnedPosition position, double exploration) except -1
    @cython.locals(move=int, seat=int, reached=Payoffs)
    cdef int _record(self, LearnedPosition position, int ply, double exploration) except -1
    @cython.locals(best=int, mover=int, first=int, index=int, move=int)
    cpdef int choose(self, LearnedPosition position) except -1
    @cython.locals(roll=Roll, left=double, thrown=int, seat=int, index=int, weight=double)
    cdef int _throw(self, LearnedPosition position) except -1
    cdef bint _judge(self, LearnedPosition position, int move) except -1
    @cython.locals(seat=int, target=double, ply=int, at=int, later=double, scaled=double, surprise=double)
    cdef bint _set_targets(self, LearnedPosition position, int plies) except -1
