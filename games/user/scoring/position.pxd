from ...fast.bits cimport u64
from ...fast.vector cimport VectorPosition


cdef class UsersPosition(VectorPosition):
    cdef object _start, _scale
    cdef u64 _salt
    cdef int _seat
