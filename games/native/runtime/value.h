/* How a Python value is held. Every value is one 64-bit word, whose lowest bits say what it is:
 *
 *     ......00   a whole number of 62 bits
 *     ......01   the address of an object in memory, plus 1
 *     00lll010   a text of l characters, up to 7, one in each higher byte
 *     000ll110   a "packed" tuple of l small values, up to 3, one in each higher 16 bits
 *     00100110   None
 *     00000b11   False or True
 *
 * A value that fits in a word is never put in memory. So if neither of two words has its lowest bit set, their values
 * are equal just if the words are.
 */
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline)) /* keeps its registers and its stack out of a quick path that calls it */
#define COLD __attribute__((cold))
#define NORETURN __attribute__((noreturn, cold))
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)

typedef int64_t V;

/* The translator reads the prototypes in runtime.h, where these names tell it what a function takes and returns. */
typedef V Any, Number, Int, Bool, Float, Text, Tuple, List, Set, Frozenset, Dict, None, Optional;

#define PY_FALSE 3
#define PY_TRUE 7
#define PY_NONE 0x26
#define EMPTY_TEXT 2
#define EMPTY_TUPLE 6
#define ABSENT 0x2E  /* no value: an argument left out, a variable not yet set, the end of an iterator */
#define DELETED 0x36 /* in a table, where a key was */

#define INT(number) ((V)((uint64_t)(number) << 2))
#define NUMBER(value) ((value) >> 2)
#define BOOL(test) ((test) ? PY_TRUE : PY_FALSE)
#define IS_INT(value) (((value) & 3) == 0)
#define ARE_INTS(one, other) ((((one) | (other)) & 3) == 0)
#define IS_BOOL(value) (((value) & 3) == 3)
#define IS_HEAP(value) (((value) & 3) == 1)
#define IS_SHORT(value) (((value) & 7) == 2)
#define IS_PACKED(value) (((value) & 0x27) == 6)
#define FITS_PACKED(value) ((value) == (int16_t)(value) && !((value) & 1))
#define WORD_LENGTH(value) ((value) >> 3 & 7) /* of a short text or a packed tuple */
#define PACKED_ITEM(value, index) ((V)(int16_t)((value) >> (16 + 16 * (index))))
#define CHARACTER(byte) ((V)(byte) << 8 | 1 << 3 | 2)

/* Those up to K_DEQUE are sequences of values. Those up to K_DICT have a `length` that is their len(). */
enum { K_TUPLE, K_LIST, K_BYTES, K_BYTEARRAY, K_DEQUE, K_TEXT, K_SET, K_FROZENSET, K_DICT };
enum { K_VIEW = K_DICT + 1, K_RANGE, K_SLICE, K_FLOAT, K_COMPLEX, K_WIDE, K_OBJECT, K_FUNCTION, K_ITERATOR, K_FOREIGN };
enum { K_WORD = 255 }; /* not in memory at all */

typedef struct {
    uint8_t kind;
    uint8_t is_kept;   /* whether a copy of it outlives the call, so that it must not change any more */
    uint16_t class_id; /* of an object or a named tuple; otherwise 0 */
    uint32_t length;
} Head;

#define NEW_HEAD(kind, class_id, length) ((Head){kind, 0, class_id, length})
#define AS(Type, value) ((Type *)((value) - 1))
#define VALUE(pointer) ((V)(pointer) + 1)
#define HEAD(value) AS(Head, value)
#define LENGTH(value) ((int64_t)HEAD(value)->length)
#define KIND(value) (IS_HEAP(value) ? HEAD(value)->kind : K_WORD)
#define CLASS_ID(value) (IS_HEAP(value) ? HEAD(value)->class_id : 0)
#define IS_SEQUENCE(value) (IS_HEAP(value) && HEAD(value)->kind <= K_DEQUE)
#define IS_BYTES(value) (KIND(value) == K_BYTES || KIND(value) == K_BYTEARRAY) /* whose items are whole numbers */
#define ITEMS(value) (AS(Sequence, value)->items)
#define FIELDS(value) (AS(Object, value)->fields)
#define CELLS(value) (AS(Function, value)->cells)

/* A tuple, a list or a deque. A slice of a tuple shares its items. */
typedef struct {
    Head head;
    V *items;
    uint32_t capacity;
    uint32_t changes; /* but for appending. By it and the length, a loop over a deque sees that it has changed. */
} Sequence;

/* A text of over 7 characters. Each is one byte: those from 128 up stand for what `Program.alphabet` says. */
typedef struct {
    Head head;
    const uint8_t *bytes;
} LongText;

#define GOLDEN 0x9E3779B97F4A7C15u

/* Its high bits differ for words that are alike. The turn brings the items of a packed tuple to the low end. */
#define SCATTER(word) (((uint64_t)(word) >> 16 | (uint64_t)(word) << 48) * GOLDEN)

/* A set's or a dict's `filter` has this bit of every word that may be among its keys. It answers most misses at once.
 */
#define FILTER_BIT(word) ((uint64_t)1 << (SCATTER(word) >> 58))
#define FILTER(value) (*(uint64_t *)(HEAD(value) + 1))

