cimport cython

from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.position cimport MoveList, Position
from ....games.fast.vector cimport Payoffs, Roll, VectorPosition
from .. cimport sampling, scores, table
from ..tree_search cimport TreeSearch
from .vector_table cimport VectorTable

cdef int GUESS
cdef double TRUST


@cython.final
cdef class MaxN(TreeSearch):
    cdef readonly VectorPosition position
    cdef VectorTable table
    cdef Payoffs payoffs
    cdef double[::1] rows, sums
    cdef int[::1] plies
    cdef bint selective
    cdef public bint prefers_endings
    cdef double best_ending
    cdef int players, searcher
    cdef readonly object best_values, best_plies

    @cython.locals(position=VectorPosition, row=int, key=u64, seat=int, guesses=u64, move=int, roll=Roll, is_roll=bint)
    cdef int _node(self, int depth, int ply) except? -1

    @cython.locals(likeliest=int, weight=double, index=int, seat=int)
    cdef int _average(self, Roll roll, int depth, int ply) except? -1

    @cython.locals(
        position=VectorPosition, moves=MoveList, seat=int, ending=int, guess=int, child=int, ending_move=int,
        guess_move=int, index=int, hedged=bint, summed=int, guesses=u64, earlier_guesses=u64,
    )
    cdef int _search_moves(self, int depth, int ply) except? -1
    cdef void _add_to_sum(self, int row, double weight, int ply, int summed) noexcept
    @cython.locals(seat=int, at=int, mean=double)
    cdef void _hedge(self, int ply, int summed) noexcept
    cdef bint _is_better(self, int row, int other, int seat) noexcept
    cdef bint _should_end(self, int ending, int guess, int seat) noexcept
    cdef double _rival(self, int row, int seat) noexcept
    cdef void _take_payoffs(self, int row, int plies) noexcept
    cdef void _move_row(self, int source, int target) noexcept
