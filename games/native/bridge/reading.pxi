# Reads the slots of a translated state for a learned evaluation, just as games/learning/reader.py does in Python.

from ...learning import inputs as learning

cdef enum:
    CHOICE, NUMBERS, MEMBERS, BITS, MOVE_COUNT
cdef enum:
    DEEPEST_PATH = 6  # as `DEEPEST` in inputs.py
    MOST_REMEMBERED = 1 << 16

_KINDS = {"choice": CHOICE, "number": NUMBERS, "members": MEMBERS, "bits": BITS, "moves": MOVE_COUNT}
cdef int EXACT_BITS = learning.EXACT_BITS

cdef struct Step:
    int index  # of an item, or of a field in the class that was last met here; -1 if that has none
    int class_id  # -1 for an item


cdef struct Recent:
    V word
    int level


cdef inline bint is_lasting(V value) noexcept:
    """Whether the word will always stand for the same value."""
    return not IS_HEAP(value) or py_machine.program.constants <= <char *>value < py_machine.program.constants_end


@cython.final
cdef class NativeInput:
    cdef object input
    cdef int number, kind, levels, length, slots, depth, least
    cdef Step steps[DEEPEST_PATH]
    cdef WordMap known  # from a value, or its fingerprint, to its place among the names, plus 1
    cdef Recent recent[1024]  # the levels of items, by a hash of their words
    cdef int letters[256]  # and of characters; -1 until one is met

    def __init__(self, input, int number):
        self.input, self.number, self.kind, self.known = input, number, _KINDS[input.kind], WordMap()
        self.levels, self.length, self.slots, self.least = input.levels, input.length, input.slots, input.least
        for at in range(1024):
            self.recent[at].word, self.letters[at & 0xFF] = ABSENT, -1
        self.depth = min(len(input.path), DEEPEST_PATH)
        for depth, step in enumerate(input.path[:DEEPEST_PATH]):
            self.steps[<int>depth] = Step(-1, 0) if isinstance(step, str) else Step(step, -1)

    cdef inline int level_of(self, int64_t number) noexcept:
        cdef u64 size = max(number, -number)
        cdef int dropped = max(bits.highest(size | 1) + 1 - EXACT_BITS, 0)
        cdef int level = (dropped << (EXACT_BITS - 1)) + <int>(size >> dropped)
        return max(0, min((level if number > 0 else -level) - self.least, self.levels - 1))


cdef inline V item_of(V sequence, int64_t index) noexcept:
    """Of any sequence or text. It is None if there is no such item."""
    cdef V room[3]
    cdef Items items
    cdef Bytes text
    if IS_SEQUENCE(sequence) or IS_PACKED(sequence):
        items = items_of(sequence, room)
        return items.at[index] if index < items.count else PY_NONE
    if IS_SHORT(sequence) or KIND(sequence) == K_TEXT:
        text = bytes_of(&sequence)
        return CHARACTER(text.at[index]) if index < text.count else PY_NONE
    return PY_NONE


cdef V _members(V container, V _) noexcept:
    return py_builtin_list(py_method_items(container) if KIND(container) == K_DICT else container)


