cimport cython

from ....games.fast.position cimport MoveList

cdef int ROOT, OPEN, BANNED


@cython.final
cdef class Tree:
    cdef readonly int capacity, size
    cdef int crowded
    cdef long long least_visits
    cdef readonly int[::1] moves, counts, distances
    cdef int[::1] firsts, marks
    cdef readonly long long[::1] visits
    cdef readonly double[::1] means
    cdef double[::1] amaf_means
    cdef float[::1] amaf_visits

    cdef void _clear(self, int node, int move) noexcept
    @cython.locals(index=int)
    cdef bint expand(self, int node, MoveList moves) noexcept
    @cython.locals(child=int)
    cpdef int child_with(self, int node, int move) noexcept

    @cython.locals(child=int, end=int)
    cpdef bint has_open_child(self, int node) noexcept
    @cython.locals(best=int, child=int)
    cpdef int best_solved(self, int node) noexcept
    cdef bint _is_better(self, int node, int other) noexcept
    @cython.locals(node=int)
    cdef void forget_proofs(self) noexcept

    cdef void prune(self) noexcept
    @cython.locals(node=int, kept=int, first=int, count=int, child=int)
    cdef void _compact(self, int root, long long least_visits) noexcept
    cdef void _copy(self, int node, int place) noexcept
