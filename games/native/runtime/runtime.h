/* All that translated code may call, by the file that defines it. inline.h adds the quick paths.
 *
 * A function either does just what Python does, or raises the error that Python raises, or hands the call back.
 * The translator finds `py_builtin_NAME`, `py_math_NAME` and `py_method_NAME` by their names. So to support one more
 * built-in function or method, it is enough to declare it here and define it. An `Optional` may be ABSENT.
 */
#pragma once

#include "value.h"

/* machine.c */

NORETURN void py_hand_back(const char *why);
NORETURN void py_unsupported(int place);
NORETURN void py_raise(int error);
NORETURN void py_overflow(void);
NORETURN void py_wrong_kind(void);
Any py_call_object(V object, int count, const V *arguments);
V py_new_iterator(V (*next)(Iterator *), int slots);
Any py_builtin_copy_object(V instance);
Any py_builtin_deep_copy(V value);
int64_t py_matched_length(V subject);

/* hashing.c */

uint64_t py_digest_slow(V value);

/* memo.c */

uint64_t py_fingerprint(V value);
V py_recall(V function, uint64_t question);
V py_remember(V function, uint64_t question, V answer);

/* numbers.c */

Float py_float(double number);
COLD Int py_as_int_slow(V value);
Any py_arithmetic(int method, V a, V b);
Any py_change_in_place(int method, V a, V b);
Any py_negative(V number);
Any py_inverted(V number);
Number py_absolute(V number);
Int py_int_of(V number, V base);
Any py_builtin_ratio(V number);
Any py_builtin_complex(V real, Optional imag);
Any py_real_part(V number);
Any py_imaginary_part(V number);
Any py_method_conjugate(V self);
Float py_builtin_float(V number);
Number py_builtin_round(V number, Optional ndigits);
Int py_method_bit_length(V self);
Int py_method_bit_count(V self);
Int py_math_floor(V x);
Int py_math_ceil(V x);
Float py_math_sqrt(V x);
Float py_math_exp(V x);
Float py_math_log(V x, Optional base);
Float py_math_log2(V x);
Float py_math_log10(V x);
Float py_math_log1p(V x);
Float py_math_sin(V x);
Float py_math_cos(V x);
Float py_math_erf(V x);
Float py_math_atan2(V y, V x);
Bool py_math_isinf(V x);
Int py_math_trunc(V x);
Float py_math_tanh(V x);
Float py_math_atan(V x);
Float py_math_fabs(V x);
Float py_math_pow(V x, V y);
Float py_math_copysign(V x, V y);

/* compare.c */

int py_truth_slow(V value);
int py_equal_slow(V a, V b);
int py_order(int method, V a, V b);
int py_is(V a, V b);
int py_contains_slow(V container, V item);

/* hashing.c */

Any py_builtin_hash(V value);

/* sequences.c */

void py_reserve(V list, int64_t more);
Int py_length_slow(V sized);
Any py_item_slow(V container, V index);
void py_set_item_slow(V container, V index, V item);
void py_delete_item(V container, V index);
Any py_slice_by(V whole, V start, V stop, V step);
void py_set_slice(V list, V start, V stop, V step, V items);
Any py_builtin_slice(V start, Optional stop, Optional step);
Tuple py_freeze(V list);
List py_builtin_list(Optional iterable);
Tuple py_builtin_tuple(Optional iterable);
Int py_byte(V number);
Any py_builtin_bytes(Optional source);
Any py_builtin_bytearray(Optional source);
Any py_builtin_deque(Optional iterable);
None py_builtin_sort_by(V items, V keys, V reverse);
None py_method_extend(V self, V iterable);
None py_method_insert(V self, V index, V item);
None py_method_reverse(V self);
None py_method_appendleft(V self, V item);
Any py_method_popleft(V self);
Int py_method_index(V self, V item, Optional start, Optional stop);
Int py_method_count(V self, V item);
Any py_method_pop(V self, Optional key, Optional otherwise);
None py_method_remove(V self, V item);
None py_method_clear(V self);
Any py_method_copy(V self);

/* iteration.c */

V py_iterable_slow(V value);
uint64_t py_candidates(V sequence, int64_t start, V wanted);
V py_exactly(V iterable, int count, int is_call);
Any py_builtin_range(V start, Optional stop, Optional step);
Any py_builtin_iter(V iterable);
V py_next(V iterator, V otherwise);
Any py_builtin_reversed(V sequence);

/* sets.c */

int py_set_has(V set, V item);
Set py_builtin_set(Optional iterable);
Frozenset py_builtin_frozenset(Optional iterable);
None py_method_add(V self, V item);
None py_method_discard(V self, V item);
None py_method_update(V self, V other);
Any py_method_union(V self, Optional other);
None py_builtin_remove_members(V members, V iterable);
None py_builtin_add_members(V members, V iterable, V unless);
Any py_method_intersection(V self, V other);
Any py_method_difference(V self, V other);
Any py_method_symmetric_difference(V self, V other);
None py_method_intersection_update(V self, V other);
None py_method_difference_update(V self, V other);
None py_method_symmetric_difference_update(V self, V other);
Bool py_method_issubset(V self, V other);
Bool py_method_issuperset(V self, V other);
Bool py_method_isdisjoint(V self, V other);

/* dicts.c */

DictEntry *py_dict_find(V dict, V key);
Dict py_new_dict(V missing);
void py_dict_put(V dict, V key, V value);
V py_dict_item(V dict, V key);
V py_dict_remove(V dict, V key);
void py_dict_update(V dict, V other);
Dict py_builtin_mapping(V missing);
Any py_method_get(V self, V key, Optional otherwise);
Any py_method_setdefault(V self, V key, Optional otherwise);
Tuple py_method_popitem(V self);
Any py_method_keys(V self);
Any py_method_values(V self);
Any py_method_items(V self);

/* texts.c */

COLD Text py_as_text_slow(V value);
Text py_concatenate_texts(V a, V b);
Text py_character_of(V code);
Int py_code_of(V character);
Text py_change_case_slow(V text, uint8_t first);
Text py_method_join(V self, V iterable);
List py_method_split(V self, Optional sep, Optional maxsplit);
Tuple py_method_partition(V self, V sep);
Tuple py_method_rpartition(V self, V sep);
Text py_method_replace(V self, V old, V new, Optional count);
Text py_method_strip(V self, Optional characters);
Text py_method_lstrip(V self, Optional characters);
Text py_method_rstrip(V self, Optional characters);
Text py_method_removeprefix(V self, V prefix);
Text py_method_removesuffix(V self, V suffix);
Text py_method_swapcase(V self);
Int py_method_find(V self, V part, Optional start, Optional stop);
Int py_method_rfind(V self, V part);
Bool py_method_startswith(V self, V prefix);
Bool py_method_endswith(V self, V suffix);
Bool py_method_isdigit(V self);
Bool py_method_isalpha(V self);
Bool py_method_isalnum(V self);
Bool py_method_isupper(V self);
Bool py_method_islower(V self);

/* formats.c */

Text py_text_of(V value);
Text py_builtin_repr(V value);
Text py_builtin_format(V value, Optional spec);
