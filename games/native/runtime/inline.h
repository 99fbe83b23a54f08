/* The quick paths, which are compiled into each game. Whatever they cannot do, they leave to a function in runtime.h.
 */
#pragma once

#include "runtime.h"

/* Memory and limits */

/* The address sanitizer knows nothing of an arena, unless it is told which parts are in use. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define RED_ZONE 64
#else
#define RED_ZONE 0
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

INLINE void *py_allocate(size_t size) {
    char *start = py_machine.top;
    if (UNLIKELY(size + RED_ZONE > (size_t)(py_machine.limit - start))) py_hand_back("it needs too much memory");
    py_machine.top = start + size + RED_ZONE;
    ASAN_UNPOISON_MEMORY_REGION(start, size);
    ASAN_POISON_MEMORY_REGION(start + size, RED_ZONE);
    return start;
}

INLINE void py_spend(int64_t steps) {
    if (UNLIKELY((py_machine.fuel -= steps) < 0)) py_hand_back("it takes too many steps");
}

INLINE void py_enter(void) {
    char here;
    if (UNLIKELY(&here < py_machine.deepest)) py_hand_back("its recursion is too deep");
    py_spend(1);
}

/* Anything older outlives this call's memory, so it must not come to point there. */
INLINE void py_will_change(V object) {
    if (UNLIKELY((char *)object < py_machine.floor || (char *)object > py_machine.limit || HEAD(object)->is_kept))
        py_hand_back("it changes something that outlives the call, such as a global or a state");
}

INLINE V py_bound(V value) {
    if (UNLIKELY(value == ABSENT)) py_hand_back("it uses a name that has no value yet");
    return value;
}

INLINE None py_builtin_require(V holds) {
    if (UNLIKELY(holds != PY_TRUE)) py_wrong_kind();
    return PY_NONE;
}

/* Numbers. A function whose name ends in `_ints` is given small whole numbers, and returns one. */

INLINE Int py_as_int(V value) { return LIKELY(IS_INT(value)) ? value : py_as_int_slow(value); }

#define CHECKED(operation, one, other)                           \
    V result;                                                    \
    if (UNLIKELY(operation(one, other, &result))) py_overflow(); \
    return result

INLINE Int py_add_ints(V a, V b) { CHECKED(__builtin_add_overflow, a, b); }
INLINE Int py_sub_ints(V a, V b) { CHECKED(__builtin_sub_overflow, a, b); }
INLINE Int py_mul_ints(V a, V b) { CHECKED(__builtin_mul_overflow, a, NUMBER(b)); }
INLINE Int py_and_ints(V a, V b) { return a & b; }
INLINE Int py_or_ints(V a, V b) { return a | b; }
INLINE Int py_xor_ints(V a, V b) { return a ^ b; }
INLINE Int py_pow_ints(V a, V b) { return b == INT(2) ? py_mul_ints(a, a) : py_as_int(py_arithmetic(M_POW, a, b)); }

INLINE Int py_floordiv_ints(V a, V b) {
    if (LIKELY((uint64_t)(a | b) >> 32 == 0 && b)) return INT((uint32_t)a / (uint32_t)b);
    return py_as_int(py_arithmetic(M_FLOORDIV, a, b));
}

INLINE Int py_mod_ints(V a, V b) {
    if (!__builtin_constant_p(b) && a >= 0 && a < b) return a; /* as is usual, and a division is slow */
    if (LIKELY((uint64_t)(a | b) >> 32 == 0 && b)) return (uint32_t)a % (uint32_t)b;
    return py_as_int(py_arithmetic(M_MOD, a, b));
}

INLINE Int py_lshift_ints(V a, V b) {
    if (LIKELY((uint64_t)b < INT(62))) {
        V result = (V)((uint64_t)a << NUMBER(b));
        if (LIKELY(result >> NUMBER(b) == a)) return result;
    }
    return py_as_int(py_arithmetic(M_LSHIFT, a, b));
}

INLINE Int py_rshift_ints(V a, V b) {
    return LIKELY((uint64_t)b < INT(62)) ? a >> NUMBER(b) & ~(V)3 : py_as_int(py_arithmetic(M_RSHIFT, a, b));
}

/* The operators, for values of any kind */

#define OVERFLOWING(name, method, operation, other)                                 \
    INLINE Any py_##name(V a, V b) {                                                \
        V result;                                                                   \
        if (LIKELY(ARE_INTS(a, b) && !operation(a, other, &result))) return result; \
        return py_arithmetic(method, a, b);                                         \
    }
