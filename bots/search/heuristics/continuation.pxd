cimport cython

from ....games.fast.position cimport MoveList
from .. cimport scores

cdef int MASK, LIMIT, SCATTER, NULL_MOVE


@cython.final
cdef class ContinuationHistory:
    cdef short[::1] records
    cdef int[::1] line

    cdef inline void record_move(self, int move, int ply, int seat) noexcept

    @cython.locals(total=int, back=int)
    cdef inline int score(self, int move, int ply, int seat) noexcept
    cdef void add_hints(self, MoveList moves, int ply, int seat) noexcept

    @cython.locals(share=int, index=int, goal=int, back=int, slot=int)
    cdef void update(self, MoveList moves, int best, int depth, int ply, int seat) noexcept

    @cython.locals(context=int)
    cdef inline int _slot(self, int move, int ply, int seat, int back) noexcept
