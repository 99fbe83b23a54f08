/* Truth, equality, order and membership. */

#include "internal.h"

static int is_true(V answer) { return REQUIRE(IS_BOOL(answer)), answer == PY_TRUE; }

int py_truth_slow(V value) {
    if (method_of(value, M_BOOL) != ABSENT) return is_true(call_method(method_of(value, M_BOOL), value, ABSENT));
    if (method_of(value, M_LEN) != ABSENT) return py_length_slow(value) != 0;
    if (unwrapped(value) != value) return py_truth(unwrapped(value));
    switch (HEAD(value)->kind) {
    case K_VIEW:
    case K_RANGE: return py_length_slow(value) != 0;
    case K_COMPLEX: return AS(Complex, value)->real != 0 || AS(Complex, value)->imag != 0;
    case K_FLOAT: return AS(Real, value)->number != 0;
    case K_FOREIGN: py_wrong_kind();
    default: return 1;
    }
}

static int are_alike(V a, V b) { return (IS_SEQUENCE(a) && KIND(a) == KIND(b)) || (IS_BYTES(a) && IS_BYTES(b)); }

/* The first index at which two sequences differ, or the length of the shorter. */
static int64_t first_difference(Items a, Items b) {
    int64_t index = 0, count = a.count < b.count ? a.count : b.count;
    py_enter();
    while (index < count && py_eq(a.at[index], b.at[index])) index++;
    py_spend(index);
    return index;
}

static int compare_numbers(V a, V b) {
    if (IS_WHOLE(a) && IS_WHOLE(b)) return (py_whole_of(a) > py_whole_of(b)) - (py_whole_of(a) < py_whole_of(b));
    return (py_double_of(a) > py_double_of(b)) - (py_double_of(a) < py_double_of(b));
}

static int compare_texts(V one, V other) {
    Bytes a = bytes_of(&one), b = bytes_of(&other);
    for (int64_t index = 0; index < a.count && index < b.count; index++)
        if (a.at[index] != b.at[index]) return py_code_point(a.at[index]) < py_code_point(b.at[index]) ? -1 : 1;
    return (a.count > b.count) - (a.count < b.count);
}

/* The first compared field in which two objects of one class differ, or -1. */
static int64_t differing_field(V a, V b) {
    py_enter();
    for (int64_t index = 0; index < LENGTH(a); index++)
        if (CLASS(a)->compared >> index & 1 && !py_eq(py_bound(FIELDS(a)[index]), py_bound(FIELDS(b)[index])))
            return index;
    return -1;
}

static int are_counters(V a, V b) {
    return KIND(a) == K_DICT && KIND(b) == K_DICT && !AS(HashMap, a)->missing && !AS(HashMap, b)->missing;
}

/* Whether no count of the Counter `a` is above that of `b`. */
static int is_included(V a, V b) {
    for (int side = 0; side < 2; side++) {
        FOR_EACH(key, side ? b : a)
            if (py_as_int(py_dict_item(a, key)) > py_as_int(py_dict_item(b, key))) return 0;
    }
    return 1;
}

/* The keys of a dict compare as a set does. */
static V set_if_keys(V value) { return IS_KEYS(value) ? py_builtin_set(value) : value; }

static int equal_dicts(V a, V b) {
    if (are_counters(a, b)) return is_included(a, b) && is_included(b, a);
    HashMap *map = AS(HashMap, a);
    REQUIRE(map->missing != INT(0) && AS(HashMap, b)->missing != INT(0)); /* a Counter ignores counts of 0 */
    py_enter();
    if (LENGTH(a) != LENGTH(b)) return 0;
    for (DictEntry *entry = map->entries, *found; entry < map->entries + map->filled; entry++)
        if (entry->key != DELETED && !((found = py_dict_find(b, entry->key)) && py_eq(entry->value, found->value)))
            return 0;
    return 1;
}

static int has_no_plain_equality(V value) {
    return KIND(value) == K_VIEW || KIND(value) == K_RANGE || KIND(value) == K_SLICE || KIND(value) == K_FUNCTION ||
           KIND(value) == K_FOREIGN;
}

/* What the classes of two values say of them, or -1. Python asks a subclass first, so two classes have to agree. */
static int own_answer(V a, int method, V b, int mirrored) {
    V first = method_of(a, method), second = method_of(b, mirrored);
    if (first == ABSENT) return second == ABSENT ? -1 : is_true(py_ask(second, b, a));
    int answer = is_true(py_ask(first, a, b));
    REQUIRE(second == ABSENT || CLASS_ID(a) == CLASS_ID(b) || is_true(py_ask(second, b, a)) == answer);
    return answer;
}