#define EXACT(name, method, test)                                                                       \
    INLINE Any py_##name(V a, V b) {                                                                    \
        return LIKELY(ARE_INTS(a, b) && (test)) ? py_##name##_ints(a, b) : py_arithmetic(method, a, b); \
    }
#define GENERAL(name, method) \
    INLINE Any py_##name(V a, V b) { return py_arithmetic(method, a, b); }

OVERFLOWING(sub, M_SUB, __builtin_sub_overflow, b)
OVERFLOWING(mul, M_MUL, __builtin_mul_overflow, NUMBER(b))
EXACT(and, M_AND, 1)
EXACT(or, M_OR, 1)
EXACT(xor, M_XOR, 1)
EXACT(rshift, M_RSHIFT, 1)
EXACT(floordiv, M_FLOORDIV, b > 0)
EXACT(mod, M_MOD, b > 0)
GENERAL(truediv, M_TRUEDIV)
GENERAL(pow, M_POW)

INLINE Any py_lshift(V a, V b) {
    V result = (V)((uint64_t)a << (NUMBER(b) & 63));
    if (LIKELY(ARE_INTS(a, b) && (uint64_t)b < INT(62) && result >> NUMBER(b) == a)) return result;
    return py_arithmetic(M_LSHIFT, a, b);
}

INLINE Text py_add_texts(V a, V b) {
    if (LIKELY(IS_SHORT(a) && IS_SHORT(b) && (a & 0x38) + (b & 0x38) <= 0x38))
        return (V)((uint64_t)a + (b & 0x38) + ((uint64_t)(b & ~0xFF) << (a & 0x38)));
    return py_concatenate_texts(a, b);
}

INLINE Any py_add(V a, V b) {
    V result;
    if (LIKELY(ARE_INTS(a, b) && !__builtin_add_overflow(a, b, &result))) return result;
    return py_arithmetic(M_ADD, a, b);
}

INLINE Text py_as_text(V value) { return LIKELY(IS_SHORT(value)) ? value : py_as_text_slow(value); }

INLINE Any py_builtin_add(V one, V other) { return py_add(one, other); }
INLINE Int py_builtin_whole(V number) { return py_as_int(number); }
INLINE Any py_negate(V number) { return LIKELY(IS_INT(number) && number != INT64_MIN) ? -number : py_negative(number); }

/* Tests. These return C's truth. */

INLINE int py_truth(V value) {
    if (IS_HEAP(value)) return LIKELY(HEAD(value)->kind <= K_DICT) ? LENGTH(value) != 0 : py_truth_slow(value);
    const uint64_t falsy = 1 | 1 << EMPTY_TEXT | 1 << PY_FALSE | 1 << EMPTY_TUPLE | (uint64_t)1 << PY_NONE;
    return (uint64_t)value > 63 || !(falsy >> value & 1);
}

INLINE int py_eq(V a, V b) { return a == b || (UNLIKELY((a | b) & 1) && py_equal_slow(a, b)); }
INLINE int py_lt(V a, V b) { return LIKELY(ARE_INTS(a, b)) ? a < b : py_order(M_LT, a, b); }
INLINE int py_le(V a, V b) { return LIKELY(ARE_INTS(a, b)) ? a <= b : py_order(M_LE, a, b); }
INLINE int py_gt(V a, V b) { return LIKELY(ARE_INTS(a, b)) ? a > b : py_order(M_GT, a, b); }
INLINE int py_ge(V a, V b) { return LIKELY(ARE_INTS(a, b)) ? a >= b : py_order(M_GE, a, b); }

INLINE int py_contains(V container, V item) {
    if (!(item & 1) && IS_HEAP(container) && HEAD(container)->kind >= K_SET && HEAD(container)->kind <= K_DICT) {
        if (!(FILTER(container) & FILTER_BIT(item))) return 0;
        return HEAD(container)->kind == K_DICT ? py_dict_find(container, item) != NULL : py_set_has(container, item);
    }
    if (!IS_SEQUENCE(container)) return py_contains_slow(container, item);
    if (UNLIKELY(LENGTH(container) > 64)) py_spend(LENGTH(container));
    for (int64_t index = 0; index < LENGTH(container); index++)
        if (py_eq(ITEMS(container)[index], item)) return !IS_BYTES(container) || py_byte(item) >= 0;
    return IS_BYTES(container) && py_byte(item) < 0; /* bytes refuse anything but a byte */
}

