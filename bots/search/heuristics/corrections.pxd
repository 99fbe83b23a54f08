cimport cython

from ....games.fast.position cimport Position

cdef int SLOTS


@cython.final
cdef class CorrectionHistory:
    cdef int[::1] errors

    cdef int evaluate(self, Position position)

    @cython.locals(most=int, slot=int, change=int)
    cdef void update(self, Position position, int error, int depth)


cdef int _slot(Position position)
