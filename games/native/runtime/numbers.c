/* Arithmetic, and the choice of what an operator means for its operands. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

typedef __int128 Whole;

#define LARGEST ((Whole)1 << 126)
#define EXACT_IN_A_DOUBLE ((Whole)1 << 53)

V py_whole(Whole number) {
    if (number >= INT64_MIN >> 2 && number <= INT64_MAX >> 2) return INT(number);
    if (number >= LARGEST || number <= -LARGEST) py_overflow();
    Wide *wide = py_allocate(sizeof(Wide));
    *wide = (Wide){NEW_HEAD(K_WIDE, 0, 0), number};
    return VALUE(wide);
}

Whole py_whole_of(V whole) {
    if (IS_INT(whole)) return NUMBER(whole);
    whole = unwrapped(whole);
    REQUIRE(IS_WHOLE(whole));
    return IS_HEAP(whole) ? AS(Wide, whole)->number : NUMBER(whole);
}

/* NaN is refused, so that every value equals itself. */
Float py_float(double number) {
    if (isnan(number)) py_hand_back("a number is NaN");
    Real *real = py_allocate(sizeof(Real));
    *real = (Real){NEW_HEAD(K_FLOAT, 0, 0), number};
    return VALUE(real);
}

double py_double_of(V number) {
    if (KIND(number) == K_FLOAT) return AS(Real, number)->number;
    Whole whole = py_whole_of(number);
    if (whole > EXACT_IN_A_DOUBLE || whole < -EXACT_IN_A_DOUBLE) py_overflow();
    return (double)(int64_t)whole;
}

Int py_as_int_slow(V value) {
    value = unwrapped(value);
    if (!IS_INT(value) && !IS_BOOL(value)) py_hand_back("a small whole number was expected");
    return value & ~(V)3;
}

static Whole times(Whole a, Whole b) {
    Whole product;
    if (__builtin_mul_overflow(a, b, &product)) py_overflow();
    return product;
}

static Float bounded(double result) {
    if (isinf(result)) py_overflow();
    return py_float(result);
}

static V of_floats(int method, double a, double b) {
    if (b == 0 && (method == M_TRUEDIV || method == M_FLOORDIV || method == M_MOD)) py_raise(ZERO_DIVISION_ERROR);
    switch (method) {
    case M_ADD: return py_float(a + b);
    case M_SUB: return py_float(a - b);
    case M_MUL: return py_float(a * b);
    case M_TRUEDIV: return py_float(a / b);
    case M_POW: return bounded(pow(a, b));
    case M_MOD:
    case M_FLOORDIV: {
        double left = fmod(a, b), quotient = (a - left) / b;
        if (left != 0 && (left < 0) != (b < 0)) left += b, quotient -= 1;
        if (method == M_MOD) return py_float(left == 0 ? copysign(0, b) : left);
        double whole = floor(quotient);
        return py_float(quotient == 0 ? copysign(0, a / b) : quotient - whole > 0.5 ? whole + 1 : whole);
    }
    default: py_wrong_kind();
    }
}

V py_complex(double real, double imag) {
    if (!isfinite(real) || !isfinite(imag)) py_overflow();
    Complex *number = py_allocate(sizeof(Complex));
    *number = (Complex){NEW_HEAD(K_COMPLEX, 0, 0), real, imag};
    return VALUE(number);
}

Complex py_complex_of(V number) {
    return KIND(number) == K_COMPLEX ? *AS(Complex, number) : (Complex){.real = py_double_of(number)};
}

static V of_complex_numbers(int method, Complex a, Complex b) {
    switch (method) {
    case M_ADD: return py_complex(a.real + b.real, a.imag + b.imag);
    case M_SUB: return py_complex(a.real - b.real, a.imag - b.imag);
    case M_MUL: return py_complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real);
    case M_POW: { /* only to a small whole power, by squaring */
        REQUIRE(b.imag == 0 && b.real >= 0 && b.real <= 100 && b.real == floor(b.real));
        V power = py_complex(1, 0);
        for (int rest = b.real; rest; rest >>= 1, a = py_complex_of(of_complex_numbers(M_MUL, a, a)))
            if (rest & 1) power = of_complex_numbers(M_MUL, py_complex_of(power), a);
        return power;
    }
    case M_TRUEDIV: { /* only by a real number, as for a midpoint */
        REQUIRE(b.imag == 0 && b.real != 0);
        double zero = b.imag / b.real;
        return py_complex((a.real + a.imag * zero) / b.real, (a.imag - a.real * zero) / b.real);
    }
    default: py_wrong_kind();
    }
}

