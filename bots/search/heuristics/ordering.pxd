cimport cython

from ....games.fast.position cimport MoveList
from .. cimport scores

cdef int FIRST, KILLER, SECOND_KILLER, HISTORY_LIMIT


@cython.final
cdef class Ordering:
    cdef bint keeps_killers
    cdef int[::1] killers
    cdef int[::1] history

    @cython.locals(index=int, name=int)
    cdef inline void add_hints(self, MoveList moves, int table_move, int ply, int seat) noexcept

    @cython.locals(index=int, name=int, slot=int, step=int)
    cdef inline void update(self, MoveList moves, int best, int depth, int ply, int seat) noexcept


@cython.locals(index=int, best=int, move=int, hint=int)
cdef inline int pick(MoveList moves, int start) noexcept
