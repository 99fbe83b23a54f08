/* Fingerprints of values, and the answers that are kept between calls: those of `functools.cache`, and those
 * that a game adds to a global dict of its own.
 */

#include <stdlib.h>

#include "internal.h"

#define SLOTS (1 << 16)
#define BYTES (32 << 20)
#define SPARE (BYTES / 4) /* with less than this left, no more is kept */

static struct {
    uint64_t question;
    V function, answer; /* the kind of an answer is known from its function, so that must be no matter of chance */
} slots[SLOTS];
static char *start, *top;

Tabled py_tables[TABLES][TABLE_SIZE];

static uint64_t absorb(uint64_t print, uint64_t a, uint64_t b) {
    return fold(a ^ print ^ GOLDEN, b ^ 0xC6A4A7935BD1E995u) + print * GOLDEN + a;
}

INLINE uint64_t print_of(V value) { return IS_HEAP(value) ? py_fingerprint(value) : (uint64_t)value; }

static uint64_t of_items(uint64_t print, const V *items, int64_t count) {
    py_spend(count);
    int64_t index = 0;
    for (; index + 1 < count; index += 2) print = absorb(print, print_of(items[index]), print_of(items[index + 1]));
    return absorb(print, index < count ? print_of(items[index]) : 0, count);
}

static uint64_t of_bytes(const void *bytes, int64_t count, uint64_t print) {
    for (int64_t at = 0; at + 8 < count; at += 8) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, 8);
        print = absorb(print, word, at);
    }
    uint64_t last; /* there are at least 8 bytes */
    memcpy(&last, (const char *)bytes + count - 8, 8);
    return absorb(print, last, count);
}

/* 64 well-mixed bits for all that a value holds. They are the same in every process. */
uint64_t py_fingerprint(V value) {
    if (!IS_HEAP(value)) return absorb(0, value, 0);
    if (HEAD(value)->kind == K_TEXT) return of_bytes(AS(LongText, value)->bytes, LENGTH(value), K_TEXT);
    py_enter();
    uint64_t print = fold(HEAD(value)->kind << 16 | HEAD(value)->class_id, GOLDEN), sum = 0;
    switch (HEAD(value)->kind) {
    case K_TUPLE:
    case K_LIST:
    case K_BYTES:
    case K_BYTEARRAY:
    case K_DEQUE: return of_items(print, ITEMS(value), LENGTH(value));
    case K_SET:
    case K_FROZENSET:
        for (SetEntry *entry = AS(HashSet, value)->table, *last = entry + AS(HashSet, value)->mask; entry <= last;
             entry++)
            if (entry->key != ABSENT && entry->key != DELETED) sum += absorb(print, print_of(entry->key), 0);
        return absorb(print, sum, 0);
    case K_DICT:
        for (DictEntry *entry = AS(HashMap, value)->entries, *end = entry + AS(HashMap, value)->filled; entry < end;
             entry++)
            if (entry->key != DELETED) print = absorb(print, print_of(entry->key), print_of(entry->value));
        return print;
    case K_FLOAT: return of_bytes(HEAD(value) + 1, sizeof(double), print);
    case K_COMPLEX: /* adding 0 takes the sign off a zero, which equality ignores */
        return of_bytes((double[]){AS(Complex, value)->real + 0.0, AS(Complex, value)->imag + 0.0}, 2 * sizeof(double),
                        print);
    case K_WIDE: return of_bytes(HEAD(value) + 1, sizeof(__int128), print);
    case K_RANGE: return of_bytes(HEAD(value) + 1, sizeof(Range) - sizeof(Head), print);
    case K_OBJECT:
        REQUIRE(CLASS_ID(value));
        for (int64_t index = 0; index < LENGTH(value); index++)
            if (CLASS(value)->fingerprinted >> index & 1) print = absorb(print, print_of(FIELDS(value)[index]), index);
        return print;
    default: py_wrong_kind();
    }
}

static void *duplicate(const void *bytes, size_t size) { return memcpy(py_text_room(size), bytes, size); }

static V lasting(V value, char *from, char *to);

static void make_lasting(V *values, int64_t count, char *from, char *to) {
    for (int64_t index = 0; index < count; index++) values[index] = lasting(values[index], from, to);
}