NOINLINE static int equal_of_any_kind(V a, V b) {
    if (CLASS_ID(a) || CLASS_ID(b)) {
        REQUIRE(KIND(b) != K_FOREIGN);
        int answer = own_answer(a, M_EQ, b, M_EQ);
        if (answer >= 0) return answer;
        if (unwrapped(a) != a || unwrapped(b) != b) return py_eq(unwrapped(a), unwrapped(b));
        if (KIND(a) == K_OBJECT) return CLASS_ID(a) == CLASS_ID(b) && CLASS(a)->by_fields && differing_field(a, b) < 0;
    }
    if ((IS_TUPLE(a) && IS_TUPLE(b)) || are_alike(a, b)) {
        V one_room[3], other_room[3];
        Items one = items_of(a, one_room), other = items_of(b, other_room);
        return one.count == other.count && first_difference(one, other) == one.count;
    }
    if (KIND(a) == K_TEXT && KIND(b) == K_TEXT)
        return LENGTH(a) == LENGTH(b) && !memcmp(AS(LongText, a)->bytes, AS(LongText, b)->bytes, LENGTH(a));
    if (IS_NUMBER(a) && IS_NUMBER(b)) return compare_numbers(a, b) == 0;
    if ((KIND(a) == K_COMPLEX || IS_NUMBER(a)) && (KIND(b) == K_COMPLEX || IS_NUMBER(b)))
        return py_complex_of(a).real == py_complex_of(b).real && py_complex_of(a).imag == py_complex_of(b).imag;
    a = set_if_keys(a), b = set_if_keys(b);
    if (IS_SET(a) && IS_SET(b)) return LENGTH(a) == LENGTH(b) && py_method_issubset(a, b) == PY_TRUE;
    if (KIND(a) == K_DICT && KIND(b) == K_DICT) return equal_dicts(a, b);
    REQUIRE(a == PY_NONE || b == PY_NONE || !(has_no_plain_equality(a) || has_no_plain_equality(b)));
    return 0;
}

/* The words differ. What games compare most is settled here, with no call. */
int py_equal_slow(V a, V b) {
    if (!IS_HEAP(a) && !IS_HEAP(b)) return (a & ~3) == (b & ~3) && (IS_INT(a) || IS_INT(b)); /* one is True or False */
    if (IS_HEAP(a) && IS_HEAP(b) && HEAD(a)->kind == HEAD(b)->kind && !HAS_METHOD(a, M_EQ) && !HAS_METHOD(b, M_EQ)) {
        if (HEAD(a)->class_id && HEAD(a)->class_id == HEAD(b)->class_id && CLASS(a)->is_enum) return 0;
        if (HEAD(a)->kind == K_COMPLEX)
            return AS(Complex, a)->real == AS(Complex, b)->real && AS(Complex, a)->imag == AS(Complex, b)->imag;
        if (IS_SEQUENCE(a) && LENGTH(a) == LENGTH(b) && LENGTH(a) <= 16) {
            int64_t index = 0;
            while (index < LENGTH(a) && ITEMS(a)[index] == ITEMS(b)[index]) index++;
            if (index == LENGTH(a) || !((ITEMS(a)[index] | ITEMS(b)[index]) & 1)) return index == LENGTH(a);
        }
    }
    return equal_of_any_kind(a, b);
}

static int holds(int method, int sign) {
    return method == M_LT ? sign < 0 : method == M_LE ? sign <= 0 : method == M_GT ? sign > 0 : sign >= 0;
}

NOINLINE static int order_of_any_kind(int method, V a, V b) {
    int mirrored = method == M_LT ? M_GT : method == M_LE ? M_GE : method == M_GT ? M_LT : M_LE;
    if (CLASS_ID(a) || CLASS_ID(b)) {
        int answer = own_answer(a, method, b, mirrored);
        if (answer >= 0) return answer;
        if (CLASS_ID(a) == CLASS_ID(b) && CLASS(a)->is_ordered) {
            int64_t index = differing_field(a, b);
            return index < 0 ? holds(method, 0) : py_order(method, FIELDS(a)[index], FIELDS(b)[index]);
        }
        a = unwrapped(a), b = unwrapped(b);
    }
    if ((IS_TUPLE(a) && IS_TUPLE(b)) || are_alike(a, b)) {
        V one_room[3], other_room[3];
        Items one = items_of(a, one_room), other = items_of(b, other_room);
        int64_t index = first_difference(one, other);
        if (index < one.count && index < other.count) return py_order(method, one.at[index], other.at[index]);
        return holds(method, (one.count > other.count) - (one.count < other.count));
    }
    if (IS_NUMBER(a) && IS_NUMBER(b)) return holds(method, compare_numbers(a, b));
    if (IS_TEXT(a)) return holds(method, compare_texts(a, b));
    a = set_if_keys(a), b = set_if_keys(b);
    REQUIRE(((IS_SET(a) && IS_SET(b)) || are_counters(a, b)) && !py_machine.is_sorting);
    if (method == M_GT || method == M_GE) return py_order(mirrored, b, a);
    if (are_counters(a, b)) return is_included(a, b) && (method == M_LE || !is_included(b, a));
    return (method == M_LE || LENGTH(a) < LENGTH(b)) && py_method_issubset(a, b) == PY_TRUE;
}

