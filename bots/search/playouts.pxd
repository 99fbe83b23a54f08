cimport cython

from ...games.fast cimport bits
from ...games.fast.bits cimport u64
from ...games.fast.position cimport MoveList
from ...games.fast.vector cimport Payoffs, Roll, VectorPosition

cdef int LONGEST, PATIENCE, MOST_NODES
cdef u64 GOLDEN
cdef double EXPLORATION


@cython.final
cdef class Playouts:
    cdef readonly VectorPosition position
    cdef readonly long long nodes, ended
    cdef readonly bint stopped
    cdef long long endless, next_poll
    cdef object poll
    cdef int players, size
    cdef u64 random
    cdef MoveList listed
    cdef Roll roll
    cdef Payoffs payoffs
    cdef int[::1] path, movers, moves, firsts, counts, visits
    cdef double[::1] sums, totals
    cdef double lowest, highest
    cdef bint is_shared

    cpdef bint play_until(self, long long nodes, poll) except -1
    @cython.locals(position=VectorPosition, node=int, plies=int, in_tree=int, is_over=bint, _=int)
    cdef bint _play_out(self) except -1
    cdef inline bint _must_stop(self) except -1
    cdef bint _poll(self) except -1

    cdef double _fraction(self) noexcept
    cdef int _below(self, int count) noexcept
    cdef inline bint _is_roll(self) except -1
    @cython.locals(left=double, index=int)
    cdef int _draw(self) noexcept
    cdef int _random_move(self) except -1

    @cython.locals(first=int, count=int, is_roll=bint, index=int, other=int)
    cdef bint _expand(self, int node) except -1
    cdef bint _grow(self, int size) except -1
    @cython.locals(first=int, spread=double, bonus=double, best=int, highest=double, child=int, bound=double)
    cdef int _select(self, int node) except -1
    @cython.locals(values=double[::1], seat=int, step=int)
    cdef bint _backpropagate(self, int in_tree, bint is_over) except -1