Any py_builtin_complex(V real, Optional imag) {
    if (imag == ABSENT && KIND(real) == K_COMPLEX) return real;
    return py_complex(py_double_of(real), imag == ABSENT ? 0 : py_double_of(imag));
}

static Complex complex_or_float(V number) {
    REQUIRE(KIND(number) == K_COMPLEX || KIND(number) == K_FLOAT);
    return py_complex_of(number);
}

Any py_real_part(V number) { return IS_INT(number) ? number : py_float(complex_or_float(number).real); }

Any py_imaginary_part(V number) { return IS_INT(number) ? INT(0) : py_float(complex_or_float(number).imag); }

Any py_method_conjugate(V self) {
    REQUIRE(KIND(self) == K_COMPLEX);
    return py_complex(AS(Complex, self)->real, -AS(Complex, self)->imag);
}

NOINLINE static V of_wholes(int method, V one, V other) {
    Whole a = py_whole_of(one), b = py_whole_of(other), result = 1;
    if (b == 0 && (method == M_FLOORDIV || method == M_MOD)) py_raise(ZERO_DIVISION_ERROR);
    if (b < 0 && (method == M_LSHIFT || method == M_RSHIFT)) py_raise(VALUE_ERROR);
    switch (method) {
    case M_ADD: return py_whole(a + b);
    case M_SUB: return py_whole(a - b);
    case M_MUL: return py_whole(times(a, b));
    case M_FLOORDIV: return py_whole(a / b - (a % b != 0 && (a < 0) != (b < 0)));
    case M_MOD: return py_whole(a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0));
    case M_RSHIFT: return py_whole(a >> (b > 127 ? 127 : b));
    case M_LSHIFT:
        if (b > 125) py_overflow();
        return py_whole(times(a, (Whole)1 << b));
    case M_POW:
        if (b < 0) break;
        for (; b; b >>= 1, a = b ? times(a, a) : a)
            if (b & 1) result = times(result, a);
        return py_whole(result);
    case M_AND:
    case M_OR:
    case M_XOR:
        result = method == M_AND ? a & b : method == M_OR ? a | b : a ^ b;
        return IS_BOOL(one) && IS_BOOL(other) ? BOOL(result) : py_whole(result);
    }
    return of_floats(method, py_double_of(one), py_double_of(other));
}

NOINLINE static Any arithmetic_of_any_kind(int method, V a, V b) {
    if (KIND(a) == K_DICT && KIND(b) == K_DICT) return py_dict_operator(method, a, b);
    if (CLASS_ID(a) || CLASS_ID(b)) {
        if (method_of(a, method) != ABSENT) return call_method(method_of(a, method), a, b);
        V mirrored = method == M_ADD ? method_of(b, M_RADD) : method == M_MUL ? method_of(b, M_RMUL) : ABSENT;
        if (mirrored != ABSENT && IS_NUMBER(a)) return call_method(mirrored, b, a);
        a = unwrapped(a), b = unwrapped(b);
    }
    if (KIND(a) == K_COMPLEX || KIND(b) == K_COMPLEX)
        return of_complex_numbers(method, py_complex_of(a), py_complex_of(b));
    if (IS_WHOLE(a) && IS_WHOLE(b)) return of_wholes(method, a, b);
    if (IS_NUMBER(a) && IS_NUMBER(b)) return of_floats(method, py_double_of(a), py_double_of(b));
    if (method == M_ADD) return IS_TEXT(a) ? py_concatenate_texts(a, b) : py_concatenate(a, b);
    if (method == M_MUL) return IS_WHOLE(a) ? py_repeat(b, a) : py_repeat(a, b);
    return py_set_operator(method, a, b);
}

