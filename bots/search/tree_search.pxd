from ...games.fast.bits cimport u64
from ...games.fast.position cimport MoveList
from ...games.fast.vector cimport Roll


cdef class TreeSearch:
    cdef int most_moves
    cdef object poll
    cdef u64 salt, next_poll
    cdef list lists, rolls
    cdef public list root_moves
    cdef readonly u64 nodes, cutoffs, guesses
    cdef readonly bint stopped, settled
    cdef public int best_move

    cdef bint _poll(self) except -1
    cdef MoveList _list_for(self, int ply)
    cdef Roll _roll_for(self, int ply)
    cdef bint _add_rolls(self, int ply) except -1
    cdef bint _add_lists(self, int ply) except -1
    cdef bint _list_root_moves(self, MoveList out) except -1
