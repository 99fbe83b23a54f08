cimport cython


@cython.final
cdef class PgnGame:
    cdef public long long line
    cdef public dict tags, tag_lines
    cdef public list words, word_lines, numbers, comments
    cdef public object result, fault
    cdef public long long variations


@cython.final
cdef class _Splitter:
    cdef object _lines, _unread
    cdef str _variant
    cdef list _done
    cdef PgnGame _game
    cdef bint _begun, _in_moves, _after_gap
    cdef long long _depth, _opened, _size

    cdef _next_line(self)
    cdef _take_line(self, number, str line)
    cdef _unquoted_tag(self, str line)
    cdef bint _is_aside(self, str line) except? -1
    cdef _scan(self, number, str line)
    cdef _take_word(self, line, str word)
    cdef _take_number(self, line, count, bint for_first_seat)
    cdef _take_comment(self, line, str text)
    cdef _take_tag(self, line, str name, str value)
