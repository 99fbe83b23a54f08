# Loads a translated game, and copies Python's values into the form that it uses.

from libc.string cimport memcpy
from posix.dlfcn cimport RTLD_GLOBAL, RTLD_LOCAL, RTLD_NOW, dlerror, dlopen, dlsym
from posix.mman cimport PROT_NONE, mprotect

import cmath
import enum
import itertools
import mmap
import os
from collections import Counter, defaultdict, deque
from fractions import Fraction
from types import FunctionType

from ..errors import BadCircumstances, HandedBack, NotTranslated
from ..recipe import cells_of, follow, is_routine, name_of, summary_of, word_of

ARENA_BYTES = 64 << 20  # for the states of one line of play, and again for a game's constants

cdef Py_ssize_t _HEADROOM = 1024  # enough for any one object, apart from its items
cdef int _DEEPEST = 2000  # of values within values

_serials = itertools.count(1)


cdef class Arena:
    """Memory from which values are cut one after another. It costs nothing until it is used."""

    cdef unsigned char[::1] _memory

    def __init__(self):
        self._memory = mmap.mmap(-1, ARENA_BYTES, access=mmap.ACCESS_COPY)

    cdef void begin(self) noexcept:
        py_machine.base = py_machine.top = <char *>&self._memory[0]
        py_machine.limit = py_machine.base + self._memory.shape[0]

    cdef seal(self):
        """Give up what has not been used, which would still count against a confined process's limit."""
        cdef Py_ssize_t page = mmap.PAGESIZE
        cdef Py_ssize_t used = ((py_machine.top - <char *>&self._memory[0]) // page + 2) * page
        if used < self._memory.shape[0]:
            mprotect(&self._memory[used], self._memory.shape[0] - used, PROT_NONE)


cdef class Library:
    """One translation of one game, loaded into this process. Raises `NotTranslated` if it does not fit the game."""

    cdef Entry *entries
    cdef Program program
    cdef MoveCodes codes
    cdef Reader reader
    cdef bint fingerprints_every_field
    cdef Arena _arena
    cdef V *_table  # the C code's own, which another library from the same file may fill too
    cdef void **_adapters
    cdef V[::1] _constants
    cdef unsigned char[::1] _classes
    cdef dict _callables, _layouts, _alphabet, _met, _copies
    cdef list _places

    def __init__(self, path, recipe, given):
        """`given` has the roots of the recipe's routes."""
        # Translated code finds the runtime in this very module.
        if not dlopen(os.fsencode(__file__), RTLD_NOW | RTLD_GLOBAL):
            raise BadCircumstances(f"the runtime cannot be shared: {os.fsdecode(dlerror())}")
        cdef void *handle = dlopen(os.fsencode(path), RTLD_NOW | RTLD_LOCAL)
        if not handle:
            raise BadCircumstances(f"the compiled rules do not load: {os.fsdecode(dlerror())}")
        self.entries = <Entry *>dlsym(handle, "py_entries")
        self._table, self._adapters = <V *>dlsym(handle, "py_constants"), <void **>dlsym(handle, "py_callables")
        self._callables = {name: index for index, name in enumerate(recipe.callables)}
        self._layouts = {layout.name: (number, layout.fields) for number, layout in enumerate(recipe.classes, 1)}
        self._places, self._alphabet, self._met, self._copies = recipe.places, {}, dict(given), {}
        self._constants = memoryview(bytearray(8 * len(recipe.constants))).cast("l")
        self._classes = bytearray(sizeof(Class) * (len(recipe.classes) + 1))
        self.program.serial, self.program.classes = next(_serials), <Class *>&self._classes[0]
        self.fingerprints_every_field = all(each.fingerprinted + 1 >> len(each.fields) for each in recipe.classes)
        self.codes, self._arena = MoveCodes(), Arena()
        try:
            self._load(recipe)
        except HandedBack as error:
            raise NotTranslated(f"a constant cannot be used: {error}") from None

    cdef _load(self, recipe):
        disown()
        self._arena.begin()
        cdef int index, number
        found, copier = [], Copier(self, self._copies)
        for index, (route, summary, is_used) in enumerate(recipe.constants):
            try:
                found.append(follow(route, found, self._met))
            except (LookupError, AttributeError):
                raise NotTranslated("its constants are not those that it was translated with") from None
            if summary_of(found[index]) != summary:
                raise NotTranslated("its constants are not those that it was translated with")
            self._constants[index] = copier.copy(found[index]) if is_used else ABSENT
        for number, layout in enumerate(recipe.classes, 1):
            self._describe(&self.program.classes[number], layout)
        self.activate()
        copier.fill_dicts()
        self._arena.seal()
        self.program.constants, self.program.constants_end = py_machine.base, py_machine.top

    cdef _describe(self, Class *record, layout):
        for index, constant in enumerate(layout.methods):
            record.methods[<int>index] = ABSENT if constant is None else self._constants[<int>constant]
        record.compared, record.fingerprinted = layout.compared, layout.fingerprinted
        record.by_fields, record.is_hashable, record.is_ordered = layout.by_fields, layout.is_hashable, layout.is_ordered
        record.is_enum, record.is_its_value = layout.is_enum, layout.is_its_value

    cdef void activate(self) noexcept:
        """Make it the one whose code runs. No value of another may be in use."""
        memcpy(self._table, &self._constants[0], 8 * self._constants.shape[0])
        py_machine.program, py_machine.place = &self.program, -1
        py_forget_if_full()

    cdef V copy_of(self, value) except? 0:
        """Copy a value into the arena that is in use. Whatever it shares with the constants stays shared."""
        copier = Copier(self, {})
        cdef V word = copier.copy(value)
        copier.fill_dicts()
        return word

    cdef failure(self):
        """The error for the call that has just been handed back."""
        place = self._places[py_machine.place] if py_machine.place >= 0 else None
        py_machine.place = -1
        return HandedBack(py_machine.why.decode() or place.why, place)

    cdef uint8_t byte_for(self, Py_UCS4 character) except? 0:
        if character < 128:
            return character
        cdef int size = self.program.alphabet_size
        if character not in self._alphabet:
            if size == 128:
                raise HandedBack("its texts have over 128 different characters outside ASCII")
            self.program.alphabet[size] = character
            self.program.is_symbol[size] = not (character.isalnum() or character.isspace() or character.islower() or character.isupper())
            self._alphabet[character], self.program.alphabet_size = 128 + size, size + 1
        return self._alphabet[character]

    cdef str text_of(self, V text):
        cdef Bytes spelled = bytes_of(&text)
        codes = [spelled.at[at] for at in range(spelled.count)]
        return "".join([chr(code if code < 128 else self.program.alphabet[<int>code - 128]) for code in codes])


cdef V _put(V dict, V pair) noexcept:
    py_dict_put(dict, ITEMS(pair)[0], ITEMS(pair)[1])
    return PY_NONE


cdef bint _is_of(value, str expected) except -1:
    """To translated code, an `int` is one that fits in a word, and a `float` is not NaN."""
    kind = type(value)
    return name_of(kind) == expected and (kind is not int or word_of(value) is not None) and (kind is not float or value == value)


cdef class Copier:
    """Copies one value, with all that it holds. What it has no form for becomes an object that nothing can use."""

    cdef Library _library
    cdef dict _copies  # by id, each value with its copy
    cdef list _entries  # for dicts. Hashing a key may run translated code, which needs everything else to be ready.
    cdef int _depth

    def __init__(self, Library library, dict copies):
        self._library, self._copies, self._entries = library, copies, []

    cdef V copy(self, value) except? 0:
        word = word_of(value)
        if word is not None:
            return <V><uint64_t>(word % 2**64)
        known = self._library._copies.get(id(value)) or self._copies.get(id(value))
        if known is not None:
            return known[1]
        self._depth += 1
        if self._depth > _DEEPEST:
            raise HandedBack("a value is nested too deeply")
        self._make_room(0)
        word = self._keep(value, self._new(value))
        self._depth -= 1
        return word

    cdef fill_dicts(self):
        cdef V pair
        for dict, key, value in self._entries:
            self._make_room(0)
            pair = py_new_sequence(K_LIST, 2, 2)
            ITEMS(pair)[0], ITEMS(pair)[1] = key, value
            if py_run(_put, dict, pair, py_machine.base) == ABSENT:
                raise self._library.failure()

    cdef _make_room(self, Py_ssize_t size):
        if py_machine.limit - py_machine.top < size + _HEADROOM:
            raise HandedBack("it needs too much memory")

    cdef V _keep(self, value, V word) except? 0:
        """A container is kept before it is filled, since it may hold itself."""
        self._copies[id(value)] = value, word
        return word

    cdef V _new(self, value) except? 0:
        kind = type(value)
        if kind is str:
            return self._text(value)
        if kind is float and value == value:
            return py_float(value)
        if kind is complex and cmath.isfinite(value):
            return py_complex(value.real, value.imag)
        if kind is Fraction and abs(value) < 1 << 53:
            return py_builtin_ratio(py_float(float(value)))
        if kind is int and abs(value) < 1 << 126:
            return py_whole(<Whole><int64_t>(value >> 64) * (<Whole>1 << 64) + <Whole><uint64_t>(value % 2**64))
        if kind is tuple or kind is list or (kind is deque and value.maxlen is None):
            return self._sequence(value, K_TUPLE if kind is tuple else K_LIST if kind is list else K_DEQUE, 0)
        if kind is bytes or kind is bytearray:
            return self._sequence(value, K_BYTES if kind is bytes else K_BYTEARRAY, 0)
        if kind is set or kind is frozenset:
            return self._set(value)
        if kind is dict or kind is Counter or (kind is defaultdict and value.default_factory is not None):
            return self._dict(value)
        if kind is range and max(abs(value.start), abs(value.stop), abs(value.step)) < 1 << 60:
            return py_builtin_range(INT(value.start), INT(value.stop), INT(value.step))
        if kind is slice and all([word_of(part) is not None for part in (value.start, value.stop, value.step)]):
            return py_builtin_slice(self.copy(value.start), self.copy(value.stop), self.copy(value.step))
        if is_routine(value) and name_of(value) in self._library._callables:
            return self._routine(value)
        if name_of(kind) in self._library._layouts:
            self._library._met.setdefault(name_of(kind), kind)
            class_id, fields = self._library._layouts[name_of(kind)]
            for name, expected in fields.items():
                if expected is not None and hasattr(value, name) and not _is_of(getattr(value, name), expected):
                    raise HandedBack(f"the field {name} has a type that it has nowhere else")
            if not isinstance(value, tuple):
                return self._instance(value, class_id, fields)
            if len(value) == len(fields):
                return self._sequence(value, K_TUPLE, class_id)
        cdef Head *foreign = <Head *>py_allocate(sizeof(Head))
        foreign[0] = NEW_HEAD(K_FOREIGN, 0, 0)
        return VALUE(foreign)

    cdef V _text(self, str text) except? 0:
        self._make_room(len(text))
        cdef uint8_t *room = <uint8_t *>py_allocate((len(text) + 7) & ~7)
        for index, character in enumerate(text):
            room[<Py_ssize_t>index] = self._library.byte_for(character)
        return py_text_from(room, len(text))

    cdef V _sequence(self, items, int kind, int class_id) except? 0:
        self._make_room(8 * len(items))
        cdef V sequence = self._keep(items, py_new_sequence(kind, len(items), len(items)))
        HEAD(sequence).class_id = class_id
        for index, item in enumerate(items):
            ITEMS(sequence)[<Py_ssize_t>index] = self.copy(item)
        self._make_room(0)
        return py_tuple_of(len(items), ITEMS(sequence)) if type(items) is tuple and len(items) <= 3 else sequence

    cdef V _set(self, items) except? 0:
        """Each item keeps its slot, so that the set is gone through in the same order, now and after any change."""
        cdef PySetObject *original = <PySetObject *>items
        cdef Py_ssize_t slot
        self._make_room(sizeof(SetEntry) * (original.mask + 1))
        cdef V word = self._keep(items, py_new_set(K_SET if type(items) is set else K_FROZENSET, original.mask + 1))
        cdef HashSet *copy = <HashSet *>HEAD(word)
        copy.head.length, copy.fill, copy.finger = len(items), original.fill, original.finger
        for slot in range(original.mask + 1):
            if original.table[slot].key != NULL:
                copy.table[slot].hash = original.table[slot].hash
                copy.table[slot].key = DELETED if original.table[slot].hash == -1 else self.copy(<object>original.table[slot].key)
                copy.filter |= <uint64_t>-1 if copy.table[slot].key & 1 else FILTER_BIT(copy.table[slot].key)
        return word

    cdef V _dict(self, mapping) except? 0:
        make = mapping.default_factory if type(mapping) is defaultdict else None
        cdef V missing = INT(0) if type(mapping) is Counter else ABSENT if make is None else self.copy(make)
        self._make_room(0)
        word = self._keep(mapping, py_new_dict(missing))
        for key, value in mapping.items():
            entry = word, self.copy(key), self.copy(value)
            self._entries.append(entry)
        return word

    cdef V _routine(self, routine) except? 0:
        name, cells = name_of(routine), list(cells_of(routine).values()) if isinstance(routine, FunctionType) else []
        self._library._met.setdefault(name, routine)
        self._make_room(16 * len(cells))
        cdef V blank = py_new_sequence(K_LIST, len(cells), len(cells))
        cdef V word = py_new_function(self._library._adapters[<int>self._library._callables[name]], len(cells), ITEMS(blank))
        self._keep(routine, word)
        for index, cell in enumerate(cells):
            CELLS(word)[<Py_ssize_t>index] = self.copy(cell)
        if isinstance(routine, enum.EnumType):
            (<Function *>HEAD(word)).members = self.copy(tuple(routine))
        return word

    cdef V _instance(self, instance, int class_id, dict fields) except? 0:
        cdef V word = self._keep(instance, py_new_object(class_id, len(fields)))
        if isinstance(instance, enum.Enum) or type(instance).__hash__ is object.__hash__:
            (<Object *>HEAD(word)).identity = hash(instance)
        for index, name in enumerate(fields):
            FIELDS(word)[<Py_ssize_t>index] = self.copy(getattr(instance, name)) if hasattr(instance, name) else ABSENT
        return word
