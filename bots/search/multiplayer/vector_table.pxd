cimport cython

from ....games.fast.bits cimport u64

cdef int NARROWEST


@cython.final
cdef class VectorTable:
    cdef u64[::1] words
    cdef double[::1] values
    cdef u64 size, buckets, age, start
    cdef int width, move, plies, depth
    cdef readonly u64 probes, hits, used

    cdef inline u64 _bucket(self, u64 key) noexcept
    cdef bint probe(self, u64 key) noexcept
    cdef bint peek(self, u64 key) noexcept

    @cython.locals(entry=u64, data=u64, kept=int, second_is_free=bint)
    cdef bint claim(self, u64 key, int move, int plies, int depth) noexcept
