/* Dicts, with defaultdict and Counter. A table has twice as many slots as it has room for entries. */

#include "internal.h"

#define FEWEST_ENTRIES 32

#define MAP(value) AS(HashMap, value)
#define FOR_LIVE(entry, map)                                                                      \
    for (DictEntry *entry = (map)->entries, *end_ = entry + (map)->filled; entry < end_; entry++) \
        if (entry->key != DELETED)

INLINE uint64_t digest_of(V key) { return LIKELY(!(key & 1)) ? (uint64_t)key : py_digest_slow(key); }

INLINE uint32_t first_slot(HashMap *map, uint64_t digest) { return (SCATTER(digest) >> 32) * (map->mask + 1) >> 32; }

static void append(HashMap *map, DictEntry entry) {
    uint32_t slot = first_slot(map, entry.digest);
    while (map->slots[slot]) slot = (slot + 1) & map->mask;
    map->entries[map->filled] = entry;
    map->filter |= FILTER_BIT(entry.digest);
    map->slots[slot] = ++map->filled;
}

/* Give `map` a new table, with room for `room` entries and those of `old` in it. */
static void rebuild(HashMap *map, HashMap old, int64_t room) {
    int64_t capacity = FEWEST_ENTRIES;
    while (capacity < room) capacity *= 2;
    map->entries = py_allocate(capacity * sizeof(DictEntry));
    map->slots = memset(py_allocate(2 * capacity * sizeof(uint32_t)), 0, 2 * capacity * sizeof(uint32_t));
    map->mask = 2 * capacity - 1, map->filled = 0;
    py_spend(old.filled);
    FOR_LIVE(entry, &old) append(map, *entry);
}

/* A table with few deleted entries is copied as it is, which saves finding a slot for each. */
static void copy_entries(HashMap *map, HashMap *from) {
    if (from->filled > from->head.length + 2 || from->mask >= 8 * (from->filled + FEWEST_ENTRIES))
        return rebuild(map, *from, from->head.length + 1);
    size_t slots = (size_t)from->mask + 1;
    py_spend(from->filled);
    map->entries = memcpy(py_allocate(slots / 2 * sizeof(DictEntry)), from->entries, from->filled * sizeof(DictEntry));
    map->slots = memcpy(py_allocate(slots * sizeof(uint32_t)), from->slots, slots * sizeof(uint32_t));
    map->mask = from->mask, map->filled = from->filled, map->filter = from->filter;
}

Dict py_new_dict(V missing) {
    HashMap *map = py_allocate(sizeof(HashMap));
    *map = (HashMap){.head = NEW_HEAD(K_DICT, 0, 0), .missing = missing};
    map->entries = (DictEntry *)map; /* there are none yet */
    rebuild(map, *map, 0);
    return VALUE(map);
}

/* For the library: a Counter if `missing` is 0, and a defaultdict if it is a function. */
Dict py_builtin_mapping(V missing) {
    REQUIRE(missing == INT(0) || KIND(missing) == K_FUNCTION);
    return py_new_dict(missing);
}

INLINE DictEntry *find(HashMap *map, V key, uint64_t digest) {
    for (uint32_t slot = first_slot(map, digest); map->slots[slot]; slot = (slot + 1) & map->mask) {
        DictEntry *entry = &map->entries[map->slots[slot] - 1];
        if (entry->key == key || (entry->digest == digest && entry->key != DELETED && py_eq(entry->key, key)))
            return entry;
    }
    return NULL;
}

DictEntry *py_dict_find(V dict, V key) { return find(MAP(dict), key, digest_of(key)); }

static int is_this_calls(V dict) { return (char *)dict >= py_machine.floor && (char *)dict <= py_machine.limit; }

static HashMap *to_change(V dict) {
    REQUIRE(KIND(dict) == K_DICT);
    py_will_change(dict);
    return MAP(dict);
}

void py_dict_put(V dict, V key, V value) {
    REQUIRE(KIND(dict) == K_DICT);
    if (UNLIKELY((char *)dict >= py_machine.program->constants && (char *)dict < py_machine.program->constants_end))
        return py_add_to_memo(dict, key, value);
    py_dict_store(VALUE(to_change(dict)), key, value);
}

void py_dict_store(V dict, V key, V value) {
    HashMap *map = MAP(dict);
    uint64_t digest = digest_of(key);
    DictEntry *entry = find(map, key, digest);
    if (entry) {
        entry->value = value;
        return;
    }
    if (2 * map->filled > map->mask) rebuild(map, *map, 4 * LENGTH(dict));
    append(map, (DictEntry){key, value, digest});
    map->head.length++;
}

