cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport board as boards
from . cimport pieces, squares
from .board cimport Board


@cython.locals(back=int)
cdef inline bint is_repetition(Board board, int times) noexcept
cdef inline bint has_mating_material(Board board, int seat) noexcept
cdef inline bint lacks_material(Board board) noexcept
cdef inline bint fifty_moves_passed(Board board) noexcept
cdef inline bint any_applies(Board board) noexcept
