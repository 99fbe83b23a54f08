cimport cython

from ..fast.position cimport MoveList
from .sheet cimport Sheet


@cython.locals(ends=int, index=int, box=int, step=int, second=int, onward=int, third=int)
cdef void list_captures(Sheet sheet, MoveList out) noexcept

cdef bint _ends_in_a_pair(Sheet sheet, int box, int way_in) noexcept

@cython.locals(side=int, step=int)
cdef bint _is_shared(Sheet sheet, int junction, int way_in) noexcept
