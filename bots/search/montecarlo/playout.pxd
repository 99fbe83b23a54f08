cimport cython

from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.position cimport MoveList, Position
from ....games.fast.vector cimport Payoffs, Roll, VectorPosition

cdef int LONGEST, CHANCE, NO_REPLY, SLOTS, MEMORY, CHANGES
cdef double FIRST_CHANGE
cdef u64 GOLDEN

cdef inline int slot_of(int move, int seat) noexcept


@cython.final
cdef class Playout:
    cdef Position position
    cdef VectorPosition vector
    cdef u64 random
    cdef int length, record_length
    cdef readonly double record_utility
    cdef int[::1] moves, movers, replies, record
    cdef double[::1] advantages
    cdef unsigned char[::1] samples
    cdef MoveList listed
    cdef Roll roll

    cdef bint push(self, int move, int mover) except -1
    cdef bint take_back(self, int length) except -1

    cdef double fraction(self) noexcept
    cdef int mover(self) except -2
    @cython.locals(left=double, index=int)
    cdef int outcome(self) noexcept
    @cython.locals(index=int, other=int, move=int)
    cdef MoveList shuffled_moves(self)

    @cython.locals(seat=int)
    cdef bint play_on(self, double trust) except -1
    @cython.locals(reply=int, one=int, other=int)
    cdef int _choose(self, int seat, double trust) except -1
    @cython.locals(index=int)
    cdef bint _lists(self, int move) noexcept
    cdef int _any_listed(self) noexcept
    @cython.locals(ply=int, move=int, seat=int, slot=int)
    cdef void learn(self, Payoffs advantages) noexcept

    @cython.locals(change=double)
    cdef bint follow_record(self) except -1
    @cython.locals(is_shorter=bint, ply=int)
    cdef void keep_if_record(self, double utility) noexcept
