/* Texts and their methods. */

#include "internal.h"

uint8_t *py_text_room(int64_t count) { return py_allocate((count + 7) & ~(int64_t)7); }

/* A long text shares the bytes, so they must last as long as it does. */
Text py_text_from(const uint8_t *bytes, int64_t count) {
    if (count <= 7) {
        uint64_t word = count << 3 | 2;
        for (int64_t index = 0; index < count; index++) word |= (uint64_t)bytes[index] << (8 + 8 * index);
        return word;
    }
    LongText *text = py_allocate(sizeof(LongText));
    *text = (LongText){NEW_HEAD(K_TEXT, 0, count), bytes};
    return VALUE(text);
}

uint32_t py_code_point(uint8_t byte) { return byte < 128 ? byte : py_machine.program->alphabet[byte - 128]; }

Text py_as_text_slow(V value) {
    value = unwrapped(value);
    if (!IS_TEXT(value)) py_hand_back("a text was expected");
    return value;
}

Text py_character_of(V code) {
    Program *program = py_machine.program;
    int64_t wanted = NUMBER(py_as_int(code));
    if (wanted >= 0 && wanted < 128) return CHARACTER(wanted);
    for (int index = 0; index < program->alphabet_size; index++)
        if (program->alphabet[index] == wanted) return CHARACTER(128 + index);
    py_hand_back("chr() gives a character outside ASCII that no text of the game has");
}

Int py_code_of(V character) {
    REQUIRE((character & 0xFF) == CHARACTER(0));
    return INT(py_code_point(character >> 8));
}

Text py_concatenate_texts(V a, V b) {
    Bytes one = bytes_of(&a), other = bytes_of(&b);
    uint8_t *room = py_text_room(one.count + other.count);
    memcpy(room, one.at, one.count);
    memcpy(room + one.count, other.at, other.count);
    return py_text_from(room, one.count + other.count);
}

Text py_method_join(V self, V iterable) {
    V parts = IS_SEQUENCE(iterable) ? iterable : py_builtin_list(iterable);
    Bytes between = bytes_of(&self);
    int64_t count = LENGTH(parts), most = 8;
    const V *items = ITEMS(parts);
    py_spend(count);
    V others = 0; /* none, if every part is one character */
    for (int64_t index = 0; index < count; index++) others |= (items[index] & 0xFF) ^ CHARACTER(0);
    if (!others && !between.count) {
        uint8_t *restrict room = py_text_room(count);
        for (int64_t index = 0; index < count; index++) room[index] = items[index] >> 8;
        return py_text_from(room, count);
    }
    for (int64_t index = 0; index < count; index++)
        most += between.count + (IS_SHORT(items[index]) ? 7 : NUMBER(py_builtin_len(py_as_text(items[index]))));
    uint8_t *room = py_text_room(most), *next = room;
    for (int64_t index = 0; index < count; index++) {
        V part = IS_SHORT(items[index]) ? items[index] : unwrapped(items[index]);
        if (index && between.count == 1) *next++ = between.at[0];
        if (index && between.count > 1) next = (uint8_t *)memcpy(next, between.at, between.count) + between.count;
        if (IS_SHORT(part)) { /* a whole word is quicker to write, and there is room for it */
            uint64_t word = (uint64_t)part >> 8;
            next = (uint8_t *)memcpy(next, &word, 8) + WORD_LENGTH(part);
        } else {
            next = (uint8_t *)memcpy(next, AS(LongText, part)->bytes, LENGTH(part)) + LENGTH(part);
        }
    }
    return py_text_from(room, next - room);
}

/* Searching */

static int matches(Bytes text, Bytes part, int64_t at) {
    return at >= 0 && at + part.count <= text.count && !memcmp(text.at + at, part.at, part.count);
}

int64_t py_find_text(Bytes text, Bytes part, int64_t from) {
    py_spend(text.count >> 2);
    if (!part.count) return from <= text.count ? from : -1;
    if (part.count == 1 && from < text.count) {
        const uint8_t *found = memchr(text.at + from, part.at[0], text.count - from);
        return found ? found - text.at : -1;
    }
    for (int64_t at = from; at + part.count <= text.count; at++)
        if (text.at[at] == part.at[0] && matches(text, part, at)) return at;
    return -1;
}

