/* Tuples, lists and deques; and indexing and the methods that several kinds of container share. */

#include "internal.h"

#define LONGEST (1 << 24)

static V new_with(int kind, const V *items, int64_t count) {
    py_spend(count >> 3);
    V sequence = py_new_sequence(kind, count, count);
    memcpy(ITEMS(sequence), items, count * sizeof(V));
    return sequence;
}

/* A tuple that takes over the items of a list, which nothing else may use. */
Tuple py_freeze(V list) {
    if (LENGTH(list) <= 3) return py_tuple_of(LENGTH(list), ITEMS(list));
    HEAD(list)->kind = K_TUPLE;
    return list;
}

static V finished(int kind, V list) {
    if (kind == K_TUPLE || kind == K_WORD) return py_freeze(list);
    return HEAD(list)->kind = kind, list;
}

static int can_be_cut(V value) { return IS_TUPLE(value) || KIND(value) == K_LIST || IS_BYTES(value); }

static Sequence *to_change(V list) {
    REQUIRE(KIND(list) == K_LIST || KIND(list) == K_DEQUE);
    py_will_change(list);
    AS(Sequence, list)->changes++;
    return AS(Sequence, list);
}

void py_reserve(V list, int64_t more) {
    Sequence *sequence = AS(Sequence, list);
    if (LENGTH(list) + more <= sequence->capacity) return;
    int64_t capacity = 2 * (LENGTH(list) + more) + 16;
    sequence->items = memcpy(py_allocate(capacity * sizeof(V)), sequence->items, LENGTH(list) * sizeof(V));
    sequence->capacity = capacity;
}

None py_method_extend(V self, V iterable) {
    Sequence *sequence = to_change(self);
    if (IS_SEQUENCE(iterable)) {
        int64_t count = LENGTH(iterable);
        if (count == 1) return py_append(self, ITEMS(iterable)[0]), PY_NONE;
        py_reserve(self, count);
        memcpy(sequence->items + LENGTH(self), ITEMS(iterable), count * sizeof(V));
        sequence->head.length += count;
    } else {
        FOR_EACH(item, iterable) py_append(self, item);
    }
    return PY_NONE;
}

List py_builtin_list(Optional iterable) {
    if (IS_SEQUENCE(iterable)) return new_with(K_LIST, ITEMS(iterable), LENGTH(iterable));
    if (IS_TEXT(iterable) || IS_PACKED(iterable)) {
        V items = py_iterable_slow(iterable);
        return HEAD(items)->kind = K_LIST, items;
    }
    V list = py_new_sequence(K_LIST, 0, 16);
    if (iterable != ABSENT) py_method_extend(list, iterable);
    return list;
}

Tuple py_builtin_tuple(Optional iterable) {
    return IS_TUPLE(iterable) && !CLASS_ID(iterable) ? iterable : py_freeze(py_builtin_list(iterable));
}

Int py_byte(V number) {
    REQUIRE(IS_INT(number) && number >= 0 && number <= INT(255));
    return number;
}

static V new_bytes(int kind, V source) {
    REQUIRE(!IS_TEXT(source) && !CLASS_ID(source) && !(IS_INT(source) && source < 0));
    V list = IS_INT(source) ? py_repeat(py_sequence_of(K_LIST, 1, (V[]){0}), source) : py_builtin_list(source);
    for (int64_t index = 0; index < LENGTH(list); index++) py_byte(ITEMS(list)[index]);
    return finished(kind, list);
}

Any py_builtin_bytes(Optional source) { return new_bytes(K_BYTES, source); }
Any py_builtin_bytearray(Optional source) { return new_bytes(K_BYTEARRAY, source); }

Any py_builtin_deque(Optional iterable) {
    V deque = py_builtin_list(iterable);
    return HEAD(deque)->kind = K_DEQUE, deque;
}

V py_concatenate(V a, V b) {
    REQUIRE((IS_TUPLE(a) && IS_TUPLE(b)) || (KIND(a) == K_LIST && KIND(b) == K_LIST) || (IS_BYTES(a) && IS_BYTES(b)));
    V one_room[3], other_room[3];
    Items one = items_of(a, one_room), other = items_of(b, other_room);
    V list = py_new_sequence(K_LIST, one.count + other.count, one.count + other.count);
    memcpy(ITEMS(list), one.at, one.count * sizeof(V));
    memcpy(ITEMS(list) + one.count, other.at, other.count * sizeof(V));
    return finished(KIND(a), list);
}

