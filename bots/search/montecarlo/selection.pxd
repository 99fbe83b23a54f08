cimport cython

from ....games.fast cimport bits
from ....games.fast.vector cimport Payoffs
from . cimport playout as playouts
from . cimport tree as trees
from .playout cimport Playout
from .tree cimport Tree

cdef int AMAF_WORTH, MEMORY
cdef double EXPLORATION, AMAF_EXPLORATION, LEAST_TRUST, UNTRIED, LEAST_SPREAD


@cython.final
cdef class Selection:
    cdef Tree tree
    cdef long long[::1] stamps
    cdef long long simulations
    cdef double bound
    cdef double novelty, trust

    @cython.locals(tree=Tree, exploration=double, bonus=double, best=int, highest=double, child=int, bound=double)
    cdef int choose(self, int node, double spread) noexcept
    @cython.locals(tree=Tree, most=double, samples=double, weight=double)
    cpdef double value(self, int node) noexcept
    @cython.locals(choices=int, novel=int, ply=int, seat=int, slot=int)
    cdef void learn(self, Playout line, int[::1] path, int steps, Payoffs utilities) noexcept
    @cython.locals(tree=Tree, child=int)
    cdef void _credit(self, int node, int seat, double utility) noexcept
