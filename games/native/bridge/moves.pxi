# Gives each move of a translated game the integer by which the search knows it.

from libc.string cimport memcpy

import zlib

from ...contract import LONGEST_MOVE

cdef uint64_t EACH_BYTE = 0x0101010101010101

# By a word's lowest byte. For a short text, these bits turn all bytes but its characters into spaces. For any other
# word, and for the empty text, they make the lowest byte 0.
cdef uint64_t PADDING[256]
PADDING = list(range(256))
for _length in range(1, 8):
    PADDING[_length << 3 | 2] ^= int.from_bytes(b" " + bytes(_length) + b" " * (7 - _length), "little")


cdef inline bint are_plain(Items moves) noexcept:
    """Whether each is 1 to 7 printable characters of ASCII. A byte below 0x20 or above 0x7E sets its highest bit."""
    cdef uint64_t word, faults = 0
    cdef int64_t index
    for index in range(moves.count):
        word = <uint64_t>moves.at[index] ^ PADDING[moves.at[index] & 0xFF]
        faults |= (word - 0x20 * EACH_BYTE) | (word + EACH_BYTE)
    return not faults & 0x80 * EACH_BYTE


@cython.final
cdef class WordMap:
    """A table from one word to another. Neither may be 0."""

    cdef uint64_t[::1] _words  # each key, and then its value
    cdef uint64_t _mask, _count

    def __init__(self):
        self._allocate(256)

    cdef _allocate(self, size):
        self._words, self._mask, self._count = memoryview(bytearray(16 * size)).cast("L"), size - 1, 0

    cdef inline uint64_t _slot_of(self, uint64_t key) noexcept:
        cdef uint64_t slot = (key * <uint64_t>0x9E3779B97F4A7C15) >> 32 & self._mask
        while self._words[2 * slot] != key and self._words[2 * slot]:
            slot = (slot + 1) & self._mask
        return slot

    cdef inline uint64_t get(self, uint64_t key) noexcept:
        return self._words[2 * self._slot_of(key) + 1]

    cdef put(self, uint64_t key, uint64_t value):
        cdef uint64_t[::1] old = self._words
        cdef Py_ssize_t slot
        if 4 * self._count > self._mask:
            self._allocate(4 * (self._mask + 1))
            for slot in range(old.shape[0] // 2):
                if old[2 * slot]:
                    self.put(old[2 * slot], old[2 * slot + 1])
        slot = self._slot_of(key)
        self._words[2 * slot], self._words[2 * slot + 1] = key, value
        self._count += 1


@cython.final
cdef class MoveCodes:
    cdef WordMap _codes, _moves
    cdef dict texts
    cdef list _long_moves  # the memory of those that do not fit in a word

    def __init__(self):
        self._codes, self._moves, self.texts, self._long_moves = WordMap(), WordMap(), {}, []

    cdef inline V move_of(self, int code) noexcept:
        return <V>self._moves.get(code)

    cdef inline int code_of(self, Library library, V move) except -1:
        if not (IS_SHORT(move) or KIND(move) == K_TEXT):
            raise HandedBack("a move is not a text")
        cdef uint64_t key = <uint64_t>move if IS_SHORT(move) else py_fingerprint(move) | 1
        cdef int code = self._codes.get(key)
        return code if code else self._add(library.text_of(move), move, key)

    cdef int _add(self, str text, V move, uint64_t key) except -1:
        if not (0 < len(text) <= LONGEST_MOVE and text.isprintable()):
            raise HandedBack("a move is not a short and printable text")
        code = (1 << 16) | (zlib.crc32(text.encode()) & 0xFFFF)
        while code in self.texts:
            code += 1 << 16
        self.texts[code] = text
        self._codes.put(key, code)
        self._moves.put(code, move if IS_SHORT(move) else self._lasting(move))
        return code

    cdef V _lasting(self, V move) except? 0:
        memory = bytearray(sizeof(LongText) + LENGTH(move))
        cdef LongText *copy = <LongText *><char *>memory
        copy.head = HEAD(move)[0]
        copy.bytes = <const uint8_t *>memcpy(copy + 1, bytes_of(&move).at, LENGTH(move))
        self._long_moves.append(memory)
        return VALUE(copy)
