cimport cython

from ....games.fast.position cimport MoveList
from ....games.fast.vector cimport Payoffs, Roll
from ....games.user.scoring.position cimport UsersPosition
from . cimport graph
from .graph cimport Graph

cdef int LONGEST_LINE, FORKS


@cython.final
cdef class Listing:
    cdef UsersPosition position
    cdef readonly Graph graph
    cdef readonly bint is_complete, has_given_up, has_circle, may_circle
    cdef readonly long long steps
    cdef readonly int height
    cdef int waiting_count, oldest
    cdef int[::1] parents, moves, depths, waiting, line, forks
    cdef MoveList listed
    cdef Roll roll
    cdef Payoffs payoffs

    @cython.locals(last=cython.longlong, node=int)
    cpdef bint advance(self, long long steps) except -1
    @cython.locals(found=Graph, first=int, waited=int, index=int, is_roll=bint)
    cdef bint _expand(self, int node, int forks) except -1
    @cython.locals(known=cython.longlong, child=int)
    cdef int _child(self, int node, int move) except -1
    cdef bint _is_on_line(self, int node) noexcept
    @cython.locals(node=int)
    cdef bint _go_to(self, int target) except -1
