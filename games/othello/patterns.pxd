cimport cython

from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport discs

cdef int MOVER_MOVES, OPPONENT_MOVES, MOVER_FRONTIER, OPPONENT_FRONTIER, EMPTY_SQUARES, SLOTS
cdef u64[::1] ROW_DIGITS
cdef int FIRST_SLOTS[44]


# With indices of type int, the C compiler would not turn the sums into vector instructions.
@cython.locals(
    numbers=u64[11], row=Py_ssize_t, own=Py_ssize_t, other=Py_ssize_t, word=Py_ssize_t, lane=Py_ssize_t, empty=u64,
    exposed=u64,
)
cdef void find(u64 mover, u64 opponent, u64 mover_moves, int *slots) noexcept

@cython.locals(slot=int)
cdef void _add_digit(int[::1] twin, int first, int power, int mirrored_power) noexcept
