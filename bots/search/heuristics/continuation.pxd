cimport cython

from ....games.fast.position cimport MoveList
from .. cimport scores

cdef int MASK, LIMIT, SKIP


@cython.final
cdef class Replies:
    cdef short[::1] records
    cdef int[::1] line

    cdef inline void follow(self, int move, int ply, int seat) noexcept

    @cython.locals(total=int, back=int)
    cdef inline int merit(self, int move, int ply, int seat) noexcept

    @cython.locals(index=int)
    cdef void weigh(self, MoveList moves, int ply, int seat) noexcept

    @cython.locals(share=int, index=int, goal=int, back=int, slot=int)
    cdef void learn(self, MoveList moves, int best, int depth, int ply, int seat) noexcept

    @cython.locals(context=int)
    cdef inline int _slot(self, int move, int ply, int seat, int back) noexcept
