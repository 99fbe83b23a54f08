cimport cython

from ..fast cimport bits
from . cimport kernels

cdef int PATTERN_MASK, SELECTED_BOOST, STEPS_IN_ONE


@cython.final
cdef class Network:
    cdef readonly object features, empty_hashes
    cdef readonly int seats, outputs, width, biases, block, patterns, size
    cdef readonly float[::1] weights

    @cython.locals(stored=bytearray, index=int, steps=int)
    cpdef bytes to_bytes(self)
    @cython.locals(index=int, steps=int)
    cpdef bint load(self, const unsigned char[::1] stored) except -1


@cython.final
cdef class Accumulator:
    cdef Network network
    cdef float[::1] weights, shared_shares, sums, steps, shares, keys, covers, hashes, empty_hashes, signed_keys
    cdef int[::1] firsts, usual, shared_rows, cover_rows, levels, changed, rows, places, selectors, selector_firsts
    cdef int window_count, selector_count, slots, width, block, count

    @cython.locals(slot=int, unit=int, window=int)
    cpdef void reset(self) noexcept
    @cython.locals(slot=int, index=int)
    cpdef void update(self, int[::1] levels, int start) noexcept
    @cython.locals(feature=int, count=int)
    cdef inline void _count_feature(self, int slot, int sign) noexcept
    @cython.locals(total=double, index=int, window=int)
    cpdef double output(self, int number) noexcept
    cdef inline int _pattern(self, int window) noexcept
    cdef inline int _output_bias(self, int number) noexcept
    @cython.locals(is_selected=bint, bucket=int)
    cdef inline int _output_row(self, int index, int number) noexcept
    @cython.locals(unit=int, number=int, error=double, row=int, rate=double, index=int, window=int)
    cpdef void descend(self, double[::1] errors, double hidden_rate, double outer_rate, double pattern_rate) noexcept
