cimport cython

from ....games.fast.position cimport Position

cdef int SLOTS


@cython.final
cdef class CorrectionHistory:
    cdef int[::1] errors

    cdef int evaluate(self, Position position) except? -1

    @cython.locals(most=int, slot=int, change=int)
    cdef bint update(self, Position position, int error, int depth) except -1


cdef int _slot(Position position) except? -1