Any py_arithmetic(int method, V a, V b) {
    if (method == M_ADD && IS_TEXT(a) && IS_TEXT(b)) return py_add_texts(a, b);
    if (method == M_ADD && IS_INT(a) && IS_BOOL(b)) return py_add(a, b & ~3); /* as in a sum of tests */
    if (method == M_ADD && KIND(a) == K_COMPLEX && KIND(b) == K_COMPLEX)      /* as in a step to the next square */
        return py_complex(AS(Complex, a)->real + AS(Complex, b)->real, AS(Complex, a)->imag + AS(Complex, b)->imag);
    if (IS_SET(a) && IS_SET(b)) return py_set_operator(method, a, b);
    if (IS_WHOLE(a) && IS_WHOLE(b)) return of_wholes(method, a, b);
    if (KIND(a) <= K_LIST && !CLASS_ID(a) && !CLASS_ID(b)) {
        if (method == M_ADD) return py_concatenate(a, b);
        if (method == M_MUL && IS_INT(b)) return py_repeat(a, b);
    }
    return arithmetic_of_any_kind(method, a, b);
}

/* For `a += b` and the like: `a` itself, if it is of a kind that changes, and otherwise ABSENT. */
Any py_change_in_place(int method, V a, V b) {
    switch (HEAD(a)->kind) {
    case K_LIST:
    case K_DEQUE:
        REQUIRE(method == M_ADD || (method == M_MUL && KIND(a) == K_LIST));
        if (method == M_ADD)
            py_method_extend(a, b);
        else
            py_set_slice(a, PY_NONE, PY_NONE, PY_NONE, py_repeat(a, b));
        return a;
    case K_BYTEARRAY: py_wrong_kind();
    case K_SET:
        REQUIRE(IS_SET(b) && (method == M_OR || method == M_AND || method == M_SUB || method == M_XOR));
        if (method == M_OR) py_method_update(a, b);
        if (method == M_AND) py_method_intersection_update(a, b);
        if (method == M_SUB) py_method_difference_update(a, b);
        if (method == M_XOR) py_method_symmetric_difference_update(a, b);
        return a;
    case K_DICT:
        if (AS(HashMap, a)->missing == INT(0)) return py_change_counter(method, a, b);
        REQUIRE(method == M_OR && AS(HashMap, a)->missing != INT(0));
        py_dict_update(a, b);
        return a;
    default: return ABSENT;
    }
}

Any py_negative(V number) {
    if (method_of(number, M_NEG) != ABSENT) return call_method(method_of(number, M_NEG), number, ABSENT);
    if (KIND(number) == K_COMPLEX) return py_complex(-AS(Complex, number)->real, -AS(Complex, number)->imag);
    return KIND(number) == K_FLOAT ? py_float(-py_double_of(number)) : py_whole(-py_whole_of(number));
}

Any py_inverted(V number) { return py_whole(~py_whole_of(number)); }

Number py_absolute(V number) {
    if (method_of(number, M_ABS) != ABSENT) return call_method(method_of(number, M_ABS), number, ABSENT);
    if (KIND(number) == K_COMPLEX) return bounded(hypot(AS(Complex, number)->real, AS(Complex, number)->imag));
    if (KIND(number) == K_FLOAT) return py_float(fabs(py_double_of(number)));
    Whole whole = py_whole_of(number);
    return py_whole(whole < 0 ? -whole : whole);
}

static Int small(double whole) {
    if (!(fabs(whole) < 1e18)) py_overflow();
    return INT((int64_t)whole);
}

/* A text with anything but a sign and digits is an error only if it is sure to be one in Python. */
static Int parse(V text, int64_t base) {
    Bytes bytes = bytes_of(&text);
    int64_t signs = bytes.count && (bytes.at[0] == '-' || bytes.at[0] == '+');
    int is_valid = bytes.count > signs;
    V number = 0;
    REQUIRE(base >= 2 && base <= 36);
    for (int64_t index = signs; index < bytes.count; index++) {
        uint8_t byte = bytes.at[index], letter = byte | 0x20;
        int digit = byte >= '0' && byte <= '9' ? byte - '0' : letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 99;
        REQUIRE(byte > ' ' && byte < 128 && byte != '_' && (digit < base || base == 10));
        is_valid &= digit < base;
        number = py_add_ints(py_mul_ints(number, INT(base)), INT(digit));
    }
    if (!is_valid) py_raise(VALUE_ERROR);
    return bytes.at[0] == '-' ? -number : number;
}

