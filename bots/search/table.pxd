cimport cython

from ...games.fast cimport bits
from ...games.fast.bits cimport u64

cdef int UPPER_BOUND, LOWER_BOUND, EXACT, SETTLED, NO_MOVE, MOST_WORK, SAMPLED_BUCKETS
cdef u64 CHECK_MASK, SCORE_BIAS


@cython.final
cdef class TranspositionTable:
    cdef object memory
    cdef public object histories
    cdef u64[::1] words
    cdef bint is_shared
    cdef u64 buckets
    cdef public u64 age
    cdef readonly u64 probes, hits, used
    cdef readonly int score, move, depth, bound

    @cython.locals(filled=int, entry=int)
    cdef int _filled_in_sample(self) noexcept

    cdef inline u64 _bucket(self, u64 key) noexcept
    cdef inline void prefetch(self, u64 key) noexcept
    cdef inline bint fetch(self, u64 key) noexcept
    cdef inline bint probe(self, u64 key) noexcept
    cdef inline bint decides(self, int score, int depth, int alpha, int beta) noexcept
    cpdef bint peek(self, u64 key) noexcept
    cpdef void store(self, u64 key, int score, int move, int depth, int bound, u64 nodes) noexcept

    @cython.locals(start=u64, index=u64, victim=u64, head=u64, worth=int, least=int)
    cdef inline u64 _entry_to_replace(self, u64 key) noexcept