int py_order(int method, V a, V b) {
    if (ARE_INTS(a, b)) return holds(method, (a > b) - (a < b));
    if (IS_PACKED(a) && IS_PACKED(b) && WORD_LENGTH(a) == WORD_LENGTH(b))
        for (int index = 0; index < WORD_LENGTH(a); index++)
            if (PACKED_ITEM(a, index) != PACKED_ITEM(b, index))
                return py_order(method, PACKED_ITEM(a, index), PACKED_ITEM(b, index));
    if (IS_SHORT(a) && IS_SHORT(b) &&
        !((a | b) & 0x8080808080808000)) { /* reversed, the bytes make a number in order */
        uint64_t one = __builtin_bswap64(a & ~0xFF) << 8 | (a & 0xFF),
                 other = __builtin_bswap64(b & ~0xFF) << 8 | (b & 0xFF);
        return holds(method, (one > other) - (one < other));
    }
    return order_of_any_kind(method, a, b);
}

/* Whether Python has only one object for such a value, or else has an object for each of ours. */
static int has_identity(V value) {
    if (IS_INT(value)) return NUMBER(value) >= -5 && NUMBER(value) <= 256;
    if (!IS_HEAP(value)) return value == PY_NONE || IS_BOOL(value);
    int kind = HEAD(value)->kind;
    return kind == K_LIST || kind == K_DEQUE || kind == K_SET || kind == K_DICT || kind == K_OBJECT;
}

int py_is(V a, V b) {
    if (has_identity(a) || has_identity(b)) return a == b;
    if (py_eq(a, b)) py_hand_back("`is` compares values that may or may not be one object; use ==");
    return 0;
}

NOINLINE static int contains_of_any_kind(V container, V item) {
    V room[3];
    switch (KIND(container)) {
    case K_TUPLE:
    case K_LIST:
    case K_DEQUE: return py_find_item(items_of(container, room), item, 0) >= 0;
    case K_VIEW:
        if (AS(DictView, container)->part == KEYS) return py_contains(AS(DictView, container)->dict, item);
        if (AS(DictView, container)->part == PAIRS) REQUIRE(IS_PACKED(item));
        break;
    case K_RANGE:
        if (IS_INT(item)) {
            Range *range = AS(Range, container);
            int64_t offset = NUMBER(item) - range->start;
            if (range->step == 1) return offset >= 0 && offset < range->count;
            return offset % range->step == 0 && offset / range->step >= 0 && offset / range->step < range->count;
        }
    }
    if (IS_PACKED(container)) return py_find_item(items_of(container, room), item, 0) >= 0;
    if (IS_TEXT(container)) {
        item = unwrapped(item);
        return py_find_text(bytes_of(&container), bytes_of(&item), 0) >= 0;
    }
    REQUIRE(KIND(container) != K_FUNCTION || (CLASS_ID(item) && CLASS(item)->is_enum && !CLASS(item)->is_its_value));
    V method = method_of(container, M_CONTAINS);
    if (method != ABSENT) return py_truth(call_method(method, container, item));
    FOR_EACH(each, container)
        if (py_eq(each, item)) return 1;
    return 0;
}

int py_contains_slow(V container, V item) {
    int count = WORD_LENGTH(container);
    if (IS_SHORT(container) && (item & 0xFF) == CHARACTER(0)) { /* `same` has a zero byte wherever the character is */
        uint64_t ones = 0x0101010101010101u, same = ((uint64_t)container >> 8) ^ (uint8_t)(item >> 8) * ones;
        return ((same - ones) & ~same & ones << 7 & (((uint64_t)1 << 8 * count) - 1)) != 0;
    }
    if (IS_PACKED(container) && !(item & 1))
        return (count > 0 && PACKED_ITEM(container, 0) == item) | (count > 1 && PACKED_ITEM(container, 1) == item) |
               (count > 2 && PACKED_ITEM(container, 2) == item);
    if (IS_SET(container)) return py_set_has(container, item);
    return KIND(container) == K_DICT ? py_dict_find(container, item) != NULL : contains_of_any_kind(container, item);
}