V py_repeat(V sequence, V times) {
    int64_t count = py_as_int(times) < 0 ? 0 : NUMBER(py_as_int(times));
    if (count > LONGEST) py_overflow();
    py_spend(count);
    if (IS_TEXT(sequence)) {
        Bytes bytes = bytes_of(&sequence);
        uint8_t *room = py_text_room(bytes.count * count);
        for (int64_t copy = 0; copy < count; copy++) memcpy(room + copy * bytes.count, bytes.at, bytes.count);
        return py_text_from(room, bytes.count * count);
    }
    REQUIRE(can_be_cut(sequence));
    V room[3];
    Items items = items_of(sequence, room);
    V list = py_new_sequence(K_LIST, items.count * count, items.count * count), *next = ITEMS(list);
    for (int64_t index = 0; index < items.count; index++) /* which is most often only one */
        for (int64_t copy = 0; copy < count; copy++) next[copy * items.count + index] = items.at[index];
    return finished(KIND(sequence), list);
}

/* Indexing */

Int py_length_slow(V sized) {
    if (KIND(sized) == K_FUNCTION) return py_builtin_len(py_bound(AS(Function, sized)->members));
    if (KIND(sized) == K_VIEW) return INT(LENGTH(AS(DictView, sized)->dict));
    if (KIND(sized) == K_RANGE) return py_as_int(py_whole(AS(Range, sized)->count));
    REQUIRE(method_of(sized, M_LEN) != ABSENT);
    Int length = py_as_int(call_method(method_of(sized, M_LEN), sized, ABSENT));
    REQUIRE(length >= 0);
    return length;
}

/* It is held as an object's fields are. */
Any py_builtin_slice(V start, Optional stop, Optional step) {
    V slice = py_new_object(0, 3), *parts = FIELDS(slice);
    parts[0] = stop == ABSENT ? PY_NONE : start, parts[1] = stop == ABSENT ? start : stop;
    parts[2] = step == ABSENT ? PY_NONE : step;
    return HEAD(slice)->kind = K_SLICE, slice;
}

Any py_item_slow(V container, V index) {
    if (KIND(index) == K_SLICE) return py_slice_by(container, FIELDS(index)[0], FIELDS(index)[1], FIELDS(index)[2]);
    if (KIND(container) == K_DICT) return py_dict_item(container, index);
    if (IS_TEXT(container)) {
        Bytes bytes = bytes_of(&container);
        return CHARACTER(bytes.at[checked_index(index, bytes.count)]);
    }
    if (IS_SEQUENCE(container) || IS_PACKED(container)) {
        V room[3];
        Items items = items_of(container, room);
        return items.at[checked_index(index, items.count)];
    }
    if (KIND(container) == K_RANGE) {
        Range *range = AS(Range, container);
        return INT(range->start + checked_index(index, range->count) * range->step);
    }
    REQUIRE(method_of(container, M_GETITEM) != ABSENT);
    return call_method(method_of(container, M_GETITEM), container, index);
}

void py_set_item_slow(V container, V index, V item) {
    if (KIND(index) == K_SLICE)
        return py_set_slice(container, FIELDS(index)[0], FIELDS(index)[1], FIELDS(index)[2], item);
    if (KIND(container) == K_DICT) return py_dict_put(container, index, item);
    if (method_of(container, M_SETITEM) != ABSENT) {
        py_call(method_of(container, M_SETITEM), 3, (V[]){container, index, item});
        return;
    }
    if (KIND(container) == K_BYTEARRAY) {
        py_will_change(container), py_byte(item);
        ITEMS(container)[checked_index(index, LENGTH(container))] = item;
        return;
    }
    Sequence *sequence = to_change(container);
    sequence->items[checked_index(index, LENGTH(container))] = item;
}

/* Replace `count` items from `at` on. */
static void splice(V list, int64_t at, int64_t count, Items new) {
    Sequence *sequence = to_change(list);
    int64_t after = LENGTH(list) - at - count;
    py_spend(after >> 3);
    py_reserve(list, new.count - count);
    memmove(sequence->items + at + new.count, sequence->items + at + count, after * sizeof(V));
    for (int64_t index = 0; index < new.count; index++) sequence->items[at + index] = new.at[index];
    sequence->head.length += new.count - count;
}

static V take_out(V list, V index) {
    Sequence *sequence = to_change(list);
    int64_t at = checked_index(index, LENGTH(list));
    V item = sequence->items[at];
    if (at == LENGTH(list) - 1)
        sequence->head.length--;
    else if (at == 0)
        sequence->items++, sequence->capacity--, sequence->head.length--;
    else
        splice(list, at, 1, (Items){NULL, 0});
    return item;
}

void py_delete_item(V container, V index) {
    if (KIND(container) != K_DICT)
        take_out(container, index);
    else if (py_dict_remove(container, index) == ABSENT && AS(HashMap, container)->missing != INT(0))
        py_raise(KEY_ERROR);
}

