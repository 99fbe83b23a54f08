/* Sets. A game's moves may come in the order of a set, so each item must land in the slot that Python would give it.
 * That decides how a table is probed, when it grows, and in which order each operation visits its operands.
 */

#include "internal.h"

#define SMALLEST 8
#define RUN 9 /* how many slots after the first are tried before jumping elsewhere */

#define SET(value) AS(HashSet, value)
#define IS_LIVE(entry) ((entry)->key != ABSENT && (entry)->key != DELETED)
#define FOR_LIVE(entry, set)                                                                          \
    for (SetEntry *entry = SET(set)->table, *last_ = entry + SET(set)->mask; entry <= last_; entry++) \
        if (IS_LIVE(entry))

/* Runs its body with `entry` at each slot that is tried for `hash`, without end. */
#define FOR_PROBES(entry, set, hash)                                                                                  \
    for (uint64_t rest_ = (hash), at_ = rest_ & (set)->mask;; rest_ >>= 5, at_ = (at_ * 5 + 1 + rest_) & (set)->mask) \
        for (SetEntry *entry = (set)->table + at_, *last_ = entry + (at_ + RUN <= (set)->mask ? RUN : 0);             \
             entry <= last_; entry++)

static void empty_table(HashSet *set, int64_t slots) {
    set->table = py_allocate(slots * sizeof(SetEntry));
    set->mask = slots - 1;
    for (int64_t slot = 0; slot < slots; slot++) set->table[slot] = (SetEntry){ABSENT, -1};
}

V py_new_set(int kind, int64_t slots) {
    HashSet *set = py_allocate(sizeof(HashSet));
    *set = (HashSet){.head = NEW_HEAD(kind, 0, 0)};
    empty_table(set, slots);
    return VALUE(set);
}

/* For a key that is not there, in a table with nothing deleted. */
static void place(HashSet *set, SetEntry new) {
    FOR_PROBES(entry, set, new.hash)
        if (entry->key == ABSENT) {
            *entry = new;
            return;
        }
}

static void resize(HashSet *set, int64_t above) {
    int64_t slots = SMALLEST;
    while (slots <= above) slots *= 2;
    if (slots == SMALLEST && set->mask == SMALLEST - 1 && set->fill == set->head.length) return;
    SetEntry *old = set->table, *last = old + set->mask;
    empty_table(set, slots);
    set->fill = set->head.length;
    for (; old <= last; old++)
        if (IS_LIVE(old)) place(set, *old);
}

static void grow(HashSet *set) { resize(set, (int64_t)set->head.length * (set->head.length > 50000 ? 2 : 4)); }

static void make_room(HashSet *set, int64_t more) {
    if ((set->fill + more) * 5 >= (int64_t)set->mask * 3) resize(set, (set->head.length + more) * 2);
}

/* No live entry has the hash -1, so only an equal hash need be looked at further. */
INLINE SetEntry *find(HashSet *set, V key, int64_t hash) {
    if (!(key & 1) && !(set->filter & FILTER_BIT(key))) return NULL;
    FOR_PROBES(entry, set, hash) {
        if (entry->hash == hash && py_eq(entry->key, key)) return entry;
        if (entry->key == ABSENT) return NULL;
    }
}

static void add(HashSet *set, V key, int64_t hash) {
    SetEntry *vacant = NULL;
    set->filter |= key & 1 ? UINT64_MAX : FILTER_BIT(key); /* any other value may equal a word */
    FOR_PROBES(entry, set, hash) {
        if (entry->hash == hash && py_eq(entry->key, key)) return;
        if (entry->key == DELETED) vacant = entry;
        if (entry->key != ABSENT) continue;
        *(vacant ? vacant : entry) = (SetEntry){key, hash};
        set->head.length++;
        if (!vacant && (int64_t)++set->fill * 5 >= (int64_t)set->mask * 3) grow(set);
        return;
    }
}

static int discard(HashSet *set, V key, int64_t hash) {
    SetEntry *entry = find(set, key, hash);
    if (entry) *entry = (SetEntry){DELETED, -1}, set->head.length--;
    return entry != NULL;
}

static void merge(HashSet *set, V other) {
    if (set == SET(other) || !LENGTH(other)) return;
    py_spend(LENGTH(other));
    make_room(set, LENGTH(other));
    set->filter |= FILTER(other);
    if (set->fill) {
        FOR_LIVE(entry, other) add(set, entry->key, entry->hash);
        return;
    }
    if (set->mask == SET(other)->mask && SET(other)->fill == LENGTH(other))
        memcpy(set->table, SET(other)->table, (set->mask + 1) * sizeof(SetEntry));
    else
        FOR_LIVE(entry, other) place(set, *entry);
    set->fill = set->head.length = LENGTH(other);
}