/* A copy of whatever of `value` lies between the two addresses. */
static V lasting(V value, char *from, char *to) {
    if (!IS_HEAP(value) || (char *)value < from || (char *)value > to) return value;
    py_enter();
    int64_t length = LENGTH(value);
    HEAD(value)->is_kept = 1;
    switch (HEAD(value)->kind) {
    case K_TUPLE:
    case K_LIST:
    case K_BYTES:
    case K_BYTEARRAY:
    case K_DEQUE: {
        Sequence *sequence = duplicate(HEAD(value), sizeof(Sequence));
        sequence->items = duplicate(sequence->items, length * sizeof(V));
        make_lasting(sequence->items, length, from, to);
        return VALUE(sequence);
    }
    case K_TEXT: return py_text_from(duplicate(AS(LongText, value)->bytes, length), length);
    case K_SET:
    case K_FROZENSET: {
        HashSet *set = duplicate(HEAD(value), sizeof(HashSet));
        set->table = duplicate(set->table, (set->mask + 1) * sizeof(SetEntry));
        for (uint32_t slot = 0; slot <= set->mask; slot++) make_lasting(&set->table[slot].key, 1, from, to);
        return VALUE(set);
    }
    case K_DICT: {
        V dict = py_new_dict(lasting(AS(HashMap, value)->missing, from, to));
        for (DictEntry *entry = AS(HashMap, value)->entries, *end = entry + AS(HashMap, value)->filled; entry < end;
             entry++)
            if (entry->key != DELETED)
                py_dict_put(dict, lasting(entry->key, from, to), lasting(entry->value, from, to));
        return dict;
    }
    case K_SLICE:
    case K_OBJECT: {
        V object = VALUE(duplicate(HEAD(value), sizeof(Object) + length * sizeof(V)));
        make_lasting(FIELDS(object), length, from, to);
        return object;
    }
    case K_FUNCTION: {
        V function = VALUE(duplicate(HEAD(value), sizeof(Function) + length * sizeof(V)));
        make_lasting(CELLS(function), length, from, to);
        return function;
    }
    case K_FOREIGN: /* only a Fraction is made here */
    case K_FLOAT: return VALUE(duplicate(HEAD(value), sizeof(Real)));
    case K_COMPLEX: return VALUE(duplicate(HEAD(value), sizeof(Complex)));
    case K_WIDE: return VALUE(duplicate(HEAD(value), sizeof(Wide)));
    case K_RANGE: return VALUE(duplicate(HEAD(value), sizeof(Range)));
    default: py_wrong_kind();
    }
}

V py_recall(V function, uint64_t question) {
    int slot = question % SLOTS;
    return slots[slot].question == question && slots[slot].function == function ? slots[slot].answer : ABSENT;
}

/* Copy an answer, and put it in a dict if one is given. The machine is lent to the answers' memory for that, and must
 * be given back even if the copy is not finished.
 */
static V kept(V answer, V dict, V key) {
    const Machine own = py_machine;
    jmp_buf exit;
    py_machine.top = py_machine.floor = top, py_machine.limit = start + BYTES;
    py_machine.exit = py_machine.handler = &exit;
    if (_setjmp(exit)) {
        const char *why = py_machine.why;
        py_machine = own;
        py_hand_back(*why ? why : "a key of a cached dict cannot be hashed");
    }
    V copy = lasting(answer, own.base, own.limit);
    if (dict != ABSENT) py_dict_store(dict, lasting(key, own.base, own.limit), copy);
    top = py_machine.top, py_machine = own;
    return copy;
}

static int has_room(void) {
    if (!start) top = start = malloc(BYTES);
    return start && start + BYTES - top >= SPARE && py_machine.limit != start + BYTES;
}

/* A game may add to a global dict, but not change what is there. So the dict can always be put back as it was loaded.
 */
void py_add_to_memo(V dict, V key, V value) {
    Program *program = py_machine.program;
    DictEntry *known = py_dict_find(dict, key);
    if (known && known->value == value) return;
    if (known) py_will_change(dict);
    if (!has_room()) py_hand_back("a global dict grows too large");
    int index = 0;
    while (index < program->memo_count && program->memos[index].dict != AS(HashMap, dict)) index++;
    if (index == program->memo_count) {
        REQUIRE(index < MOST_MEMOS);
        HashMap *own = AS(HashMap, kept(py_dict_copy(dict), ABSENT, ABSENT));
        program->memos[index].dict = AS(HashMap, dict), program->memos[index].as_loaded = *AS(HashMap, dict);
        program->memo_count++;
        *AS(HashMap, dict) = *own;
    }
    kept(value, dict, key);
}

/* Returns what to use as the answer from now on. It lies outside the call's memory, so nothing can change it. */
V py_remember(V function, uint64_t question, V answer) {
    if (IS_HEAP(answer)) {
        if (!has_room()) return answer;
        answer = kept(answer, ABSENT, ABSENT);
    }
    slots[question % SLOTS].question = question, slots[question % SLOTS].function = function;
    return slots[question % SLOTS].answer = answer;
}

/* Call it only while no value is in use. Answers belong to one program, so it also forgets those of any other. */
void py_forget_if_full(void) {
    static int64_t owner;
    if (owner != py_machine.program->serial || (start && start + BYTES - top < SPARE)) {
        if (owner) {
            memset(slots, 0, sizeof slots);
            memset(py_tables, 0, sizeof py_tables);
            memset(py_hashes, 0, sizeof py_hashes);
        }
        for (Program *program = py_machine.program; program->memo_count; program->memo_count--)
            *program->memos[program->memo_count - 1].dict = program->memos[program->memo_count - 1].as_loaded;
        owner = py_machine.program->serial;
        top = start;
    }
}
