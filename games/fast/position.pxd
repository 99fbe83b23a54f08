cimport cython

from .bits cimport u64


@cython.final
cdef class MoveList:
    cdef public int count
    cdef public int[::1] moves
    cdef public int[::1] hints

    cpdef void reserve(self, int size)


@cython.final
cdef class Bounds:
    cdef public int best, best_plies, worst, worst_plies, only_move


cdef class Position:
    cdef public int turn, players, most_moves, aspiration_window, futility_margin
    cdef public bint by_margin, can_repeat, has_bounds, has_quiescence, has_extensions, has_null_move
    cdef public bint has_reductions, has_symmetry, has_key_after, has_continuation_history, has_killers, runs_python

    cpdef void generate(self, MoveList out)
    cpdef void push(self, int move)
    cpdef void pop(self)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef bint drawn(self)
    cpdef int margin(self)
    cpdef u64 key(self)
    cpdef int count_moves(self, MoveList scratch)

    cpdef bint overdue(self)
    cpdef bint seen_finished(self)

    cpdef int evaluate(self)
    cpdef void candidates(self, MoveList out)
    cpdef void rank(self, MoveList out, int depth)
    cpdef bint quiet(self, int move)
    cpdef int plies_left(self)
    cpdef void find_bounds(self, Bounds out)
    cpdef bint repeats(self)
    cpdef bint threatened(self)
    cpdef void noisy(self, MoveList out)
    cpdef int extension(self)
    cpdef bint allows_null_move(self)
    cpdef void push_null_move(self)
    cpdef void pop_null_move(self)
    cpdef bint reducible(self, int move)
    cpdef bint forcing(self, int move)
    cpdef int gain(self, int move)
    cpdef int static_exchange(self, int move)
    cpdef u64 structure(self)
    cpdef u64 key_after(self, int move)
    cpdef int to_canonical(self, int move)
    cpdef int from_canonical(self, int move)
