/* Ranges, and iterators over each kind of container. */

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "internal.h"

/* The slots of an iterator. Only the first is a value. A STAMP is what its source must keep for the loop to go on. */
enum { SOURCE, PLACE, SIZE, STEP, STAMP, PART, ITERATOR_SLOTS };

Any py_builtin_range(V start, Optional stop, Optional step) {
    int64_t from = stop == ABSENT ? 0 : NUMBER(py_as_int(start)), to = NUMBER(py_as_int(stop == ABSENT ? start : stop));
    int64_t by = step == ABSENT ? 1 : NUMBER(py_as_int(step));
    if (by == 0) py_raise(VALUE_ERROR);
    int64_t span = by > 0 ? to - from : from - to, stride = by > 0 ? by : -by;
    Range *range = py_allocate(sizeof(Range));
    *range = (Range){NEW_HEAD(K_RANGE, 0, 0), from, by, span <= 0 ? 0 : stride == 1 ? span : (span - 1) / stride + 1};
    return VALUE(range);
}

static V new_iterator(V (*next)(Iterator *), V source, int64_t place, int64_t size, int64_t step) {
    V iterator = py_new_iterator(next, ITERATOR_SLOTS);
    V *slots = AS(Iterator, iterator)->slots;
    slots[SOURCE] = source, slots[PLACE] = place, slots[SIZE] = size, slots[STEP] = step, slots[STAMP] = 0;
    return iterator;
}

static V never(Iterator *iterator) { return (void)iterator, ABSENT; }

static V finish(Iterator *iterator) { return iterator->next = never, ABSENT; }

static V next_item(Iterator *iterator) {
    V *slots = iterator->slots;
    if ((uint64_t)slots[PLACE] >= (uint64_t)LENGTH(slots[SOURCE])) return finish(iterator);
    V item = ITEMS(slots[SOURCE])[slots[PLACE]];
    slots[PLACE] += slots[STEP];
    return item;
}

static V next_number(Iterator *iterator) {
    V *slots = iterator->slots;
    if (slots[SIZE]-- <= 0) return ABSENT;
    slots[PLACE] += slots[STEP];
    return INT(slots[PLACE] - slots[STEP]);
}

static void require_unchanged(Iterator *iterator, int64_t stamp) {
    if (LENGTH(iterator->slots[SOURCE]) != iterator->slots[SIZE] || stamp != iterator->slots[STAMP])
        py_hand_back("a set, a dict or a deque changes during a loop");
}

static V next_in_deque(Iterator *iterator) {
    require_unchanged(iterator, AS(Sequence, iterator->slots[SOURCE])->changes);
    return next_item(iterator);
}

static V over_sequence(V sequence, int step) {
    V iterator = new_iterator(KIND(sequence) == K_DEQUE ? next_in_deque : next_item, sequence,
                              step > 0 ? 0 : LENGTH(sequence) - 1, LENGTH(sequence), step);
    AS(Iterator, iterator)->slots[STAMP] = AS(Sequence, sequence)->changes;
    return iterator;
}

static V next_member(Iterator *iterator) {
    V *slots = iterator->slots;
    HashSet *set = AS(HashSet, slots[SOURCE]);
    require_unchanged(iterator, 0);
    for (int64_t slot = slots[PLACE]; slot <= set->mask; slot++)
        if (set->table[slot].hash != -1) return slots[PLACE] = slot + 1, set->table[slot].key;
    return finish(iterator);
}

/* Where the next entry would go. That is never the same again once a key has been added. */
static int64_t stamp_of(HashMap *map) { return (intptr_t)(map->entries + map->filled); }

static V next_entry(Iterator *iterator) {
    V *slots = iterator->slots;
    HashMap *map = AS(HashMap, slots[SOURCE]);
    require_unchanged(iterator, stamp_of(map));
    while ((uint64_t)slots[PLACE] < map->filled) {
        DictEntry *entry = &map->entries[slots[PLACE]];
        slots[PLACE] += slots[STEP];
        if (entry->key == DELETED) continue;
        int part = slots[PART];
        return part == KEYS     ? entry->key
               : part == VALUES ? entry->value
                                : py_tuple_of(2, (V[]){entry->key, entry->value});
    }
    return finish(iterator);
}

/* Or over a view of one. */
static V over_dict(V value, int step) {
    V dict = KIND(value) == K_VIEW ? AS(DictView, value)->dict : value;
    HashMap *map = AS(HashMap, dict);
    V iterator = new_iterator(next_entry, dict, step > 0 ? 0 : (int64_t)map->filled - 1, LENGTH(dict), step);
    V *slots = AS(Iterator, iterator)->slots;
    slots[STAMP] = stamp_of(map), slots[PART] = dict == value ? KEYS : AS(DictView, value)->part;
    return iterator;
}

/* The keys of a set or a dict that cannot change. A loop over them has fewer branches than one over its table. */
static V listed_keys(V table) {
    V keys = py_new_sequence(K_TUPLE, LENGTH(table), LENGTH(table) + 1), *next = ITEMS(keys);
    if (KIND(table) == K_DICT) {
        for (DictEntry *entry = AS(HashMap, table)->entries, *end = entry + AS(HashMap, table)->filled; entry < end;
             entry++)
            *next = entry->key, next += entry->key != DELETED;
    } else {
        for (SetEntry *entry = AS(HashSet, table)->table, *last = entry + AS(HashSet, table)->mask; entry <= last;
             entry++)
            *next = entry->key, next += entry->hash != -1;
    }
    return keys;
}

