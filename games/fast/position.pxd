cimport cython

from .bits cimport u64


@cython.final
cdef class MoveList:
    cdef public int count
    cdef public int[::1] moves
    cdef public int[::1] hints

    cpdef bint reserve(self, int size) except -1


@cython.final
cdef class Bounds:
    cdef public int best, best_plies, worst, worst_plies, only_move


cdef class Position:
    cdef public int turn, players, most_moves, aspiration_window, futility_margin
    cdef public bint by_margin, can_repeat, has_chance, has_full_key, has_bounds, has_quiescence, has_extensions, has_null_move
    cdef public bint has_reductions, has_symmetry, has_key_after, has_continuation_history, has_killers, may_be_slow

    cpdef bint generate(self, MoveList out) except -1
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef bint drawn(self) except? -1
    cpdef int margin(self) except? -1
    cpdef u64 key(self) except? -1
    cpdef int count_moves(self, MoveList scratch) except? -1

    cpdef bint overdue(self) except? -1
    cpdef bint seen_finished(self) except? -1

    cpdef int evaluate(self) except? -1
    cpdef bint candidates(self, MoveList out) except -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint quiet(self, int move) except? -1
    cpdef int plies_left(self) except? -1
    cpdef bint find_bounds(self, Bounds out) except -1
    cpdef bint repeats(self) except? -1
    cpdef bint threatened(self) except? -1
    cpdef bint noisy(self, MoveList out) except -1
    cpdef int extension(self) except? -1
    cpdef bint allows_null_move(self) except? -1
    cpdef bint push_null_move(self) except -1
    cpdef bint pop_null_move(self) except -1
    cpdef bint reducible(self, int move) except? -1
    cpdef bint forcing(self, int move) except? -1
    cpdef int gain(self, int move) except? -1
    cpdef int static_exchange(self, int move) except? -1
    cpdef u64 structure(self) except? -1
    cpdef u64 key_after(self, int move) except? -1
    cpdef int to_canonical(self, int move) except? -1
    cpdef int from_canonical(self, int move) except? -1
