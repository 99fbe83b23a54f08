cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64

cdef int BUCKETS


@cython.final
cdef class Repetitions:
    cdef int limit, top, root
    cdef u64 match_hash, line_hash
    cdef u64[::1] identities
    cdef int[::1] previous, latest

    @cython.locals(place=int, other=Repetitions)
    cpdef Repetitions copy(self)
    cdef void mark_root(self) noexcept
    @cython.locals(bucket=int)
    cdef bint push(self, u64 identity) except -1
    @cython.locals(identity=u64)
    cdef void pop(self) noexcept
    cdef bint _grow(self) except -1
    cdef bint is_drawn(self) noexcept
    cdef bint has_come_round(self) noexcept
    @cython.locals(place=int, times=int)
    cdef int _times_since(self, int first) noexcept
