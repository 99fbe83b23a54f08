cimport cython

from . cimport pieces, squares

cdef int MATERIAL[7]
cdef int CENTRE[7]
cdef int MOBILITY[7]
cdef int USUAL_MOBILITY[7]
cdef int KING_PRESSURE[7]
cdef int PAWN_ADVANCE, CENTRAL_PAWN_ADVANCE, UNDEVELOPED_MINOR, ROOK_ON_CENTRAL_FILE, ROOK_ON_SEVENTH
cdef int KING_ADVANCE, KING_ON_A_WING
cdef int DOUBLED_PAWN, ISOLATED_PAWN, CONNECTED_PAWN, PASSED_PAWN, BLOCKED_PASSED_PAWN, PASSED_PAWN_ESCORT
cdef int SHELTER_PAWN, OPEN_FILE_AT_KING, ROOK_ON_HALF_OPEN_FILE, ROOK_ON_OPEN_FILE, BISHOP_PAIR
cdef int PIECE_ATTACKED_BY_PAWN, TEMPO, MOP_UP_EDGE, MOP_UP_APPROACH
cdef int PLACEMENT[448]


cdef int pair(int opening, int ending) noexcept
cdef int opening_of(int packed) noexcept
cdef int ending_of(int packed) noexcept

@cython.locals(worth=int)
cdef int _placement(int kind, int file, int rank) noexcept

@cython.locals(index=int)
cdef void _fill_placement() noexcept
