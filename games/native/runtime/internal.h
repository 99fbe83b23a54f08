/* What the files of the runtime share, and translated code does not see. */
#pragma once

#include <string.h>

#include "inline.h"

#define REQUIRE(test) ((test) ? (void)0 : py_wrong_kind())
#define IS_TEXT(value) (IS_SHORT(value) || KIND(value) == K_TEXT)
#define IS_TUPLE(value) (IS_PACKED(value) || KIND(value) == K_TUPLE)
#define IS_SET(value) (KIND(value) == K_SET || KIND(value) == K_FROZENSET)
#define IS_KEYS(value) (KIND(value) == K_VIEW && AS(DictView, value)->part == KEYS)
#define IS_WHOLE(value) (IS_INT(value) || IS_BOOL(value) || KIND(value) == K_WIDE)
#define IS_NUMBER(value) (IS_WHOLE(value) || KIND(value) == K_FLOAT)
#define CLASS(value) (&py_machine.program->classes[CLASS_ID(value)])

#define FOR_EACH(item, iterable)                           \
    for (V item, source_ = py_iterable(iterable), at_ = 0; \
         (item = at_ < LENGTH(source_) ? ITEMS(source_)[at_++] : py_more(source_)) != ABSENT;)

typedef struct {
    const V *at;
    int64_t count;
} Items;

typedef struct {
    const uint8_t *at;
    int64_t count;
} Bytes;

/* The items of a sequence. Those of a packed tuple are put in `room`, which has space for three. */
INLINE Items items_of(V sequence, V *room) {
    if (IS_HEAP(sequence)) return (Items){ITEMS(sequence), LENGTH(sequence)};
    for (int index = 0; index < 3; index++) room[index] = PACKED_ITEM(sequence, index);
    return (Items){room, WORD_LENGTH(sequence)};
}

/* Those of a short text lie in the variable itself, which must outlive them. */
INLINE Bytes bytes_of(const V *text) {
    if (IS_SHORT(*text)) return (Bytes){(const uint8_t *)text + 1, WORD_LENGTH(*text)};
    REQUIRE(KIND(*text) == K_TEXT);
    return (Bytes){AS(LongText, *text)->bytes, LENGTH(*text)};
}

/* The special method that a value's class defines, or ABSENT. */
INLINE V method_of(V value, int method) { return CLASS_ID(value) ? CLASS(value)->methods[method] : ABSENT; }

#define HAS_METHOD(value, method) (method_of(value, method) != ABSENT)

/* What a member of an IntEnum or a StrEnum stands for. Any other value stands for itself. */
INLINE V unwrapped(V value) { return CLASS_ID(value) && CLASS(value)->is_its_value ? FIELDS(value)[0] : value; }

INLINE V call_method(V method, V self, V other) { return py_call(method, other == ABSENT ? 1 : 2, (V[]){self, other}); }

/* The index that `index` means in a sequence of this length. */
INLINE int64_t checked_index(V index, int64_t length) {
    int64_t at = NUMBER(py_as_int(index));
    if (at < -length || at >= length) py_raise(INDEX_ERROR);
    return at < 0 ? at + length : at;
}

INLINE uint64_t fold(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* machine.c */
typedef V (*Entry)(V, V);
V py_run(Entry entry, V one, V other, char *floor);
V py_ask(V method, V self, V other);

/* memo.c */
void py_add_to_memo(V dict, V key, V value);
void py_forget_if_full(void);

/* numbers.c */
V py_whole(__int128 number);
__int128 py_whole_of(V whole);
double py_double_of(V number);
V py_complex(double real, double imag);
Complex py_complex_of(V number);

/* hashing.c */
#define CACHED_BITS 12

extern SetEntry py_hashes[1 << CACHED_BITS]; /* of short texts and packed tuples */

int64_t py_hash_slow(V value);

INLINE SetEntry *cached_hash(V word) { return &py_hashes[(uint64_t)word * GOLDEN >> (64 - CACHED_BITS)]; }

INLINE int64_t py_hash(V value) {
    if (IS_INT(value) && (uint64_t)value < (uint64_t)1 << 62) return NUMBER(value);
    return cached_hash(value)->key == value ? cached_hash(value)->hash : py_hash_slow(value);
}

/* sequences.c */
V py_concatenate(V a, V b);
V py_repeat(V sequence, V times);
int64_t py_find_item(Items items, V item, int64_t from);

/* sets.c */
V py_new_set(int kind, int64_t slots);
int py_set_remove(V set, V item);
V py_set_pop(V set);
void py_set_clear(V set);
V py_set_copy(int kind, V set);
V py_set_operator(int method, V a, V b);

/* dicts.c */
void py_dict_store(V dict, V key, V value);
void py_dict_clear(V dict);
V py_dict_copy(V dict);
V py_change_counter(int method, V counter, V other);
V py_dict_operator(int method, V a, V b);

/* texts.c */
Text py_text_from(const uint8_t *bytes, int64_t count);
uint8_t *py_text_room(int64_t count);
uint32_t py_code_point(uint8_t byte);
int64_t py_find_text(Bytes text, Bytes part, int64_t from);
Int py_count_text(V text, V part);
