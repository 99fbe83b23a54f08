cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64

cdef u64 NEGATIVE, TEXT, ROW, SET, NOTHING, SPELLED, END


@cython.locals(number=cython.longlong, word=u64)
cpdef u64 hash_of(value) except? -1
cdef u64 _of_text(str text) except? -1
