from ..fast cimport bits
from ..fast.bits cimport u64
from . cimport discs
from .evaluation cimport Evaluation

cdef int REPLY, CORNER, ODD_QUARTER, ESTIMATE
cdef u64 TOP_LEFT_QUARTER


cdef int by_square(u64 empty, int square) noexcept
cdef int by_replies(Evaluation model, u64 mover, u64 opponent, int square, bint evaluated) noexcept
