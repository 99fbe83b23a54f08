cimport cython

cdef int WON, STEP, INFINITE, MOST_PLIES

cpdef inline int final(int margin, int plies) noexcept
cdef inline int add_distance(int score, int plies) noexcept
cpdef inline bint is_decisive(int score) noexcept
cpdef int margin_of(int score) noexcept
cpdef int plies_of(int score) noexcept
