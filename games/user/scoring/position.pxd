cimport cython

from ...fast cimport bits
from ...fast.bits cimport u64
from ...fast.vector cimport VectorPosition
from .repetitions cimport Repetitions


cdef class UsersPosition(VectorPosition):
    cdef object _start, _scale
    cdef u64 _salt
    cdef int _seat
    cdef Repetitions _repetitions

    cpdef u64 identity(self) except? -1
    @cython.locals(past=u64)
    cpdef u64 key(self) except? -1
    cpdef bint drawn(self) except? -1
    cpdef bint repeats(self) except? -1

    @cython.final
    cdef bint _count_push(self) except -1
    @cython.final
    cdef void _count_pop(self) noexcept
    @cython.final
    cdef bint _is_drawn_by_repetition(self) noexcept
    cdef bint _pass_counts_to_copy(self, UsersPosition other) except -1