/* The indices that a slice picks out of `length` items. */
INLINE Range indices(V start, V stop, V step, int64_t length) {
    int64_t by = step == PY_NONE ? 1 : NUMBER(py_as_int(step)), from, span;
    if (by == 0) py_raise(VALUE_ERROR);
    if (by > 0) {
        from = py_clamp_index(start, length, 0);
        span = py_clamp_index(stop, length, length) - from;
    } else { /* the same, counted from the other end */
        from = length - 1 - (start == PY_NONE ? 0 : py_clamp_index(~py_as_int(start) & ~3, length, 0));
        span = from - (length - 1 - (stop == PY_NONE ? length : py_clamp_index(~py_as_int(stop) & ~3, length, 0)));
    }
    int64_t stride = by > 0 ? by : -by;
    return (Range){.start = from, .step = by, .count = span <= 0 ? 0 : stride == 1 ? span : (span - 1) / stride + 1};
}

Any py_slice_by(V whole, V start, V stop, V step) {
    if (IS_TEXT(whole)) {
        Bytes bytes = bytes_of(&whole);
        Range picked = indices(start, stop, step, bytes.count);
        if (picked.step == 1) return py_text_from(bytes.at + picked.start, picked.count);
        uint8_t *room = py_text_room(picked.count);
        for (int64_t index = 0; index < picked.count; index++)
            room[index] = bytes.at[picked.start + index * picked.step];
        return py_text_from(room, picked.count);
    }
    if (KIND(whole) == K_RANGE) {
        Range *range = AS(Range, whole), picked = indices(start, stop, step, range->count);
        V stride = py_mul_ints(INT(range->step), INT(picked.step));
        V first = py_add_ints(INT(range->start), py_mul_ints(INT(range->step), INT(picked.start)));
        return py_builtin_range(first, py_add_ints(first, py_mul_ints(stride, INT(picked.count))), stride);
    }
    REQUIRE(can_be_cut(whole));
    V room[3];
    Items items = items_of(whole, room);
    Range picked = indices(start, stop, step, items.count);
    V list = py_new_sequence(K_LIST, picked.count, picked.count);
    for (int64_t index = 0; index < picked.count; index++)
        ITEMS(list)[index] = items.at[picked.start + index * picked.step];
    return finished(KIND(whole), list);
}

/* `items` is ABSENT to delete the slice. */
void py_set_slice(V list, V start, V stop, V step, V items) {
    REQUIRE(KIND(list) == K_LIST);
    int64_t length = LENGTH(list);
    Range picked = indices(start, stop, step, length);
    V new = py_builtin_list(items);
    REQUIRE(LENGTH(list) == length);
    if (picked.step == 1) return splice(list, picked.start, picked.count, (Items){ITEMS(new), LENGTH(new)});
    REQUIRE(items != ABSENT);
    if (LENGTH(new) != picked.count) py_raise(VALUE_ERROR);
    for (int64_t index = 0; index < picked.count; index++)
        to_change(list)->items[picked.start + index * picked.step] = ITEMS(new)[index];
}

/* Methods */

int64_t py_find_item(Items items, V item, int64_t from) {
    py_spend(items.count >> 2);
    for (int64_t index = from; index < items.count; index++)
        if (py_eq(items.at[index], item)) return index;
    return -1;
}

Int py_method_index(V self, V item, Optional start, Optional stop) {
    if (IS_BYTES(self)) py_byte(item);
    if (KIND(self) == K_RANGE && start == ABSENT) self = py_builtin_list(self);
    V room[3];
    int64_t at;
    if (IS_TEXT(self)) {
        at = NUMBER(py_method_find(self, item, start, stop));
    } else {
        REQUIRE((IS_SEQUENCE(self) || IS_PACKED(self)) && start != PY_NONE && stop != PY_NONE);
        Items items = items_of(self, room);
        int64_t from = start == ABSENT ? 0 : py_clamp_index(start, items.count, 0);
        if (stop != ABSENT) items.count = py_clamp_index(stop, items.count, 0);
        at = py_find_item(items, item, from);
    }
    if (at < 0) py_raise(VALUE_ERROR);
    return INT(at);
}

Int py_method_count(V self, V item) {
    if (IS_TEXT(self)) return py_count_text(self, item);
    if (IS_BYTES(self)) py_byte(item);
    REQUIRE(IS_SEQUENCE(self) || IS_PACKED(self));
    V room[3], tags = item;
    Items items = items_of(self, room);
    int64_t count = 0;
    py_spend(items.count >> 2);
    for (int64_t index = 0; index < items.count; index++) count += items.at[index] == item, tags |= items.at[index];
    if (!(tags & 1)) return INT(count);
    count = 0;
    for (int64_t index = 0; index < items.count; index++) count += py_eq(items.at[index], item);
    return INT(count);
}