/* Sequences */

INLINE V py_new_sequence(int kind, int64_t length, int64_t capacity) {
    Sequence *sequence = py_allocate(sizeof(Sequence) + (size_t)capacity * sizeof(V));
    sequence->head = NEW_HEAD(kind, 0, length);
    sequence->items = (V *)(sequence + 1);
    sequence->capacity = capacity, sequence->changes = 0;
    return VALUE(sequence);
}

INLINE V py_sequence_of(int kind, int count, const V *items) {
    V sequence = py_new_sequence(kind, count, kind != K_LIST ? count : count ? count + 16 : 32);
    for (int index = 0; index < count; index++) ITEMS(sequence)[index] = items[index];
    return sequence;
}

INLINE Tuple py_tuple_of(int64_t count, const V *items) {
    if (count <= 3) {
        V a = count > 0 ? items[0] : 0, b = count > 1 ? items[1] : 0, c = count > 2 ? items[2] : 0;
        uint64_t spread = ((uint64_t)a + 0x8000) | ((uint64_t)b + 0x8000) | ((uint64_t)c + 0x8000);
        if ((spread & ~(uint64_t)0xFFFE) == 0)
            return (V)((uint64_t)c << 48 | (uint64_t)(uint16_t)b << 32 | (uint64_t)(uint16_t)a << 16 | count << 3 | 6);
    }
    return py_sequence_of(K_TUPLE, count, items);
}

/* `list` is known to be a list or a deque, and to be this call's own. */
INLINE void py_append(V list, V item) {
    Sequence *sequence = AS(Sequence, list);
    if (UNLIKELY(sequence->head.length == sequence->capacity)) py_reserve(list, 1);
    sequence->items[sequence->head.length++] = item;
}

INLINE None py_method_append(V self, V item) {
    if (UNLIKELY(KIND(self) == K_BYTEARRAY))
        item = py_byte(item);
    else if (UNLIKELY(KIND(self) != K_LIST && KIND(self) != K_DEQUE))
        py_wrong_kind();
    py_will_change(self);
    py_append(self, item);
    return PY_NONE;
}

INLINE Int py_builtin_len(V sized) {
    if (LIKELY(IS_HEAP(sized) && HEAD(sized)->kind <= K_DICT)) return INT(LENGTH(sized));
    return IS_SHORT(sized) || IS_PACKED(sized) ? INT(WORD_LENGTH(sized)) : py_length_slow(sized);
}

/* A negative index that is known at translation counts from the end here, and any other on the slow path. */
#define FROM_START(index, length) (NUMBER(index) + (__builtin_constant_p(index) && (index) < 0 ? (length) : 0))

INLINE Text py_character_at(V text, V index) {
    uint64_t at = FROM_START(index, IS_SHORT(text) ? WORD_LENGTH(text) : LENGTH(text));
    if (LIKELY(IS_INT(index))) {
        if (IS_SHORT(text)) {
            if (LIKELY(at < (uint64_t)WORD_LENGTH(text))) return (text >> 8 * at & 0xFF00) | CHARACTER(0);
        } else if (LIKELY(at < (uint64_t)LENGTH(text))) {
            return CHARACTER(AS(LongText, text)->bytes[at]);
        }
    }
    return py_item_slow(text, index);
}

INLINE Any py_sequence_item(V sequence, V index) { /* of what is known to be a tuple or a list */
    if (LIKELY(IS_INT(index) && sequence & 1)) {
        uint64_t at = FROM_START(index, LENGTH(sequence));
        if (LIKELY(at < (uint64_t)LENGTH(sequence))) return ITEMS(sequence)[at];
    } else if (IS_INT(index) && (uint64_t)index < (uint64_t)INT(WORD_LENGTH(sequence))) {
        return PACKED_ITEM(sequence, NUMBER(index));
    }
    return py_item_slow(sequence, index);
}

INLINE Any py_item(V container, V index) {
    if (LIKELY(IS_INT(index))) {
        if (LIKELY(IS_SEQUENCE(container))) {
            uint64_t at = FROM_START(index, LENGTH(container));
            if (LIKELY(at < (uint64_t)LENGTH(container))) return ITEMS(container)[at];
        } else if (IS_PACKED(container) && (uint64_t)index < (uint64_t)INT(WORD_LENGTH(container))) {
            return PACKED_ITEM(container, NUMBER(index));
        }
    }
    return KIND(container) == K_DICT ? py_dict_item(container, index) : py_item_slow(container, index);
}

