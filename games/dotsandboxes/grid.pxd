cimport cython

cdef int OUTSIDE


@cython.final
cdef class Grid:
    cdef readonly int rows, columns, box_count, line_count
    cdef readonly dict names
    cdef int stride
    cdef int steps[4]
    cdef int boxes[100]
    cdef int lines[220]
    cdef int across[529]
    cdef int twin[529]
    cdef int blank[529]

    cpdef int cell(self, int x, int y) except? -1
