cimport cython

from . cimport graph
from .graph cimport Graph

cdef int NONE


@cython.final
cdef class Retrograde:
    cdef Graph graph
    cdef int size, rows, queued
    cdef int[::1] values, plies, unknown, queue, parents, first_parents

    @cython.locals(listed=Graph, edge=int, node=int, child=int)
    cdef void _link_parents(self) noexcept
    @cython.locals(node=int)
    cdef void _forget_values(self) noexcept
    cdef void _settle(self, int node, int result, int plies) noexcept
    cdef double _utility(self, int node, int seat) noexcept

    @cython.locals(node=int, done=int, edge=int, parent=int)
    cdef void _induce(self) noexcept
    @cython.locals(listed=Graph, seat=int, edge=int, total=double, weight=double)
    cdef void _average(self, int node) noexcept
    @cython.locals(listed=Graph, seat=int, best=int, edge=int, child=int, is_better=bint)
    cdef void _choose(self, int node) noexcept
    @cython.locals(leader=int, seat=int)
    cdef int _leader(self, int node) noexcept

    @cython.locals(node=int)
    cdef void _chain_endings(self, int[::1] latest) noexcept
    @cython.locals(done=int, node=int, edge=int, parent=int)
    cdef void _spread(self, int ending, int winner) noexcept
