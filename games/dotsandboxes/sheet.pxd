cimport cython

from .grid cimport Grid


@cython.final
cdef class Sheet:
    cdef Grid grid
    cdef int boxes_left, offered, safe_lines
    cdef int undrawn[529]

    cdef Sheet copy(self)
    cdef int tightest(self, int line) noexcept
    @cython.locals(side=int, step=int)
    cdef int way_out(self, int box, int way_in) noexcept
    @cython.locals(count=int, side=int, step=int)
    cdef int _safe_sides(self, int box) noexcept
    cdef int draw(self, int line) noexcept
    cdef int erase(self, int line) noexcept
    cdef int _add_side(self, int box) noexcept
    cdef int _remove_side(self, int box) noexcept
