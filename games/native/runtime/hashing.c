/* Two hashes. Sets need the very numbers that Python's hash() gives, since those decide the order of their items.
 * Dicts keep the order of insertion, so they can use a quicker one, the digest.
 */

#include <math.h>

#include "internal.h"

#define MODULUS (((uint64_t)1 << 61) - 1) /* Python hashes a number by its remainder on division by this prime */

/* A tuple's hash is made with the primes and the rotation of xxHash. */
#define PRIME_1 11400714785074694791u
#define PRIME_2 14029467366897019727u
#define PRIME_5 2870177450012600261u

static int64_t never_minus_one(int64_t hash) { return hash == -1 ? -2 : hash; }

static int64_t of_whole(__int128 number) {
    int64_t remainder = (number < 0 ? -number : number) % MODULUS;
    return never_minus_one(number < 0 ? -remainder : remainder);
}

/* A float is a whole number times a power of 2, and 2 to the power 61 leaves the remainder 1. */
INLINE int64_t of_float(double number) {
    if (fabs(number) < 1e15 && number == (int64_t)number) return never_minus_one((int64_t)number);
    REQUIRE(!isinf(number));
    int exponent;
    int64_t whole = (int64_t)ldexp(frexp(number, &exponent), 53);
    return of_whole((__int128)whole * ((__int128)1 << ((exponent - 53) % 61 + 61) % 61));
}

static int64_t of_text(V text) {
    Bytes bytes = bytes_of(&text);
    uint32_t widest = 0;
    for (int64_t index = 0; index < bytes.count; index++) widest |= py_code_point(bytes.at[index]);
    int width = widest < 0x100 ? 1 : widest < 0x10000 ? 2 : 4; /* as Python holds it */
    uint8_t *spelled = py_text_room(bytes.count * width);
    for (int64_t index = 0; index < bytes.count; index++) {
        uint32_t code = py_code_point(bytes.at[index]);
        memcpy(spelled + index * width, &code, width);
    }
    return bytes.count ? never_minus_one(py_machine.hash_bytes(spelled, bytes.count * width)) : 0;
}

static int64_t of_bytes(V bytes) {
    uint8_t *spelled = py_text_room(LENGTH(bytes));
    for (int64_t index = 0; index < LENGTH(bytes); index++) spelled[index] = NUMBER(ITEMS(bytes)[index]);
    return LENGTH(bytes) ? never_minus_one(py_machine.hash_bytes(spelled, LENGTH(bytes))) : 0;
}

/* Of the items whose bit is set in `wanted`, or of all if it has all bits set. */
INLINE int64_t of_items(Items items, uint64_t wanted) {
    uint64_t hash = PRIME_5, count = 0;
    py_enter();
    for (int64_t index = 0; index < items.count; index++) {
        if (!(wanted >> index % 64 & 1)) continue;
        hash += (uint64_t)py_hash(py_bound(items.at[index])) * PRIME_2;
        hash = (hash << 31 | hash >> 33) * PRIME_1;
        count++;
    }
    hash += count ^ PRIME_5 ^ 3527539u;
    return hash == UINT64_MAX ? 1546275796 : (int64_t)hash;
}

static int64_t of_frozenset(HashSet *set) {
    uint64_t hash = ((uint64_t)set->head.length + 1) * 1927868237u;
    for (SetEntry *entry = set->table; entry <= set->table + set->mask; entry++)
        if (entry->key != ABSENT && entry->key != DELETED)
            hash ^= (entry->hash ^ 89869747u ^ (uint64_t)entry->hash << 16) * 3644798167u;
    hash = (hash ^ hash >> 11 ^ hash >> 25) * 69069u + 907133923u;
    return hash == UINT64_MAX ? 590923713 : (int64_t)hash;
}

