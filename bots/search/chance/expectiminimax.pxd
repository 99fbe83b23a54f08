cimport cython

from ....games.fast cimport bits
from ....games.fast.bits cimport u64
from ....games.fast.position cimport MoveList, Position
from ....games.fast.vector cimport Roll, VectorPosition
from .. cimport sampling, scores, table
from ..multiplayer.vector_table cimport VectorTable
from ..tree_search cimport TreeSearch
from .bounds cimport OutcomeBounds

cdef double INFINITE, ROUNDING


@cython.final
cdef class Expectiminimax(TreeSearch):
    cdef readonly VectorPosition position
    cdef VectorTable table
    cdef list bounds
    cdef bint samples, out_of_bounds
    cdef int seat
    cdef double best_ending, worst_ending, ceiling, floor
    cdef readonly double best_score

    @cython.locals(
        position=VectorPosition, score=double, key=u64, first=int, guesses=u64, roll=Roll, moves=MoveList, move=int,
        bound=int,
    )
    cdef double _node(self, int depth, double alpha, double beta, int ply) except? -2
    @cython.locals(score=double, bound=int)
    cdef bint _table_decides(self, int depth, double alpha, double beta) noexcept

    @cython.locals(
        guesses=u64, earlier_guesses=u64, best=double, greatest=double, nearly_greatest=double, score=double,
        index=int, is_sure=bint,
    )
    cdef double _best(self, MoveList moves, int depth, double alpha, double beta, int ply) except? -2

    @cython.locals(
        bounds=OutcomeBounds, total=double, weight=double, index=int, probability=double, least=double, most=double,
        low=double, high=double, low_end=double, high_end=double, score=double,
    )
    cdef double _average(self, Roll roll, int depth, double alpha, double beta, int ply) except? -2

    @cython.locals(
        position=VectorPosition, side=int, greatest=double, least=double, most=double, index=int, probability=double
    )
    cdef bint _probe_outcomes(
        self, Roll roll, OutcomeBounds bounds, int depth, double alpha, double beta, int ply
    ) except -1
    @cython.locals(position=VectorPosition, greatest=double, first=int, score=double)
    cdef double _probe(self, int depth, double enough, int ply) except? -2
    @cython.locals(side=int, score=double)
    cdef double _after(self, int move, int depth, double alpha, double beta, int ply) except? -2
    cdef inline int _side(self) except? 0
    @cython.locals(moves=MoveList, index=int)
    cdef MoveList _moves_for(self, int ply, int first)
    cdef inline OutcomeBounds _bounds_for(self, int ply)
    cdef bint _add_bounds(self, int ply) except -1
