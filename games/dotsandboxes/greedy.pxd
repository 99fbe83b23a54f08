cimport cython

from . cimport chains
from .chains cimport Chains
from .sheet cimport Sheet

cdef int LONGEST_MEASURED


@cython.locals(index=int, box=int, line=int, fewest=int, given=int)
cdef int forced_line(Sheet sheet, Chains scratch) noexcept