NOINLINE static int64_t afresh(V value) {
    V room[3];
    if (method_of(value, M_HASH) != ABSENT) {
        __int128 given = py_whole_of(py_ask(method_of(value, M_HASH), value, ABSENT));
        return given == (int64_t)given ? never_minus_one(given) : of_whole(given);
    }
    value = unwrapped(value);
    if (value == PY_NONE) return py_machine.none_hash;
    if (IS_WHOLE(value)) return of_whole(py_whole_of(value));
    if (IS_TEXT(value)) return of_text(value);
    if (IS_TUPLE(value)) return of_items(items_of(value, room), UINT64_MAX);
    if (KIND(value) == K_FLOAT) return of_float(py_double_of(value));
    if (KIND(value) == K_COMPLEX)
        return never_minus_one(of_float(AS(Complex, value)->real) +
                               1000003u * (uint64_t)of_float(AS(Complex, value)->imag));
    if (KIND(value) == K_BYTES) return of_bytes(value);
    if (KIND(value) == K_FROZENSET) return of_frozenset(AS(HashSet, value));
    REQUIRE(KIND(value) == K_OBJECT && CLASS(value)->is_hashable);
    if (CLASS(value)->by_fields) return of_items((Items){FIELDS(value), LENGTH(value)}, CLASS(value)->compared);
    if (!AS(Object, value)->identity) py_hand_back("the order of a set would depend on an object's address");
    return AS(Object, value)->identity;
}

SetEntry py_hashes[1 << CACHED_BITS];

int64_t py_hash_slow(V value) {
    if (IS_INT(value) && value < 0 && value > -((V)1 << 62)) return never_minus_one(NUMBER(value));
    int64_t hash = afresh(value);
    if ((value & 3) == 2) *cached_hash(value) = (SetEntry){value, hash};
    return hash;
}

Any py_builtin_hash(V value) { return py_whole(py_hash(value)); }

NOINLINE static uint64_t digest_of_any_kind(V value) {
    if (method_of(value, M_HASH) != ABSENT) return py_hash(value) | 1;
    value = unwrapped(value);
    if (!IS_HEAP(value)) return IS_BOOL(value) ? value & ~3 : value;
    if (KIND(value) == K_COMPLEX && AS(Complex, value)->imag == 0) value = py_real_part(value);
    if (KIND(value) == K_FLOAT) {
        double number = py_double_of(value);
        if (number >= -0x1p61 && number < 0x1p61 && number == floor(number)) return INT((int64_t)number);
    }
    if (KIND(value) == K_TEXT) return py_fingerprint(value) | 1;
    int is_object = KIND(value) == K_OBJECT;
    if (KIND(value) != K_TUPLE && !(is_object && CLASS(value)->by_fields && CLASS(value)->is_hashable))
        return py_hash(value) | 1;

    const V *items = is_object ? FIELDS(value) : ITEMS(value);
    uint64_t digest = LENGTH(value);
    V words[3];
    int is_packed = !is_object && LENGTH(value) <= 3;
    py_enter();
    for (int64_t index = 0; index < LENGTH(value); index++) {
        if (is_object && !(CLASS(value)->compared >> index & 1)) continue;
        V word = items[index] & 1 ? (V)py_digest_slow(items[index]) : items[index];
        digest = fold(digest ^ word, GOLDEN) + index;
        if (is_packed) words[index] = word, is_packed = FITS_PACKED(word);
    }
    return is_packed ? (uint64_t)py_tuple_of(LENGTH(value), words) : digest | 1;
}

/* Equal values have equal digests. That of a word without its lowest bit set is the word, so no others have that form.
 */
uint64_t py_digest_slow(V value) {
    if (!(value & 1)) return value;
    if (KIND(value) == K_TUPLE && LENGTH(value) == 2 && !HAS_METHOD(value, M_HASH)) /* as a named square is */
        if (FITS_PACKED(ITEMS(value)[0]) && FITS_PACKED(ITEMS(value)[1])) return py_tuple_of(2, ITEMS(value));
    return digest_of_any_kind(value);
}
