cimport cython

from ....games.fast.position cimport Position
from . cimport playout as playouts
from . cimport tree as trees
from .playout cimport Playout
from .results cimport Results
from .selection cimport Selection
from .tree cimport Tree


@cython.final
cdef class MonteCarlo:
    cdef readonly Position position
    cdef readonly Tree tree
    cdef readonly Selection selection
    cdef readonly Playout line
    cdef readonly Results results
    cdef readonly long long nodes, simulations
    cdef public long long ended
    cdef readonly bint stopped, is_decided, is_roll
    cdef readonly int seat, tally_size
    cdef readonly double[::1] tallies
    cdef long long next_poll, until
    cdef object poll
    cdef int looked_at
    cdef int[::1] path, stand_ins

    cpdef bint run(self, long long nodes, poll) except -1
    cdef inline bint _must_stop(self) except -1
    cdef bint _poll(self) except -1
    @cython.locals(tree=Tree, child=int, is_over=bint)
    cdef bint _look_for_endings(self) except -1

    @cython.locals(line=Playout, tree=Tree, steps=int, in_tree=bint, is_over=bint)
    cdef bint _simulate(self, int first) except -1
    @cython.locals(line=Playout, tree=Tree, node=int, seat=int)
    cdef bint _descend(self, int steps, int child) except -1
    @cython.locals(node=int, child=int, solved=int)
    cdef int _select(self, int step, int seat) noexcept
    @cython.locals(is_over=bint)
    cdef bint _vary_record(self) except -1
    cdef bint _take_ending(self) except -1
    @cython.locals(tree=Tree, step=int, node=int, seat=int)
    cdef bint _back_up(self, int steps, bint is_exact) except -1
    @cython.locals(line=Playout, tree=Tree, node=int)
    cdef bint _take_stand_in(self, int step) except -1
    cdef bint _decides(self, int node, int child) noexcept
    @cython.locals(best=int, is_greatest=bint)
    cdef void _check_root(self) noexcept
    @cython.locals(at=int, seat=int)
    cdef void _tally(self, int row) noexcept