typedef struct {
    V key;
    int64_t hash;
} SetEntry;

typedef struct {
    Head head;
    uint64_t filter;
    SetEntry *table;
    uint32_t mask, fill, finger; /* `fill` counts the deleted entries too, and `finger` is where pop() looks first */
} HashSet;

typedef struct {
    V key, value;
    uint64_t digest;
} DictEntry;

/* The entries are in the order of insertion. A slot holds the number of an entry, plus 1. */
typedef struct {
    Head head;
    uint64_t filter;
    DictEntry *entries;
    uint32_t *slots;
    uint32_t mask, filled;
    V missing; /* ABSENT for a dict, a function for a defaultdict, and 0 for a Counter */
} HashMap;

typedef struct {
    Head head;
    V dict;
    enum { KEYS, VALUES, PAIRS } part;
} DictView;

typedef struct {
    Head head;
    int64_t start, step, count;
} Range;

typedef struct {
    Head head;
    double number;
} Real;

typedef struct {
    Head head;
    double real, imag;
} Complex;

/* A whole number that needs more than 62 bits. */
typedef struct {
    Head head;
    __int128 number __attribute__((packed));
} Wide;

typedef struct {
    Head head;
    int64_t identity; /* Python's hash of it, if that goes by identity and it was made in Python; otherwise 0 */
    V fields[];
} Object;

typedef V Code(V function, int count, const V *arguments);

/* `cells` has the variables that it shares with the function around it, and then its defaults. */
typedef struct {
    Head head;
    Code *code;
    V members; /* of an enum's class, as a tuple; otherwise ABSENT */
    V cells[];
} Function;

/* Its `length` is 0, so that a loop can treat it as a sequence that has run out. `next` gives ABSENT at the end. */
typedef struct Iterator {
    Head head;
    V (*next)(struct Iterator *);
    V slots[];
} Iterator;

enum { RUNNING = -1, FINISHED = -2 }; /* a generator's first slot has one of these, or how far it has come */

/* The special methods that a user's class may define, in the order of `SPECIAL_METHODS` in classes.py. */
enum {
    M_EQ,
    M_LT,
    M_LE,
    M_GT,
    M_GE,
    M_HASH,
    M_BOOL,
    M_LEN,
    M_GETITEM,
    M_SETITEM,
    M_CONTAINS,
    M_ITER,
    M_CALL,
    M_STR,
    M_NEG,
    M_ABS,
    M_ADD,
    M_SUB,
    M_MUL,
    M_TRUEDIV,
    M_FLOORDIV,
    M_MOD,
    M_POW,
    M_LSHIFT,
    M_RSHIFT,
    M_AND,
    M_OR,
    M_XOR,
    M_RADD,
    M_RMUL,
    METHODS
};

typedef struct {
    V methods[METHODS];     /* ABSENT where it has none */
    uint64_t compared;      /* a bit for each field that tells one instance from another */
    uint64_t fingerprinted; /* and for each that tells one position from another */
    int by_fields;          /* whether == and hash() go by those fields, as in a dataclass */
    int is_hashable, is_ordered, is_enum;
    int is_its_value; /* whether it stands for its first field, as an IntEnum's member does */
} Class;

/* One call of a small function, with its answer. `first` is its first argument plus 1, so 0 marks an empty place. */
typedef struct {
    V first, second, answer;
} Tabled;

enum { MOST_MEMOS = 16, TABLES = 16, TABLE_SIZE = 512 };

extern Tabled py_tables[TABLES][TABLE_SIZE];

/* What the runtime must know of one translated game. */
typedef struct {
    int64_t serial; /* tells it from every other program of this process */
    Class *classes;
    char *constants, *constants_end; /* where those lie, once they have been loaded */
    int memo_count;
    struct {
        HashMap *dict, as_loaded;
    } memos[MOST_MEMOS]; /* the global dicts to which it has added */
    int alphabet_size;
    uint32_t alphabet[128]; /* code points. Only those that are no letters, digits or spaces are safe to classify. */
    uint8_t is_symbol[128];
} Program;

/* The errors that translated code may catch. Those that it raises itself are numbered after them. */
enum { INDEX_ERROR = 1, KEY_ERROR, VALUE_ERROR, ZERO_DIVISION_ERROR, STOP_ITERATION };

typedef struct {
    char *base, *top, *limit; /* the arena: where it starts, where its free part does, and where it ends */
    char *floor;              /* memory from here on is the present call's, and only that may be changed */
    int64_t fuel;             /* how many more steps the call may take */
    char *deepest;            /* the lowest address that the C stack may reach */
    jmp_buf *handler, *exit;  /* where an error goes, and where the call is handed back */
    int error;
    int is_sorting;  /* sets have no full order, so how they come out of a sort depends on its steps */
    const char *why; /* why it was handed back */
    int place;       /* in the recipe. Only traced code keeps it up to date; other code sets it as it is handed back. */
    Program *program;
    int64_t none_hash;
    intptr_t (*hash_bytes)(const void *, intptr_t);
} Machine;

extern Machine py_machine;
