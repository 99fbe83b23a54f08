cimport cython

from ...fast.bits cimport u64
from .. cimport squares

cdef int MATERIAL, PLACEMENT, TEMPO, MOBILITY, CRAMPED, WITH_PAWNS, FROM_OTHER_KING, OUTPOST
cdef int BEHIND_PAWN, BISHOP_PAIR, BISHOP_PAWNS, ROOK_FILE, DOUBLED, ISOLATED, BACKWARD, GUARDED, ABREAST, PASSED
cdef int PASSED_BLOCKED, PASSED_MAY_STEP, PASSED_MAY_RUN, PASSED_OWN_KING, PASSED_OTHER_KING, PASSED_GUARDED
cdef int UNSTOPPABLE, SHELTER, STORM, MAY_CASTLE, SIEGE, BESIEGER, WEAK_SQUARE, SAFE_CHECK, UNSAFE_CHECK
cdef int PAWN_THREAT, PUSH_THREAT, MINOR_THREAT, ROOK_THREAT, HANGING
cdef int MEMO_MASK
cdef int FOLDED[64]


cdef inline int opening_of(int packed) noexcept
cdef inline int ending_of(int packed) noexcept


@cython.final
cdef class Weights:
    cdef int[::1] packed
    cdef int[::1] places
    cdef u64[::1] evaluation_hash
    cdef u64[::1] pawn_hash
