from libc.string cimport memcpy

ctypedef unsigned long long u64

cdef extern from *:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    #if defined(_M_ARM64)
    #define plyhall_popcount(x) ((int)_CountOneBits64(x))
    #define plyhall_prefetch(x) __prefetch(&(x))
    #else
    #define plyhall_popcount(x) ((int)__popcnt64(x))
    #define plyhall_prefetch(x) _mm_prefetch((const char *)&(x), _MM_HINT_T0)
    #endif
    static __inline int plyhall_lowest(unsigned __int64 x) { unsigned long i; _BitScanForward64(&i, x); return (int)i; }
    static __inline int plyhall_highest(unsigned __int64 x) { unsigned long i; _BitScanReverse64(&i, x); return (int)i; }
    #else
    #define plyhall_popcount(x) __builtin_popcountll(x)
    #define plyhall_prefetch(x) __builtin_prefetch(&(x))
    #define plyhall_lowest(x) __builtin_ctzll(x)
    #define plyhall_highest(x) (63 - __builtin_clzll(x))
    #endif
    #define plyhall_load(x) (*(volatile unsigned long long *)&(x))
    """
    int popcount "plyhall_popcount"(u64 word) noexcept
    int lowest "plyhall_lowest"(u64 word) noexcept
    int highest "plyhall_highest"(u64 word) noexcept
    void prefetch "plyhall_prefetch"(u64 word) noexcept
    u64 load "plyhall_load"(u64 word) noexcept

cdef extern from "<math.h>":
    double square_root "sqrt"(double number) noexcept
    double logarithm "log"(double number) noexcept
    int whole_part "(int)"(double number) noexcept

cdef inline u64 bit(int index) noexcept:
    return 1ULL << index

cdef inline u64 wrap(u64 word) noexcept:
    return word

cdef inline u64 mix(u64 word) noexcept:
    word = (word ^ (word >> 32)) * 0x9E3779B97F4A7C15ULL
    word = (word ^ (word >> 29)) * 0xBB67AE8584CAA73BULL
    return word ^ (word >> 32)

cdef inline u64 pattern(double number) noexcept:
    cdef u64 word
    memcpy(&word, &number, 8)
    return word