/* For `(a, b, c)[index]`. */
INLINE Any py_one_of(int count, const V *items, V index) {
    int64_t at = NUMBER(py_as_int(index));
    if (UNLIKELY(at < -count || at >= count)) py_raise(INDEX_ERROR);
    return items[at < 0 ? at + count : at];
}

INLINE void py_require_hashable(V value) {
    if (UNLIKELY(IS_HEAP(value))) py_digest_slow(value);
}

INLINE Dict py_as_dict(V value) { return py_builtin_require(BOOL(KIND(value) == K_DICT)), value; }

INLINE void py_set_item(V container, V index, V item) {
    if (LIKELY(IS_INT(index) && KIND(container) == K_LIST && (uint64_t)NUMBER(index) < (uint64_t)LENGTH(container))) {
        py_will_change(container);
        ITEMS(container)[NUMBER(index)] = item;
    } else if (KIND(container) == K_DICT) {
        py_dict_put(container, index, item);
    } else {
        py_set_item_slow(container, index, item);
    }
}

INLINE int64_t py_clamp_index(V index, int64_t length, int64_t otherwise) {
    if (index == PY_NONE) return otherwise;
    int64_t at = NUMBER(py_as_int(index));
    return at < 0 ? (at + length < 0 ? 0 : at + length) : at > length ? length : at;
}

/* A slice with no step. */
INLINE Any py_slice(V whole, V start, V stop) {
    if (IS_SHORT(whole)) {
        int64_t length = WORD_LENGTH(whole), from = py_clamp_index(start, length, 0);
        int64_t count = py_clamp_index(stop, length, length) - from;
        if (count <= 0) return EMPTY_TEXT;
        return (V)((((uint64_t)whole >> 8 >> 8 * from) & (((uint64_t)1 << 8 * count) - 1)) << 8 | count << 3 | 2);
    }
    if (IS_HEAP(whole) && HEAD(whole)->kind == K_TUPLE) {
        int64_t length = LENGTH(whole), from = py_clamp_index(start, length, 0);
        int64_t count = py_clamp_index(stop, length, length) - from;
        if (count > 3) {
            V part = py_new_sequence(K_TUPLE, count, 0);
            ITEMS(part) = ITEMS(whole) + from;
            return part;
        }
    }
    return py_slice_by(whole, start, stop, PY_NONE);
}

/* Put the `count` items of `value` in `out`, as `a, b = value` does, or as `f(*value)` does. */
INLINE void py_unpack(V value, int count, V *out, int is_call) {
    if (count <= 3 && (value & 0xFF) == (count << 3 | 6)) {
        for (int index = 0; index < count; index++) out[index] = PACKED_ITEM(value, index);
        return;
    }
    if (UNLIKELY(!IS_SEQUENCE(value) || LENGTH(value) != count)) value = py_exactly(value, count, is_call);
    for (int index = 0; index < count; index++) out[index] = ITEMS(value)[index];
}

/* Loops. One goes through the items of what this returns, and then asks `py_more` for any others. */

INLINE V py_iterable(V value) {
    if (UNLIKELY(KIND(value) >= K_DEQUE)) value = py_iterable_slow(value);
    py_spend(LENGTH(value));
    return value;
}

INLINE void py_begin_counting(V start, V stop, V step) {
    int64_t span = step > 0 ? NUMBER(stop) - NUMBER(start) : NUMBER(start) - NUMBER(stop);
    if (!(__builtin_constant_p(span) && span < 16)) py_spend(span > 0 ? span : 0);
}

/* A count that is below its stop can go up by 1 without overflowing. */
INLINE Int py_next_count(V count, V step) { return step == INT(1) ? count + step : py_add_ints(count, step); }

INLINE int py_in_range(V start, V stop, V step, V item) {
    if (LIKELY(step == INT(1) && IS_INT(item))) return start <= item && item < stop;
    return py_contains(py_builtin_range(start, stop, step), item);
}

INLINE V py_advance(V iterator) {
    py_enter();
    return AS(Iterator, iterator)->next(AS(Iterator, iterator));
}

INLINE Any py_builtin_advance(V iterator) { return py_advance(iterator); }

INLINE V py_more(V iterable) { return HEAD(iterable)->kind == K_ITERATOR ? py_advance(iterable) : ABSENT; }

/* For the library, which goes through two things at once, and through a dict without making pairs. */

INLINE Any py_builtin_iterable(V value) { return py_iterable(value); }