Int py_method_find(V self, V part, Optional start, Optional stop) {
    if (IS_BYTES(self)) {
        Items items = {ITEMS(self), stop == ABSENT ? LENGTH(self) : py_clamp_index(stop, LENGTH(self), LENGTH(self))};
        return INT(py_find_item(items, py_byte(part), start == ABSENT ? 0 : py_clamp_index(start, LENGTH(self), 0)));
    }
    Bytes text = bytes_of(&self), sought = bytes_of(&part);
    int64_t length = text.count, from = start == ABSENT ? 0 : py_clamp_index(start, length, 0);
    REQUIRE(sought.count || start == ABSENT);
    if (stop != ABSENT) text.count = py_clamp_index(stop, length, length);
    return INT(py_find_text(text, sought, from));
}

Int py_method_rfind(V self, V part) {
    Bytes text = bytes_of(&self), sought = bytes_of(&part);
    int64_t at = text.count;
    py_spend(at);
    while (at >= 0 && !matches(text, sought, at)) at--;
    return INT(at);
}

Int py_count_text(V self, V part) {
    Bytes text = bytes_of(&self), sought = bytes_of(&part);
    int64_t count = 0;
    py_spend(text.count >> 2);
    if (!sought.count) return INT(text.count + 1);
    if (sought.count == 1)
        for (int64_t at = 0; at < text.count; at++) count += text.at[at] == sought.at[0];
    else
        for (int64_t at = 0; (at = py_find_text(text, sought, at)) >= 0; at += sought.count) count++;
    return INT(count);
}

static int has_end(V self, V end, int is_suffix) {
    Bytes text = bytes_of(&self);
    if (IS_TUPLE(end)) {
        FOR_EACH(each, end)
            if (has_end(self, py_as_text(each), is_suffix)) return 1;
        return 0;
    }
    Bytes part = bytes_of(&end);
    return matches(text, part, is_suffix ? text.count - part.count : 0);
}

Bool py_method_startswith(V self, V prefix) { return BOOL(has_end(self, prefix, 0)); }
Bool py_method_endswith(V self, V suffix) { return BOOL(has_end(self, suffix, 1)); }

Text py_method_removeprefix(V self, V prefix) {
    return has_end(self, py_as_text(prefix), 0) ? py_slice(self, py_builtin_len(py_as_text(prefix)), PY_NONE) : self;
}

Text py_method_removesuffix(V self, V suffix) {
    if (!has_end(self, py_as_text(suffix), 1)) return self;
    return py_slice(self, INT(0), py_builtin_len(self) - py_builtin_len(py_as_text(suffix)));
}

/* Kinds of character. Outside ASCII they are known only for symbols, which are of none. */

enum { DIGIT = 1, UPPER = 2, LOWER = 4, SPACE = 8, OTHER = 16 };

static int kind_of(uint8_t byte) {
    if (byte >= 128 && !py_machine.program->is_symbol[byte - 128]) py_hand_back("it classifies a letter outside ASCII");
    if (byte == ' ' || (byte >= '\t' && byte <= '\r') || (byte >= 0x1C && byte <= 0x1F)) return SPACE;
    return byte >= '0' && byte <= '9'   ? DIGIT
           : byte >= 'A' && byte <= 'Z' ? UPPER
           : byte >= 'a' && byte <= 'z' ? LOWER
                                        : OTHER;
}

/* Whether it has a character of a `wanted` kind, and otherwise only those of an `ignored` one. */
static Bool is_all(V self, int wanted, int ignored) {
    Bytes text = bytes_of(&self);
    int kinds = 0;
    py_spend(text.count);
    for (int64_t at = 0; at < text.count; at++) kinds |= kind_of(text.at[at]);
    return BOOL(kinds & wanted && !(kinds & ~(wanted | ignored)));
}

