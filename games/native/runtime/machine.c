/* The ways out of a call, and objects, functions and iterators in general. */

#include "internal.h"

Machine py_machine;

#define STEPS (1 << 24) /* of one call, so that a loop without end cannot hold up the process */
#define STACK_BYTES (128 << 10)
#define POISONED (1 << 18) /* bytes of the arena's free part. All of it would take too long. */
#define MOST_ARGUMENTS 16

/* The one way into translated code. Returns ABSENT if the call was handed back. It may change memory from `floor` up.
 */
V py_run(Entry entry, V one, V other, char *floor) {
    jmp_buf exit;
    py_machine.exit = py_machine.handler = &exit;
    py_machine.floor = floor;
    py_machine.fuel = STEPS;
    py_machine.deepest = (char *)((uintptr_t)&exit - STACK_BYTES);
    py_machine.is_sorting = 0;
    ASAN_POISON_MEMORY_REGION(py_machine.top, py_machine.limit - py_machine.top < POISONED ? 0 : POISONED);
    if (_setjmp(exit)) return ABSENT;
    return entry(one, other);
}

void py_hand_back(const char *why) {
    py_machine.why = why;
    _longjmp(*py_machine.exit, 1);
}

void py_unsupported(int place) {
    py_machine.place = place;
    py_hand_back("");
}

/* An error that nothing catches reaches the same place as a call that is handed back. */
void py_raise(int error) {
    py_machine.error = error;
    py_machine.why = "it raises an exception";
    _longjmp(*py_machine.handler, 1);
}

void py_overflow(void) { py_hand_back("a whole number grows too large"); }

void py_wrong_kind(void) { py_hand_back("this operation is not translated for such a value"); }

/* Call a method that compares or hashes. It may neither change nor raise anything, so it does not matter how often or
 * in which order it is called, and a container stays as it is while it is searched.
 */
V py_ask(V method, V self, V other) {
    char *floor = py_machine.floor;
    jmp_buf *handler = py_machine.handler;
    py_machine.floor = py_machine.top, py_machine.handler = py_machine.exit;
    V answer = call_method(method, self, other);
    py_machine.floor = floor, py_machine.handler = handler;
    return answer;
}

Any py_call_object(V object, int count, const V *arguments) {
    V method = method_of(object, M_CALL), all[MOST_ARGUMENTS];
    REQUIRE(method != ABSENT && count < MOST_ARGUMENTS);
    all[0] = object;
    for (int index = 0; index < count; index++) all[index + 1] = arguments[index];
    return py_call(method, count + 1, all);
}

V py_new_iterator(V (*next)(Iterator *), int slots) {
    Iterator *iterator = py_allocate(sizeof(Iterator) + slots * sizeof(V));
    iterator->head = NEW_HEAD(K_ITERATOR, 0, 0);
    iterator->next = next;
    return VALUE(iterator);
}

Any py_builtin_copy_object(V instance) {
    if (CLASS(instance)->is_enum) return instance;
    V copy = py_new_object(CLASS_ID(instance), LENGTH(instance));
    memcpy(FIELDS(copy), FIELDS(instance), LENGTH(instance) * sizeof(V));
    return copy;
}

/* `seen` has the copy of each thing that can change, by its address, so that what was shared stays shared. */
static V deep_copy(V value, V seen) {
    int kind = KIND(value);
    if (kind == K_WORD || kind == K_TEXT || kind == K_FLOAT || kind == K_COMPLEX || kind == K_WIDE || kind == K_RANGE)
        return value;
    V copy = py_method_get(seen, value - 1, PY_NONE);
    if (copy != PY_NONE) return copy;
    py_enter();
    if (kind == K_OBJECT) {
        py_dict_put(seen, value - 1, copy = py_builtin_copy_object(value));
        for (int64_t index = 0; copy != value && index < LENGTH(value); index++)
            FIELDS(copy)[index] = deep_copy(FIELDS(value)[index], seen);
    } else if (kind == K_DICT) {
        py_dict_put(seen, value - 1, copy = py_new_dict(AS(HashMap, value)->missing));
        FOR_EACH(key, value) py_dict_put(copy, deep_copy(key, seen), deep_copy(py_dict_item(value, key), seen));
    } else {
        REQUIRE(IS_SEQUENCE(value) || IS_SET(value));
        copy = py_new_sequence(IS_SET(value) ? K_LIST : kind, 0, LENGTH(value));
        HEAD(copy)->class_id = CLASS_ID(value);
        if (kind != K_TUPLE) py_dict_put(seen, value - 1, copy);
        FOR_EACH(item, value) py_append(copy, deep_copy(item, seen));
        if (IS_SET(value)) py_dict_put(seen, value - 1, copy = py_set_copy(kind, copy));
    }
    return copy;
}

Any py_builtin_deep_copy(V value) { return deep_copy(value, py_new_dict(ABSENT)); }

/* For a pattern of a sequence: the length of the subject, or -1 if it is no sequence. */
int64_t py_matched_length(V subject) {
    if (IS_BYTES(subject)) return -1;
    REQUIRE(KIND(subject) != K_FOREIGN);
    return IS_SEQUENCE(subject) || IS_PACKED(subject) || KIND(subject) == K_RANGE ? NUMBER(py_builtin_len(subject))
                                                                                  : -1;
}