Int py_int_of(V number, V base) {
    if (number == ABSENT && base == ABSENT) return INT(0);
    number = unwrapped(number);
    if (IS_TEXT(number) || base != ABSENT) return parse(number, base == ABSENT ? 10 : NUMBER(py_as_int(base)));
    return KIND(number) == K_FLOAT ? small(trunc(py_double_of(number))) : py_as_int(number);
}

/* A Fraction is kept as the float that it comes to, but in a form with which nothing can be worked out. */
Any py_builtin_ratio(V number) {
    V ratio = py_float(py_double_of(number));
    return *HEAD(ratio) = NEW_HEAD(K_FOREIGN, 0, 1), ratio;
}

Float py_builtin_float(V number) {
    if (!IS_TEXT(number)) return py_float(py_double_of(number));
    if (number == py_text_from((const uint8_t *)"inf", 3)) return py_float(INFINITY);
    if (number == py_text_from((const uint8_t *)"-inf", 4)) return py_float(-INFINITY);
    py_wrong_kind();
}

Number py_builtin_round(V number, Optional ndigits) {
    int is_plain = ndigits == ABSENT || ndigits == PY_NONE;
    REQUIRE(is_plain || (py_as_int(ndigits) >= 0 && py_as_int(ndigits) <= INT(20)));
    if (KIND(number) != K_FLOAT) return py_whole(py_whole_of(number));
    if (is_plain) return small(nearbyint(py_double_of(number)));
    char digits[400];
    snprintf(digits, sizeof digits, "%.*f", (int)NUMBER(py_as_int(ndigits)), py_double_of(number));
    return py_float(strtod(digits, NULL));
}

static unsigned __int128 magnitude(V whole) {
    Whole number = py_whole_of(whole);
    return number < 0 ? -number : number;
}

Int py_method_bit_length(V self) {
    if (IS_INT(self) && self > 0) return INT(62 - __builtin_clzll(self));
    uint64_t high = magnitude(self) >> 64, low = magnitude(self);
    return INT(high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0);
}

Int py_method_bit_count(V self) {
    if (IS_INT(self) && self >= 0) return INT(__builtin_popcountll(self));
    return INT(__builtin_popcountll(magnitude(self) >> 64) + __builtin_popcountll(magnitude(self)));
}

/* Where Python's function raises an error, C's gives NaN or infinity, and the call is handed back. */

Int py_math_floor(V x) { return small(floor(py_double_of(x))); }
Int py_math_ceil(V x) { return small(ceil(py_double_of(x))); }
Float py_math_sqrt(V x) { return bounded(sqrt(py_double_of(x))); }
Float py_math_exp(V x) { return bounded(exp(py_double_of(x))); }
Float py_math_log2(V x) { return bounded(log2(py_double_of(x))); }
Float py_math_log10(V x) { return bounded(log10(py_double_of(x))); }
Float py_math_log1p(V x) { return bounded(log1p(py_double_of(x))); }
Float py_math_sin(V x) { return py_float(sin(py_double_of(x))); }
Float py_math_cos(V x) { return py_float(cos(py_double_of(x))); }
Float py_math_erf(V x) { return py_float(erf(py_double_of(x))); }
Float py_math_atan2(V y, V x) { return py_float(atan2(py_double_of(y), py_double_of(x))); }
Bool py_math_isinf(V x) { return BOOL(isinf(py_double_of(x))); }
Int py_math_trunc(V x) { return small(trunc(py_double_of(x))); }
Float py_math_tanh(V x) { return py_float(tanh(py_double_of(x))); }
Float py_math_atan(V x) { return py_float(atan(py_double_of(x))); }
Float py_math_fabs(V x) { return py_float(fabs(py_double_of(x))); }
Float py_math_pow(V x, V y) { return bounded(pow(py_double_of(x), py_double_of(y))); }
Float py_math_copysign(V x, V y) { return py_float(copysign(py_double_of(x), py_double_of(y))); }

Float py_math_log(V x, Optional base) {
    Float natural = bounded(log(py_double_of(x)));
    return base == ABSENT ? natural : py_arithmetic(M_TRUEDIV, natural, py_math_log(base, ABSENT));
}
