cimport cython

from .sheet cimport Sheet

cdef int LONGEST_MEASURED


@cython.final
cdef class Chains:
    cdef int count, singles, pairs, long_chains, loops
    cdef int openings[100]
    cdef bint seen[529]

    cdef void survey(self, Sheet sheet) noexcept
    cdef void _add(self, Sheet sheet, int box) noexcept
    @cython.locals(length=int)
    cdef int _follow(self, Sheet sheet, int box, int step) noexcept


@cython.locals(length=int, side=int, step=int, box=int)
cdef int gift(Sheet sheet, int line, int most) noexcept

@cython.locals(index=int, box=int, line=int, fewest=int, given=int)
cdef int greedy_line(Sheet sheet, Chains scratch) noexcept