INLINE Any py_builtin_step(V iterable, V index) {
    return LIKELY(NUMBER(index) < LENGTH(iterable)) ? ITEMS(iterable)[NUMBER(index)] : py_more(iterable);
}

/* It changes whenever a key is added or removed. A full table is made anew, perhaps with as many entries as before. */
INLINE Int py_builtin_stamp(V dict) {
    HashMap *map = AS(HashMap, py_as_dict(dict));
    return INT((int64_t)map->filled << 24 | (((uintptr_t)map->entries / 8 + LENGTH(dict)) & 0xFFFFFF));
}

/* The key of the entry at `index`, or ABSENT if it has been deleted. */
INLINE Any py_builtin_key_at(V dict, V index) {
    V key = AS(HashMap, dict)->entries[NUMBER(index)].key;
    return key == DELETED ? ABSENT : key;
}

INLINE Any py_builtin_value_at(V dict, V index) { return AS(HashMap, dict)->entries[NUMBER(index)].value; }

/* Texts */

INLINE Text py_builtin_str(Optional object) {
    if (IS_INT(object) && (uint64_t)object < INT(10)) return CHARACTER('0' + NUMBER(object));
    return IS_SHORT(object) ? object : py_text_of(object);
}

INLINE Text py_builtin_chr(V code) {
    return LIKELY(IS_INT(code) && (uint64_t)code < INT(128)) ? CHARACTER(NUMBER(code)) : py_character_of(code);
}

INLINE Int py_builtin_ord(V character) {
    return LIKELY((character & ~0x7F00) == CHARACTER(0)) ? INT(character >> 8) : py_code_of(character);
}

INLINE Int py_builtin_int(Optional number, Optional base) {
    uint64_t digit = (uint64_t)number - CHARACTER('0');
    if (base == ABSENT && digit < 10 << 8 && !(digit & 0xFF)) return INT(digit >> 8);
    return base == ABSENT && IS_INT(number) ? number : py_int_of(number, base);
}

INLINE Text py_change_case(V text, uint8_t first) {
    if (UNLIKELY((text & ~0x7F00) != CHARACTER(0))) return py_change_case_slow(text, first);
    return (uint64_t)(text >> 8) - first < 26 ? text ^ 0x2000 : text;
}

INLINE Text py_method_lower(V self) { return py_change_case(self, 'A'); }
INLINE Text py_method_upper(V self) { return py_change_case(self, 'a'); }

INLINE Number py_builtin_abs(V number) {
    return LIKELY(IS_INT(number) && number != INT64_MIN) ? (number < 0 ? -number : number) : py_absolute(number);
}

/* Objects and functions */

INLINE V py_new_object(int class_id, int count) {
    Object *object = py_allocate(sizeof(Object) + count * sizeof(V));
    object->head = NEW_HEAD(K_OBJECT, class_id, count);
    object->identity = 0;
    return VALUE(object);
}

INLINE Bool py_builtin_is_object(V value) { return BOOL(KIND(value) == K_OBJECT); }

INLINE Bool py_builtin_is_function(V value) { return BOOL(KIND(value) == K_FUNCTION); }

INLINE V py_new_function(Code *code, int count, const V *cells) {
    Function *function = py_allocate(sizeof(Function) + count * sizeof(V));
    function->head = NEW_HEAD(K_FUNCTION, 0, count);
    function->code = code, function->members = ABSENT;
    for (int index = 0; index < count; index++) function->cells[index] = cells[index];
    return VALUE(function);
}

/* A variable that a nested function shares is an object of one field. */
INLINE V py_new_cell(V value) {
    V cell = py_new_object(0, 1);
    FIELDS(cell)[0] = value;
    return cell;
}

/* A function can change nothing that outlives it. So if it is given only words, it always gives the same answer. */
INLINE uint64_t py_table_index(V first, V second) {
    return (((uint64_t)first + (uint64_t)second * 0x10001000193u) * GOLDEN >> 32) * TABLE_SIZE >> 32;
}

INLINE void py_table(Tabled *place, V first, V second, V answer) {
    if (!IS_HEAP(first) && !IS_HEAP(second) && !IS_HEAP(answer)) *place = (Tabled){first + 1, second, answer};
}

INLINE Any py_call(V function, int count, const V *arguments) {
    py_enter();
    if (UNLIKELY(KIND(function) != K_FUNCTION)) return py_call_object(function, count, arguments);
    return AS(Function, function)->code(function, count, arguments);
}