NOINLINE static V iterable_of_any_kind(V value) {
    if (IS_TEXT(value)) {
        Bytes bytes = bytes_of(&value);
        V sequence = py_new_sequence(K_TUPLE, bytes.count, bytes.count), *restrict items = ITEMS(sequence);
        for (int64_t index = 0; index < bytes.count; index++) items[index] = CHARACTER(bytes.at[index]);
        return sequence;
    }
    if (IS_SET(value) || KIND(value) == K_DICT) {
        int is_fixed =
            KIND(value) == K_FROZENSET || (char *)value < py_machine.floor || (char *)value > py_machine.limit;
        if (is_fixed && LENGTH(value) <= 128) return listed_keys(value);
    }
    switch (KIND(value)) {
    case K_ITERATOR: return py_will_change(value), value;
    case K_SET:
    case K_FROZENSET: return new_iterator(next_member, value, 0, LENGTH(value), 0);
    case K_FUNCTION: return py_iterable(py_bound(AS(Function, value)->members));
    case K_DEQUE: return over_sequence(value, 1);
    case K_DICT:
    case K_VIEW: return over_dict(value, 1);
    case K_RANGE: {
        Range *range = AS(Range, value);
        return new_iterator(next_number, PY_NONE, range->start, range->count, range->step);
    }
    }
    REQUIRE(method_of(value, M_ITER) != ABSENT);
    V iterator = call_method(method_of(value, M_ITER), value, ABSENT);
    REQUIRE(KIND(iterator) == K_ITERATOR);
    return py_iterable_slow(iterator);
}

/* A sequence in memory, or an iterator. */
V py_iterable_slow(V value) {
    if (!IS_PACKED(value) && !IS_SHORT(value)) return iterable_of_any_kind(value);
    V sequence = py_new_sequence(K_TUPLE, WORD_LENGTH(value), IS_SHORT(value) ? 7 : 3), *items = ITEMS(sequence);
    if (IS_SHORT(value))
        for (int index = 0; index < 7; index++) items[index] = CHARACTER(value >> 8 >> 8 * index & 0xFF);
    else
        items_of(value, items);
    return sequence;
}

Any py_builtin_iter(V iterable) {
    iterable = py_iterable(iterable);
    return KIND(iterable) == K_ITERATOR ? iterable : over_sequence(iterable, 1);
}

/* With no `otherwise` it gives ABSENT at the end, and the caller raises the error. */
V py_next(V iterator, V otherwise) {
    REQUIRE(KIND(iterator) == K_ITERATOR);
    py_will_change(iterator);
    V item = py_advance(iterator);
    return item == ABSENT ? otherwise : item;
}

Any py_builtin_reversed(V sequence) {
    if (KIND(sequence) == K_FUNCTION) sequence = py_bound(AS(Function, sequence)->members);
    if (KIND(sequence) == K_RANGE) {
        Range *range = AS(Range, sequence);
        return new_iterator(next_number, PY_NONE, range->start + (range->count - 1) * range->step, range->count,
                            -range->step);
    }
    if (KIND(sequence) == K_DICT || KIND(sequence) == K_VIEW) return over_dict(sequence, -1);
    if (IS_PACKED(sequence) || IS_TEXT(sequence)) sequence = py_iterable_slow(sequence);
    REQUIRE(IS_SEQUENCE(sequence));
    return over_sequence(sequence, -1);
}

/* A sequence in memory with the items of `iterable`, of which there must be `count`. */
V py_exactly(V iterable, int count, int is_call) {
    V items = py_new_sequence(K_LIST, 0, count);
    FOR_EACH(item, iterable) {
        py_append(items, item);
        if (LENGTH(items) > count) break;
    }
    REQUIRE(LENGTH(items) == count || !is_call);
    if (LENGTH(items) != count) py_raise(VALUE_ERROR);
    return items;
}

/* A bit for each of the 64 items from `start` on that may equal `wanted`. Only the low half of each is looked at. */
uint64_t py_candidates(V sequence, int64_t start, V wanted) {
    const V *items = ITEMS(sequence) + start;
    int count = LENGTH(sequence) - start < 64 ? LENGTH(sequence) - start : 64, at = 0;
    uint64_t found = 0;
    if (wanted & 1) return UINT64_MAX >> (64 - count);
#ifdef __SSE2__
    for (; at + 4 <= count; at += 4) {
        const float *four = (const float *)(items + at);
        __m128i lows = _mm_castps_si128(_mm_shuffle_ps(_mm_loadu_ps(four), _mm_loadu_ps(four + 4), 0x88));
        __m128i hits = _mm_or_si128(_mm_cmpeq_epi32(lows, _mm_set1_epi32((int32_t)wanted)), _mm_slli_epi32(lows, 31));
        found |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(hits)) << at;
    }
#endif
    for (; at < count; at++) found |= (uint64_t)(items[at] == wanted || items[at] & 1) << at;
    return found;
}