@cython.final
cdef class NativeReader(Reader):
    """For positions of one `Library`."""

    cdef Library _library
    cdef list _parts
    cdef dict _classes  # by id: the names of the fields, those of them that tell instances apart, and whether it is an enum

    def __init__(self, inputs, Library library):
        if inputs[0].kind == "members":
            raise ValueError("the first input cannot be of members")
        Reader.__init__(self, inputs)
        self._library, self._parts = library, [NativeInput(each, number) for number, each in enumerate(inputs)]
        self._classes = {}
        for class_id, fields in library._layouts.values():
            telling = [name for index, name in enumerate(fields) if library.program.classes[<int>class_id].compared >> <int>index & 1]
            self._classes[class_id] = list(fields), sorted(telling), library.program.classes[<int>class_id].is_enum

    cpdef bint read(self, UsersPosition position) except -1:
        cdef NativePosition native = <NativePosition?>position
        cdef int moves = native.count_moves(self.scratch), slot
        cdef V value, state = native._here().state
        cdef char *mark = py_machine.top
        cdef int *out = &self.levels[0]
        cdef NativeInput part
        for part in self._parts:
            value = self._follow(part, state)
            if part.kind == MOVE_COUNT:
                out[0] = part.level_of(moves)
            elif part.kind == BITS:
                self._read_bits(part, value, out)
            elif part.kind == MEMBERS:
                self._read_members(native, part, value, out)
            elif not part.length:
                out[0] = self._level(native, part, value)
            elif IS_SEQUENCE(value) and LENGTH(value) >= part.length:
                for slot in range(part.length):
                    out[slot] = self._recalled(native, part, ITEMS(value)[slot])
            elif KIND(value) == K_TEXT and LENGTH(value) >= part.length:
                self._read_text(native, part, bytes_of(&value).at, out)
            else:
                for slot in range(part.length):
                    out[slot] = self._recalled(native, part, item_of(value, slot))
            out += part.slots
        py_machine.top = mark

    cdef inline int _recalled(self, NativePosition native, NativeInput part, V item) except -1:
        cdef Recent *recent = &part.recent[SCATTER(item) >> 54]
        if recent.word != item:
            recent[0] = Recent(item if is_lasting(item) else ABSENT, self._level(native, part, item))
        return recent.level

    cdef inline bint _read_text(self, NativePosition native, NativeInput part, const uint8_t *text, int *out) except -1:
        cdef int slot
        for slot in range(part.length):
            if part.letters[text[slot]] < 0:
                part.letters[text[slot]] = self._level(native, part, CHARACTER(text[slot]))
            out[slot] = part.letters[text[slot]]

    cdef inline V _follow(self, NativeInput part, V value) except? 0:
        cdef Step *step
        cdef int depth
        for depth in range(part.depth):
            step = &part.steps[depth]
            if step.class_id < 0:
                value = item_of(value, step.index)
                continue
            if KIND(value) != K_OBJECT:
                return PY_NONE
            if CLASS_ID(value) != step.class_id:
                fields, name = self._classes.get(CLASS_ID(value), [[]])[0], part.input.path[depth]
                step[0] = Step(fields.index(name) if name in fields else -1, CLASS_ID(value))
            value = FIELDS(value)[step.index] if 0 <= step.index < LENGTH(value) else ABSENT
        return PY_NONE if value == ABSENT else value

    cdef inline int _level(self, NativePosition native, NativeInput part, V value) except -1:
        if part.kind == CHOICE or part.kind == MEMBERS:
            return self._number_of_word(native, part, value)
        if IS_INT(value):
            return part.level_of(NUMBER(value))
        number = learning.whole_number(self._python_value(value, 1))
        return 0 if number is None else part.level_of(max(-(1 << 61), min(number, 1 << 61)))

    cdef inline int _number_of_word(self, NativePosition native, NativeInput part, V value) except -1:
        cdef uint64_t key = <uint64_t>(native._run(_fingerprint, value, PY_NONE) if IS_HEAP(value) else value ^ ABSENT)
        cdef int number = part.known.get(key)
        return number - 1 if number else self._look_up(part, value, key)

    cdef int _look_up(self, NativeInput part, V value, uint64_t key) except -1:
        number = 0 if value == DELETED else self.number_named(part.number, learning.name_of(learning.plain(self._python_value(value, 8))))
        if part.known._count < MOST_REMEMBERED:
            part.known.put(key, number + 1)
        return number

    cdef inline void _read_bits(self, NativeInput part, V value, int *out) noexcept:
        cdef Whole number = NUMBER(value) if IS_INT(value) else (<Wide *>HEAD(value)).number if KIND(value) == K_WIDE else 0
        cdef int bit
        for bit in range(part.length):
            out[bit] = <int>number & 1
            number >>= 1

    cdef inline bint _read_members(self, NativePosition native, NativeInput part, V value, int *out) except -1:
        """A member with no name has the number 0, and is counted in the slot before the first, which is then put back."""
        cdef HashSet *members = <HashSet *>HEAD(value)
        cdef int index, number, before = (out - 1)[0], most = part.levels - 1
        cdef V item
        memset(out, 0, part.slots * sizeof(int))
        if KIND(value) == K_SET or KIND(value) == K_FROZENSET:
            for index in range(members.mask + 1):
                item = members.table[index].key
                out[self._recalled(native, part, DELETED if item == ABSENT else item) - 1] = 1
        elif IS_SHORT(value) or IS_PACKED(value) or KIND(value) <= K_DICT:
            value = value if IS_SEQUENCE(value) else native._run(_members, value, PY_NONE)
            for index in range(LENGTH(value)):
                number = self._recalled(native, part, ITEMS(value)[index])
                out[number - 1] = min(out[number - 1] + 1, most)
        (out - 1)[0] = before

    cdef object _python_value(self, V value, int depth):
        """Enough of it for `plain`."""
        cdef V room[3]
        cdef Items items
        cdef int index, kind = KIND(value)
        if IS_INT(value) or IS_BOOL(value):
            return NUMBER(value)
        if IS_SHORT(value) or kind == K_TEXT:
            return self._library.text_of(value)
        if kind == K_FLOAT:
            return (<Real *>HEAD(value)).number
        if kind == K_COMPLEX:
            return complex((<Complex *>HEAD(value)).real, (<Complex *>HEAD(value)).imag)
        if kind == K_WIDE:
            return <object><int64_t>((<Wide *>HEAD(value)).number >> 64) << 64 | <object><uint64_t>(<Wide *>HEAD(value)).number
        if kind == K_OBJECT and CLASS_ID(value):
            fields, telling, is_enum = self._classes[CLASS_ID(value)]
            if is_enum:
                return self._python_value(FIELDS(value)[<int>fields.index("_name_")], 0)
            if depth:
                return tuple([self._python_value(FIELDS(value)[<int>fields.index(name)], depth - 1) for name in telling]) or None
        if depth and (IS_PACKED(value) or kind <= K_DICT):
            members = value if IS_PACKED(value) or IS_SEQUENCE(value) else py_run(_members, value, PY_NONE, py_machine.top)
            if <V>members == ABSENT:
                raise self._library.failure()
            items = items_of(members, room)
            found = [self._python_value(items.at[index], depth - 1) for index in range(items.count)]
            return frozenset(found) if K_SET <= kind <= K_DICT else tuple(found)
        return None