None py_method_insert(V self, V index, V item) {
    splice(self, py_clamp_index(py_as_int(index), to_change(self)->head.length, 0), 0, (Items){&item, 1});
    return PY_NONE;
}

None py_method_appendleft(V self, V item) {
    return REQUIRE(KIND(self) == K_DEQUE), py_method_insert(self, INT(0), item);
}

Any py_method_popleft(V self) { return REQUIRE(KIND(self) == K_DEQUE), take_out(self, INT(0)); }

static void reverse(V *items, int64_t count) {
    for (int64_t low = 0, high = count - 1; low < high; low++, high--) {
        V item = items[low];
        items[low] = items[high], items[high] = item;
    }
}

None py_method_reverse(V self) {
    Sequence *sequence = to_change(self);
    py_spend(LENGTH(self) >> 2);
    return reverse(sequence->items, LENGTH(self)), PY_NONE;
}

Any py_method_pop(V self, Optional key, Optional otherwise) {
    if (KIND(self) == K_SET) return REQUIRE(key == ABSENT), py_set_pop(self);
    if (KIND(self) != K_DICT) {
        REQUIRE(otherwise == ABSENT && (key == ABSENT || KIND(self) == K_LIST));
        return take_out(self, key == ABSENT ? INT(-1) : key);
    }
    V value = py_dict_remove(self, py_bound(key));
    if (value == ABSENT && otherwise == ABSENT) py_raise(KEY_ERROR);
    return value == ABSENT ? otherwise : value;
}

None py_method_remove(V self, V item) {
    if (KIND(self) != K_SET)
        take_out(self, py_method_index(VALUE(to_change(self)), item, ABSENT, ABSENT));
    else if (!py_set_remove(self, item))
        py_raise(KEY_ERROR);
    return PY_NONE;
}

None py_method_clear(V self) {
    if (KIND(self) == K_SET)
        py_set_clear(self);
    else if (KIND(self) == K_DICT)
        py_dict_clear(self);
    else
        to_change(self)->head.length = 0;
    return PY_NONE;
}

Any py_method_copy(V self) {
    switch (KIND(self)) {
    case K_LIST:
    case K_BYTEARRAY:
    case K_DEQUE: return new_with(KIND(self), ITEMS(self), LENGTH(self));
    case K_SET: return py_builtin_set(self);
    case K_FROZENSET: return self;
    case K_DICT: return py_dict_copy(self);
    default: py_wrong_kind();
    }
}

/* Sorting */

typedef struct {
    V key, item;
} Pair;

/* A merge sort, which is stable as Python's is. `spare` has room for as many. */
static void sort(Pair *pairs, Pair *spare, int64_t count) {
    if (count <= 8) {
        for (int64_t index = 1, at; index < count; index++) {
            Pair pair = pairs[index];
            for (at = index; at > 0 && py_lt(pair.key, pairs[at - 1].key); at--) pairs[at] = pairs[at - 1];
            pairs[at] = pair;
        }
        return;
    }
    int64_t half = count / 2, left = 0, right = half;
    py_spend(count);
    sort(pairs, spare, half);
    sort(pairs + half, spare, count - half);
    memcpy(spare, pairs, half * sizeof(Pair));
    for (Pair *out = pairs; left < half; out++)
        *out = right < count && py_lt(pairs[right].key, spare[left].key) ? pairs[right++] : spare[left++];
}

/* For the library: sort the list `items` by the list `keys`, which is as long. */
None py_builtin_sort_by(V items, V keys, V reversed) {
    REQUIRE(KIND(items) == K_LIST && KIND(keys) == K_LIST && LENGTH(items) == LENGTH(keys));
    int64_t count = LENGTH(items), is_reversed = py_as_int(reversed) != 0;
    Pair *pairs = py_allocate(2 * count * sizeof(Pair));
    for (int64_t index = 0; index < count; index++)
        pairs[is_reversed ? count - 1 - index : index] = (Pair){ITEMS(keys)[index], ITEMS(items)[index]};
    int was_sorting = py_machine.is_sorting;
    py_machine.is_sorting = 1;
    sort(pairs, pairs + count, count);
    py_machine.is_sorting = was_sorting;
    REQUIRE(LENGTH(items) == count);
    for (int64_t index = 0; index < count; index++)
        to_change(items)->items[is_reversed ? count - 1 - index : index] = pairs[index].item;
    return PY_NONE;
}
