cimport cython

from ...games.fast.position cimport MoveList
from ...games.fast.vector cimport Roll

cdef int FEWEST_SAMPLES
cdef double _GOLDEN


@cython.locals(outcomes=MoveList, samples=int, kept=int, taken=int, before=int, index=int, end=double, offset=double)
cpdef bint sample(Roll roll, int depth) noexcept
