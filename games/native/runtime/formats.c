/* str(), repr() and format(). */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

/* The bytes are copied. */
static Text text(const char *bytes) {
    size_t count = strlen(bytes);
    return py_text_from(count <= 7 ? (const uint8_t *)bytes : memcpy(py_text_room(count), bytes, count), count);
}

static Text digits_of(unsigned __int128 size, int base) {
    char digits[130], *first = digits + sizeof digits - 1;
    *first = 0;
    for (; size >> 64; size /= base) *--first = "0123456789abcdef"[size % base];
    for (uint64_t rest = size, is_first = 1; rest || is_first; rest /= base, is_first = 0)
        *--first = "0123456789abcdef"[rest % base];
    return text(first);
}

static Text of_whole(V whole) {
    if (IS_INT(whole) && whole >= INT(10) && whole < INT(100))
        return py_add_texts(CHARACTER('0' + NUMBER(whole) / 10), CHARACTER('0' + NUMBER(whole) % 10));
    __int128 number = py_whole_of(whole);
    return number < 0 ? py_add_texts(CHARACTER('-'), digits_of(-number, 10)) : digits_of(number, 10);
}

/* The fewest decimals that read back as the same number. */
static Text of_float(double number) {
    REQUIRE(number == 0 || (fabs(number) >= 1e-4 && fabs(number) < 1e9));
    char digits[40];
    for (int decimals = 1; decimals <= 6; decimals++) {
        snprintf(digits, sizeof digits, "%.*f", decimals, number);
        if (strtod(digits, NULL) == number) return text(digits);
    }
    py_wrong_kind();
}

static Text of_sequence(V sequence) {
    V parts = py_new_sequence(K_LIST, 0, 8);
    py_enter();
    FOR_EACH(item, sequence) py_append(parts, py_builtin_repr(item));
    V closing = KIND(sequence) == K_LIST ? CHARACTER(']') : text(LENGTH(parts) == 1 ? ",)" : ")");
    V opening = CHARACTER(KIND(sequence) == K_LIST ? '[' : '(');
    return py_add_texts(py_add_texts(opening, py_method_join(text(", "), parts)), closing);
}

Text py_builtin_repr(V value) {
    REQUIRE(!CLASS_ID(value));
    if (value == PY_NONE || IS_BOOL(value))
        return text(value == PY_NONE ? "None" : value == PY_TRUE ? "True" : "False");
    if (IS_WHOLE(value)) return of_whole(value);
    if (KIND(value) == K_FLOAT) return of_float(py_double_of(value));
    if (IS_TUPLE(value) || KIND(value) == K_LIST) return of_sequence(value);
    Bytes bytes = bytes_of(&value);
    for (int64_t at = 0; at < bytes.count; at++)
        REQUIRE(bytes.at[at] >= ' ' && bytes.at[at] < 127 && bytes.at[at] != '\'' && bytes.at[at] != '\\');
    return py_add_texts(py_add_texts(CHARACTER('\''), value), CHARACTER('\''));
}

Text py_text_of(V value) {
    if (value == ABSENT || IS_TEXT(value)) return value == ABSENT ? EMPTY_TEXT : value;
    V method = method_of(value, M_STR);
    return method == ABSENT ? py_builtin_repr(value) : py_as_text(call_method(method, value, ABSENT));
}

/* [[fill]align][+][0][width][.precision][type] */
typedef struct {
    uint8_t fill, align, has_plus, type;
    int width, precision;
} Spec;

static int number_at(Bytes *spec) {
    int number = 0;
    for (; spec->count && *spec->at >= '0' && *spec->at <= '9'; spec->at++, spec->count--)
        REQUIRE((number = 10 * number + *spec->at - '0') < 1000);
    return number;
}

static int skip(Bytes *spec, uint8_t byte) {
    return spec->count && *spec->at == byte ? spec->at++, spec->count--, 1 : 0;
}

static Spec read_spec(Bytes bytes, int is_number) {
    Spec spec = {.precision = -1};
    for (int at = 1; at >= 0 && !spec.align; at--) {
        if (bytes.count <= at || !bytes.at[at] || !strchr("<>^", bytes.at[at])) continue;
        spec.fill = at ? bytes.at[0] : 0, spec.align = bytes.at[at];
        REQUIRE(!at || spec.fill);
        bytes.at += at + 1, bytes.count -= at + 1;
    }
    spec.has_plus = skip(&bytes, '+');
    if (!spec.fill && skip(&bytes, '0')) spec.fill = '0', spec.align = spec.align ? spec.align : is_number ? '=' : '<';
    spec.width = number_at(&bytes);
    if (skip(&bytes, '.')) REQUIRE(bytes.count && *bytes.at <= '9'), spec.precision = number_at(&bytes);
    REQUIRE(bytes.count <= 1);
    spec.type = bytes.count ? *bytes.at : ' ';
    REQUIRE(!bytes.count || spec.type > ' ');
    spec.fill = spec.fill ? spec.fill : ' ', spec.align = spec.align ? spec.align : is_number ? '>' : '<';
    return spec;
}

Text py_builtin_format(V value, Optional given) {
    if (given == ABSENT || given == EMPTY_TEXT) return py_builtin_str(value);
    Spec spec = read_spec(bytes_of(&given), !IS_TEXT(value));
    V body, sign = spec.has_plus ? CHARACTER('+') : EMPTY_TEXT;
    if (IS_TEXT(value)) {
        REQUIRE((spec.type == ' ' || spec.type == 's') && !spec.has_plus && spec.precision < 0);
        body = value;
    } else if (spec.type == 'f') {
        char digits[400];
        REQUIRE(IS_NUMBER(value) && spec.precision <= 20);
        snprintf(digits, sizeof digits, "%.*f", spec.precision < 0 ? 6 : spec.precision, fabs(py_double_of(value)));
        body = text(digits), sign = signbit(py_double_of(value)) ? CHARACTER('-') : sign;
    } else {
        REQUIRE(IS_WHOLE(value) && strchr(" dbx", spec.type) && spec.precision < 0);
        __int128 number = py_whole_of(value);
        body = digits_of(number < 0 ? -number : number, spec.type == 'b' ? 2 : spec.type == 'x' ? 16 : 10);
        sign = number < 0 ? CHARACTER('-') : sign;
    }
    int64_t gap = spec.width - NUMBER(py_builtin_len(body) + py_builtin_len(sign));
    if (gap <= 0) return py_add_texts(sign, body);
    int64_t before = spec.align == '<' ? 0 : spec.align == '^' ? gap / 2 : gap;
    V left = py_repeat(CHARACTER(spec.fill), INT(before)), right = py_repeat(CHARACTER(spec.fill), INT(gap - before));
    return py_add_texts(py_add_texts(spec.align == '=' ? py_add_texts(sign, left) : py_add_texts(left, sign), body),
                        right);
}