static int is_plain_dict(V value) { return KIND(value) == K_DICT && AS(HashMap, value)->missing == ABSENT; }

static V updated(V set, V iterable) {
    if (IS_SET(iterable)) {
        merge(SET(set), iterable);
    } else if (iterable != ABSENT) {
        if (is_plain_dict(iterable)) make_room(SET(set), LENGTH(iterable));
        FOR_EACH(item, iterable) add(SET(set), item, py_hash(item));
    }
    return set;
}

/* The copy of a set is made at once with the size to which it would first grow. */
V py_set_copy(int kind, V iterable) {
    int64_t slots = SMALLEST;
    if (IS_SET(iterable) && LENGTH(iterable) * 5 >= (SMALLEST - 1) * 3)
        while (slots <= LENGTH(iterable) * 2) slots *= 2;
    return updated(py_new_set(kind, slots), iterable);
}

Set py_builtin_set(Optional iterable) { return py_set_copy(K_SET, iterable); }

Frozenset py_builtin_frozenset(Optional iterable) {
    return KIND(iterable) == K_FROZENSET ? iterable : py_set_copy(K_FROZENSET, iterable);
}

static HashSet *to_change(V set) {
    REQUIRE(KIND(set) == K_SET);
    py_will_change(set);
    return SET(set);
}

int py_set_has(V set, V item) { return find(SET(set), item, py_hash(item)) != NULL; }

int py_set_remove(V set, V item) { return discard(to_change(set), item, py_hash(item)); }

V py_set_pop(V value) {
    HashSet *set = to_change(value);
    if (!set->head.length) py_raise(KEY_ERROR);
    uint32_t slot = set->finger & set->mask;
    while (!IS_LIVE(&set->table[slot])) slot = (slot + 1) & set->mask;
    V key = set->table[slot].key;
    set->table[slot] = (SetEntry){DELETED, -1};
    set->head.length--, set->finger = slot + 1;
    return key;
}

void py_set_clear(V value) {
    HashSet *set = to_change(value);
    empty_table(set, SMALLEST);
    set->fill = set->head.length = 0;
}

None py_method_add(V self, V item) { return add(to_change(self), item, py_hash(item)), PY_NONE; }

None py_method_discard(V self, V item) { return py_set_remove(self, item), PY_NONE; }

None py_method_update(V self, V other) {
    if (KIND(self) != K_DICT) {
        updated(VALUE(to_change(self)), other);
    } else if (AS(HashMap, self)->missing != INT(0) || (KIND(other) == K_DICT && !LENGTH(self))) {
        py_dict_update(self, other);
    } else if (KIND(other) == K_DICT) { /* a Counter adds to its counts */
        FOR_EACH(key, other) py_dict_put(self, key, py_add(py_dict_item(other, key), py_dict_item(self, key)));
    } else {
        FOR_EACH(key, other) py_dict_put(self, key, py_add(py_dict_item(self, key), INT(1)));
    }
    return PY_NONE;
}

Any py_method_union(V self, Optional other) {
    REQUIRE(IS_SET(self));
    return updated(py_set_copy(KIND(self), self), other == self ? ABSENT : other);
}

None py_builtin_add_members(V members, V iterable, V unless) {
    return updated(members, iterable == unless ? ABSENT : iterable), PY_NONE;
}

Any py_method_intersection(V self, V other) {
    REQUIRE(IS_SET(self));
    if (self == other) return py_set_copy(KIND(self), self);
    V result = py_new_set(KIND(self), SMALLEST);
    if (IS_SET(other)) {
        V smaller = LENGTH(other) > LENGTH(self) ? self : other, larger = smaller == self ? other : self;
        py_spend(LENGTH(smaller));
        FOR_LIVE(entry, smaller)
            if (find(SET(larger), entry->key, entry->hash)) add(SET(result), entry->key, entry->hash);
        return result;
    }
    FOR_EACH(item, other) {
        if (!py_set_has(self, item)) continue;
        add(SET(result), item, py_hash(item));
        if (LENGTH(result) >= LENGTH(self)) break;
    }
    return result;
}

static V without(V set, V other) {
    if (IS_SET(other)) {
        py_spend(LENGTH(other));
        FOR_LIVE(entry, other) discard(SET(set), entry->key, entry->hash);
    } else {
        FOR_EACH(item, other) discard(SET(set), item, py_hash(item));
    }
    if (SET(set)->fill - LENGTH(set) > SET(set)->mask / 4) grow(SET(set));
    return set;
}