V py_dict_item(V dict, V key) {
    DictEntry *entry = py_dict_find(dict, key);
    if (LIKELY(entry)) return entry->value;
    V missing = MAP(dict)->missing;
    if (missing == ABSENT) py_raise(KEY_ERROR);
    if (missing == INT(0)) return missing;
    V value = py_call(missing, 0, NULL);
    py_dict_put(dict, key, value);
    return value;
}

/* Returns its value, or ABSENT if the key is not there. */
V py_dict_remove(V dict, V key) {
    DictEntry *entry = find(to_change(dict), key, digest_of(key));
    if (!entry) return ABSENT;
    entry->key = DELETED;
    HEAD(dict)->length--;
    return entry->value;
}

void py_dict_clear(V dict) {
    HashMap *map = to_change(dict);
    map->filled = map->head.length = 0;
    rebuild(map, *map, 0);
}

V py_dict_copy(V dict) {
    HashMap *map = py_allocate(sizeof(HashMap));
    *map = *MAP(dict);
    map->head.is_kept = 0;
    copy_entries(map, MAP(dict));
    return VALUE(map);
}

void py_dict_update(V dict, V other) {
    if (KIND(other) == K_DICT && KIND(dict) == K_DICT && !MAP(dict)->filled && is_this_calls(dict) && dict != other) {
        copy_entries(to_change(dict), MAP(other));
        HEAD(dict)->length = LENGTH(other);
        return;
    }
    if (KIND(other) == K_DICT) {
        py_spend(LENGTH(other));
        FOR_LIVE(entry, MAP(other)) py_dict_put(dict, entry->key, entry->value);
        return;
    }
    REQUIRE(KIND(other) != K_OBJECT); /* which may have `keys` */
    FOR_EACH(item, other) {
        V pair[2];
        py_unpack(item, 2, pair, 0);
        py_dict_put(dict, pair[0], pair[1]);
    }
}

static int is_counter(V value) { return KIND(value) == K_DICT && MAP(value)->missing == INT(0); }

static V combined_count(int method, V key, V a, V b) {
    V one = py_dict_item(a, key), other = py_dict_item(b, key);
    REQUIRE(ARE_INTS(one, other) && (method == M_ADD || method == M_SUB || method == M_AND || method == M_OR));
    if (method == M_ADD || method == M_SUB) return method == M_ADD ? py_add_ints(one, other) : py_sub_ints(one, other);
    return (method == M_AND) == (one < other) ? one : other;
}

/* For `+=`, `-=`, `&=` and `|=`, which keep only the counts above 0. */
V py_change_counter(int method, V counter, V other) {
    REQUIRE(is_counter(other) && counter != other);
    py_spend(LENGTH(counter) + LENGTH(other));
    FOR_LIVE(entry, to_change(counter)) entry->value = combined_count(method, entry->key, counter, other);
    FOR_LIVE(entry, MAP(other))
        if (!py_dict_find(counter, entry->key))
            py_dict_put(counter, entry->key, combined_count(method, entry->key, counter, other));
    FOR_LIVE(entry, MAP(counter))
        if (entry->value <= 0) py_dict_remove(counter, entry->key);
    return counter;
}

V py_dict_operator(int method, V a, V b) {
    if (is_counter(a)) return py_change_counter(method, py_dict_copy(a), b);
    REQUIRE(method == M_OR && MAP(a)->missing != INT(0) && MAP(b)->missing == ABSENT);
    V result = py_dict_copy(a);
    py_dict_update(result, b);
    return result;
}

Any py_method_get(V self, V key, Optional otherwise) {
    REQUIRE(KIND(self) == K_DICT);
    DictEntry *entry = py_dict_find(self, key);
    return entry ? entry->value : otherwise == ABSENT ? PY_NONE : otherwise;
}

Any py_method_setdefault(V self, V key, Optional otherwise) {
    V value = py_method_get(self, key, otherwise);
    if (!py_dict_find(self, key)) py_dict_put(self, key, value);
    return value;
}

Tuple py_method_popitem(V self) {
    HashMap *map = to_change(self);
    if (!LENGTH(self)) py_raise(KEY_ERROR);
    DictEntry *last = map->entries + map->filled - 1;
    while (last->key == DELETED) last--;
    V key = last->key;
    return py_tuple_of(2, (V[]){key, py_dict_remove(self, key)});
}

static V view(V dict, int part) {
    REQUIRE(KIND(dict) == K_DICT);
    DictView *view = py_allocate(sizeof(DictView));
    *view = (DictView){NEW_HEAD(K_VIEW, 0, 0), dict, part};
    return VALUE(view);
}

Any py_method_keys(V self) { return view(self, KEYS); }
Any py_method_values(V self) { return view(self, VALUES); }
Any py_method_items(V self) { return view(self, PAIRS); }
