/* Ranges, and iterators over each kind of container. */

#include "internal.h"

enum { SOURCE, PLACE, SIZE, STEP, ITERATOR_SLOTS }; /* the slots of an iterator; only the first is a value */

Any py_builtin_range(V start, Optional stop, Optional step) {
    int64_t from = stop == ABSENT ? 0 : NUMBER(py_as_int(start)), to = NUMBER(py_as_int(stop == ABSENT ? start : stop));
    int64_t by = step == ABSENT ? 1 : NUMBER(py_as_int(step));
    if (by == 0) py_raise(VALUE_ERROR);
    int64_t span = by > 0 ? to - from : from - to, stride = by > 0 ? by : -by;
    Range *range = py_allocate(sizeof(Range));
    *range = (Range){{K_RANGE, 0, 0}, from, by, span <= 0 ? 0 : stride == 1 ? span : (span - 1) / stride + 1};
    return VALUE(range);
}

static V new_iterator(V (*next)(Iterator *), V source, int64_t place, int64_t size, int64_t step) {
    V iterator = py_new_iterator(next, ITERATOR_SLOTS);
    V *slots = AS(Iterator, iterator)->slots;
    slots[SOURCE] = source, slots[PLACE] = place, slots[SIZE] = size, slots[STEP] = step;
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

static void require_same_size(Iterator *iterator) {
    if (LENGTH(iterator->slots[SOURCE]) != iterator->slots[SIZE]) py_hand_back("a set or a dict changes during a loop");
}

static V next_member(Iterator *iterator) {
    V *slots = iterator->slots;
    HashSet *set = AS(HashSet, slots[SOURCE]);
    require_same_size(iterator);
    for (int64_t slot = slots[PLACE]; slot <= set->mask; slot++)
        if (set->table[slot].hash != -1) return slots[PLACE] = slot + 1, set->table[slot].key;
    return finish(iterator);
}

/* Its STEP holds the part of each entry to give, and above that how many entries there were. */
static V next_entry(Iterator *iterator) {
    V *slots = iterator->slots;
    HashMap *map = AS(HashMap, slots[SOURCE]);
    require_same_size(iterator);
    REQUIRE(slots[STEP] >> 2 == map->filled);
    while (slots[PLACE] < map->filled) {
        DictEntry *entry = &map->entries[slots[PLACE]++];
        if (entry->key == DELETED) continue;
        int part = slots[STEP] & 3;
        return part == KEYS     ? entry->key
               : part == VALUES ? entry->value
                                : py_tuple_of(2, (V[]){entry->key, entry->value});
    }
    return finish(iterator);
}

static V over_dict(V dict, int part) {
    return new_iterator(next_entry, dict, 0, LENGTH(dict), (int64_t)AS(HashMap, dict)->filled << 2 | part);
}

/* A sequence in memory, or an iterator. */
V py_iterable_slow(V value) {
    if (IS_PACKED(value)) {
        V room[3], sequence = py_sequence_of(K_TUPLE, 3, items_of(value, room).at);
        HEAD(sequence)->length = WORD_LENGTH(value);
        return sequence;
    }
    if (IS_TEXT(value)) {
        Bytes bytes = bytes_of(&value);
        V sequence = py_new_sequence(K_TUPLE, bytes.count, bytes.count), *restrict items = ITEMS(sequence);
        for (int64_t index = 0; index < bytes.count; index++) items[index] = CHARACTER(bytes.at[index]);
        return sequence;
    }
    switch (KIND(value)) {
    case K_ITERATOR: return py_will_change(value), value;
    case K_SET:
    case K_FROZENSET: return new_iterator(next_member, value, 0, LENGTH(value), 0);
    case K_FUNCTION: return py_iterable(py_bound(AS(Function, value)->members));
    case K_DICT: return over_dict(value, KEYS);
    case K_VIEW: return over_dict(AS(DictView, value)->dict, AS(DictView, value)->part);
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

Any py_builtin_iter(V iterable) {
    iterable = py_iterable(iterable);
    return KIND(iterable) == K_ITERATOR ? iterable : new_iterator(next_item, iterable, 0, 0, 1);
}

Any py_builtin_next(V iterator, Optional otherwise) {
    REQUIRE(KIND(iterator) == K_ITERATOR);
    py_will_change(iterator);
    V item = py_advance(iterator);
    if (item == ABSENT && otherwise == ABSENT) py_raise(STOP_ITERATION);
    return item == ABSENT ? otherwise : item;
}

Any py_builtin_reversed(V sequence) {
    if (KIND(sequence) == K_RANGE) {
        Range *range = AS(Range, sequence);
        return new_iterator(next_number, PY_NONE, range->start + (range->count - 1) * range->step, range->count,
                            -range->step);
    }
    REQUIRE(IS_SEQUENCE(sequence) || IS_PACKED(sequence) || IS_TEXT(sequence) || KIND(sequence) == K_DICT ||
            KIND(sequence) == K_VIEW);
    if (!IS_SEQUENCE(sequence)) sequence = py_builtin_list(sequence);
    return new_iterator(next_item, sequence, LENGTH(sequence) - 1, 0, -1);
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
