# The loops over the hidden layer, written so that the C compiler does eight units at a time. kernels.py explains them.

from ..fast cimport bits

cdef extern from *:
    """
    #ifdef __SSE2__
    #include <emmintrin.h>
    #endif

    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
    #define KERNEL __attribute__((target_clones("avx2", "default"), unused)) static
    #define LANES 8
    #else
    #define KERNEL static
    #endif

    #ifdef __GNUC__
    #ifndef LANES
    #define LANES 4
    #endif
    typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
    typedef int Masks __attribute__((vector_size(4 * LANES)));
    #define WHERE(test, value) ((Lanes)((Masks)(value) & (test)))
    #else
    #define LANES 1
    typedef float Lanes;
    #define WHERE(test, value) ((test) ? (value) : 0)
    #endif

    #define ACTIVE(sum) WHERE((sum) > 0.0f, sum)
    #define AT_MOST_1(value) (1.0f + WHERE((value) < 1.0f, (value) - 1.0f))

    KERNEL void plyhall_gather(float *sums, const float *weights, const int *rows, const float *shares, int count, int width) {
        for (int start = 0; start < width; start += 4 * LANES) {
            Lanes *part = (Lanes *)(sums + start), a = part[0], b = part[1], c = part[2], d = part[3];
            for (int index = 0; index < count; index++) {
                const Lanes *row = (const Lanes *)(weights + rows[index] + start);
                const float share = shares[index];
                a += share * row[0], b += share * row[1], c += share * row[2], d += share * row[3];
            }
            part[0] = a, part[1] = b, part[2] = c, part[3] = d;
        }
    }

    KERNEL void plyhall_scatter(const float *steps, float *weights, const int *rows, const float *shares, int count, int width) {
        for (int index = 0; index < count; index++) {
            Lanes *row = (Lanes *)(weights + rows[index]);
            const float share = shares[index];
            for (int at = 0; at < width / LANES; at++) row[at] += share * ((const Lanes *)steps)[at];
        }
    }

    KERNEL float plyhall_output(const float *sums, const float *weights, int width) {
        Lanes totals = {0};
        for (int at = 0; at < width / LANES; at++) {
            Lanes active = ACTIVE(((const Lanes *)sums)[at]);
            totals += AT_MOST_1(active) * active * ((const Lanes *)weights)[at];
        }
        float total = 0;
        for (int lane = 0; lane < LANES; lane++) total += ((float *)&totals)[lane];
        return total;
    }

    KERNEL void plyhall_backward(const float *sums, float *weights, float *steps, float hidden, float outer, int width) {
        for (int at = 0; at < width / LANES; at++) {
            Lanes active = ACTIVE(((const Lanes *)sums)[at]), *weight = (Lanes *)weights + at;
            ((Lanes *)steps)[at] += hidden * *weight * (AT_MOST_1(active) + WHERE(active < 1.0f, active));
            *weight += outer * AT_MOST_1(active) * active;
        }
    }

    KERNEL int plyhall_differences(const int *one, const int *other, int *found, int length) {
        int count = 0;
        for (int start = 0; start < length; start += 64) {
            unsigned long long differing = 0;
            int size = length - start < 64 ? length - start : 64, at = 0;
    #ifdef __SSE2__
            for (; at + 4 <= size; at += 4) {
                __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128((void *)(one + start + at)), _mm_loadu_si128((void *)(other + start + at)));
                differing |= (unsigned long long)(_mm_movemask_ps(_mm_castsi128_ps(same)) ^ 15) << at;
            }
    #endif
            for (; at < size; at++) differing |= (unsigned long long)(one[start + at] != other[start + at]) << at;
            for (; differing; differing &= differing - 1) found[count++] = start + plyhall_lowest(differing);
        }
        return count;
    }
    """
    int plyhall_differences(int *, int *, int *, int) noexcept
    void plyhall_gather(float *, float *, int *, float *, int, int) noexcept
    void plyhall_scatter(float *, float *, int *, float *, int, int) noexcept
    float plyhall_output(float *, float *, int) noexcept
    void plyhall_backward(float *, float *, float *, float, float, int) noexcept

cdef extern from "<math.h>":
    double tanh(double number) noexcept

cdef inline void gather(float[::1] sums, float[::1] weights, int[::1] rows, float[::1] shares, int count) noexcept:
    plyhall_gather(&sums[0], &weights[0], &rows[0], &shares[0], count, sums.shape[0])

cdef inline void scatter(float[::1] steps, float[::1] weights, int[::1] rows, float[::1] shares, int count) noexcept:
    plyhall_scatter(&steps[0], &weights[0], &rows[0], &shares[0], count, steps.shape[0])

cdef inline double output(float[::1] sums, float[::1] weights, int row) noexcept:
    return plyhall_output(&sums[0], &weights[row], sums.shape[0])

cdef inline void backward(float[::1] sums, float[::1] weights, int row, float[::1] steps, double hidden, double outer) noexcept:
    plyhall_backward(&sums[0], &weights[row], &steps[0], hidden, outer, sums.shape[0])

cdef inline int differences(int[::1] levels, int start, int[::1] held, int[::1] found) noexcept:
    return plyhall_differences(&levels[start], &held[0], &found[0], held.shape[0])