Bool py_method_isdigit(V self) { return is_all(self, DIGIT, 0); }
Bool py_method_isalpha(V self) { return is_all(self, UPPER | LOWER, 0); }
Bool py_method_isalnum(V self) { return is_all(self, DIGIT | UPPER | LOWER, 0); }
Bool py_method_isupper(V self) { return is_all(self, UPPER, ~LOWER); }
Bool py_method_islower(V self) { return is_all(self, LOWER, ~UPPER); }

static Text with_case_changed(V self, int kinds) {
    Bytes text = bytes_of(&self);
    uint8_t *room = py_text_room(text.count);
    for (int64_t at = 0; at < text.count; at++) room[at] = text.at[at] ^ (kind_of(text.at[at]) & kinds ? 0x20 : 0);
    return py_text_from(room, text.count);
}

Text py_change_case_slow(V text, uint8_t first) { return with_case_changed(text, first == 'A' ? UPPER : LOWER); }
Text py_method_swapcase(V self) { return with_case_changed(self, UPPER | LOWER); }

/* Taking apart */

static int is_among(uint8_t byte, V characters) {
    if (characters == ABSENT || characters == PY_NONE) return kind_of(byte) == SPACE;
    return py_find_text(bytes_of(&characters), (Bytes){&byte, 1}, 0) >= 0;
}

static Text stripped(V self, V characters, int on_left, int on_right) {
    Bytes text = bytes_of(&self);
    REQUIRE(characters == ABSENT || characters == PY_NONE || IS_TEXT(characters));
    while (on_left && text.count && is_among(text.at[0], characters)) text.at++, text.count--;
    while (on_right && text.count && is_among(text.at[text.count - 1], characters)) text.count--;
    return py_text_from(text.at, text.count);
}

Text py_method_strip(V self, Optional characters) { return stripped(self, characters, 1, 1); }
Text py_method_lstrip(V self, Optional characters) { return stripped(self, characters, 1, 0); }
Text py_method_rstrip(V self, Optional characters) { return stripped(self, characters, 0, 1); }

static List words(V self, uint64_t most_splits) {
    V list = py_new_sequence(K_LIST, 0, 4);
    Bytes text = bytes_of(&self);
    for (int64_t at = 0, end;; at = end) {
        while (at < text.count && kind_of(text.at[at]) == SPACE) at++;
        if (at == text.count) return list;
        for (end = at; end < text.count && (!most_splits || kind_of(text.at[end]) != SPACE);) end++;
        py_append(list, py_text_from(text.at + at, end - at));
        most_splits--;
    }
}

List py_method_split(V self, Optional sep, Optional maxsplit) {
    uint64_t most_splits =
        maxsplit == ABSENT ? -1 : NUMBER(py_as_int(maxsplit)); /* one below 0 is as good as endless */
    if (sep == ABSENT || sep == PY_NONE) return words(self, most_splits);
    Bytes text = bytes_of(&self), between = bytes_of(&sep);
    if (!between.count) py_raise(VALUE_ERROR);
    V list = py_new_sequence(K_LIST, 0, 4);
    int64_t at = 0;
    for (int64_t end; most_splits-- && (end = py_find_text(text, between, at)) >= 0; at = end + between.count)
        py_append(list, py_text_from(text.at + at, end - at));
    py_append(list, py_text_from(text.at + at, text.count - at));
    return list;
}

Text py_method_replace(V self, V old, V new, Optional count) {
    REQUIRE(IS_TEXT(old) && old != EMPTY_TEXT);
    return py_method_join(new, py_method_split(self, old, count));
}

static Tuple around(V self, V sep, Int at, int is_from_right) {
    if (sep == EMPTY_TEXT) py_raise(VALUE_ERROR);
    if (at < 0)
        return py_tuple_of(3, (V[]){is_from_right ? EMPTY_TEXT : self, EMPTY_TEXT, is_from_right ? self : EMPTY_TEXT});
    return py_tuple_of(3, (V[]){py_slice(self, PY_NONE, at), sep, py_slice(self, at + py_builtin_len(sep), PY_NONE)});
}

Tuple py_method_partition(V self, V sep) { return around(self, sep, py_method_find(self, sep, ABSENT, ABSENT), 0); }
Tuple py_method_rpartition(V self, V sep) { return around(self, sep, py_method_rfind(self, sep), 1); }
