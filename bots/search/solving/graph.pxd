cimport cython

from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.vector cimport Payoffs

cdef int UNEXPANDED, ENDING, ROLL, CHOICE
cdef int NODE_BYTES, EDGE_BYTES, RESULT_BYTES


@cython.final
cdef class Numbering:
    cdef readonly long long size
    cdef u64 slot_count
    cdef u64[::1] keys
    cdef int[::1] slots

    @cython.locals(slot=u64)
    cdef int number_of(self, u64 key) noexcept


@cython.final
cdef class Graph:
    cdef int players
    cdef bint has_chance
    cdef long long most_bytes, most_nodes, edges, rolls
    cdef readonly Numbering nodes, results
    cdef unsigned char[::1] kinds
    cdef int[::1] firsts, counts, children
    cdef double[::1] probabilities, utilities

    @cython.locals(used=cython.longlong)
    cdef bint has_room_for(self, int children) noexcept
    @cython.locals(row=cython.longlong, key=u64, seat=int)
    cdef void add_ending(self, int node, Payoffs payoffs) noexcept
    cdef int add_parent(self, int node, int kind, int children) noexcept