None py_builtin_remove_members(V members, V iterable) { return without(members, iterable), PY_NONE; }

Any py_method_difference(V self, V other) {
    REQUIRE(IS_SET(self));
    if (!(IS_SET(other) || is_plain_dict(other)) || LENGTH(self) >> 2 > LENGTH(other))
        return without(py_set_copy(KIND(self), self), other);
    V result = py_new_set(KIND(self), SMALLEST);
    py_spend(LENGTH(self));
    FOR_LIVE(entry, self)
        if (IS_SET(other) ? !find(SET(other), entry->key, entry->hash) : !py_dict_find(other, entry->key))
            add(SET(result), entry->key, entry->hash);
    return result;
}

static V toggled(V set, V other) {
    if (is_plain_dict(other)) {
        FOR_EACH(key, other)
            if (!discard(SET(set), key, py_hash(key))) add(SET(set), key, py_hash(key));
        return set;
    }
    if (!IS_SET(other)) other = py_builtin_set(other);
    py_spend(LENGTH(other));
    FOR_LIVE(entry, other)
        if (!discard(SET(set), entry->key, entry->hash)) add(SET(set), entry->key, entry->hash);
    return set;
}

Any py_method_symmetric_difference(V self, V other) {
    REQUIRE(IS_SET(self));
    return toggled(py_set_copy(KIND(self), other), self);
}

None py_method_intersection_update(V self, V other) {
    HashSet *set = to_change(self), *common = SET(py_method_intersection(self, other));
    common->finger = set->finger;
    *set = *common;
    return PY_NONE;
}

None py_method_difference_update(V self, V other) {
    if (self == other)
        py_set_clear(self);
    else
        without(VALUE(to_change(self)), other);
    return PY_NONE;
}

None py_method_symmetric_difference_update(V self, V other) {
    if (self == other)
        py_set_clear(self);
    else
        toggled(VALUE(to_change(self)), other);
    return PY_NONE;
}

Bool py_method_issubset(V self, V other) {
    REQUIRE(IS_SET(self));
    if (!IS_SET(other)) other = py_builtin_set(other);
    if (LENGTH(self) > LENGTH(other)) return PY_FALSE;
    py_enter();
    py_spend(LENGTH(self));
    FOR_LIVE(entry, self)
        if (!find(SET(other), entry->key, entry->hash)) return PY_FALSE;
    return PY_TRUE;
}

Bool py_method_issuperset(V self, V other) {
    REQUIRE(IS_SET(self));
    FOR_EACH(item, other)
        if (!py_set_has(self, item)) return PY_FALSE;
    return PY_TRUE;
}

Bool py_method_isdisjoint(V self, V other) {
    if (IS_KEYS(self)) self = py_builtin_set(self);
    REQUIRE(IS_SET(self));
    FOR_EACH(item, other)
        if (py_set_has(self, item)) return PY_FALSE;
    return PY_TRUE;
}

/* One is a dict's keys, and the other is a set or another dict's keys. */
static V keys_operator(int method, V a, V b) {
    REQUIRE((IS_SET(a) || IS_KEYS(a)) && (IS_SET(b) || IS_KEYS(b)));
    if (method == M_AND && IS_SET(a)) return keys_operator(method, b, a);
    V keys = IS_KEYS(a) && is_plain_dict(AS(DictView, a)->dict) ? AS(DictView, a)->dict : a;
    if (method == M_OR) return updated(py_builtin_set(keys), b);
    if (method == M_SUB) return without(py_builtin_set(keys), b);
    REQUIRE(method == M_AND);
    if (KIND(b) == K_SET && py_builtin_len(a) <= py_builtin_len(b)) return py_method_intersection(b, a);
    int is_swapped = IS_KEYS(b) && py_builtin_len(b) > py_builtin_len(a);
    V result = py_builtin_set(ABSENT);
    FOR_EACH(key, is_swapped ? a : b)
        if (py_contains(is_swapped ? b : a, key)) py_method_add(result, key);
    return result;
}

V py_set_operator(int method, V a, V b) {
    if (IS_KEYS(a) || IS_KEYS(b)) return keys_operator(method, a, b);
    REQUIRE(IS_SET(a) && IS_SET(b));
    switch (method) {
    case M_OR: return py_method_union(a, b);
    case M_AND: return py_method_intersection(a, b);
    case M_SUB: return py_method_difference(a, b);
    case M_XOR: return py_method_symmetric_difference(a, b);
    default: py_wrong_kind();
    }
}
