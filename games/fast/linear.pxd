cimport cython


@cython.final
cdef class Linear:
    cdef int size
    cdef int[::1] weights
    cdef int[::1] features

    @cython.locals(total=int, index=int)
    cdef int total(self) noexcept
