# What the bridge uses of the C runtime, and of Python's own C interface.

from libc.stdint cimport int64_t, intptr_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "internal.h":
    ctypedef int64_t V
    ctypedef V (*Entry)(V, V) noexcept
    ctypedef struct Head:
        uint8_t kind
        uint16_t class_id
        uint32_t length
    ctypedef struct LongText:
        Head head
        const uint8_t *bytes
    ctypedef struct SetEntry:
        V key
        int64_t hash
    ctypedef struct HashSet:
        Head head
        uint64_t filter
        SetEntry *table
        uint32_t mask, fill, finger
    ctypedef struct DictEntry:
        V key, value
    ctypedef struct HashMap:
        DictEntry *entries
        uint32_t filled
    ctypedef struct Real:
        double number
    ctypedef struct Object:
        int64_t identity
    ctypedef struct Function:
        V members
    ctypedef struct Class:
        V methods[1]
        uint64_t compared, fingerprinted
        bint by_fields, is_hashable, is_ordered, is_enum, is_its_value
    ctypedef struct Program:
        int64_t serial
        Class *classes
        char *constants
        char *constants_end
        int alphabet_size
        uint32_t alphabet[128]
        uint8_t is_symbol[128]
    ctypedef struct Machine:
        char *base
        char *top
        char *limit
        const char *why
        int place
        Program *program
        int64_t none_hash
        intptr_t (*hash_bytes)(const void *, intptr_t)
    ctypedef struct Bytes:
        const uint8_t *at
        int64_t count
    ctypedef struct Items:
        const V *at
        int64_t count
    ctypedef long long Whole "__int128"
    ctypedef struct Wide:
        Whole number
    ctypedef struct Complex:
        double real, imag

    Machine py_machine
    const V ABSENT, DELETED, PY_NONE, PY_TRUE, PY_FALSE, EMPTY_TEXT
    enum: K_TUPLE, K_LIST, K_BYTES, K_BYTEARRAY, K_DEQUE, K_TEXT, K_SET, K_FROZENSET, K_DICT, K_FLOAT, K_FOREIGN, METHODS
    enum: K_COMPLEX, K_WIDE, K_OBJECT

    Head NEW_HEAD(int kind, int class_id, int length)
    V INT(int64_t)
    int64_t NUMBER(V)
    bint IS_INT(V)
    bint IS_BOOL(V)
    bint IS_HEAP(V)
    bint IS_SHORT(V)
    bint IS_PACKED(V)
    bint IS_SEQUENCE(V)
    V CHARACTER(int)
    uint64_t SCATTER(V)
    int KIND(V)
    uint64_t FILTER_BIT(V)
    int CLASS_ID(V)
    Head *HEAD(V)
    int64_t LENGTH(V)
    V *ITEMS(V)
    V *FIELDS(V)
    V *CELLS(V)
    V VALUE(void *)

    V py_run(Entry entry, V one, V other, char *floor)
    void py_forget_if_full()
    uint64_t py_fingerprint(V)
    Bytes bytes_of(const V *)
    Items items_of(V, V *room)
    double py_double_of(V)
    V py_builtin_len(V)
    V py_builtin_list(V)
    V py_method_items(V)

    # Each of these is called only once there is known to be room for it.
    void *py_allocate(size_t)
    V py_whole(Whole)
    V py_float(double)
    V py_complex(double, double)
    V py_builtin_ratio(V)
    V py_text_from(const uint8_t *, int64_t)
    V py_new_sequence(int kind, int64_t length, int64_t capacity)
    V py_tuple_of(int64_t, const V *)
    V py_new_set(int kind, int64_t slots)
    V py_new_dict(V missing)
    V py_new_object(int class_id, int count)
    V py_new_function(void *code, int count, const V *cells)
    V py_builtin_range(V, V, V)
    V py_builtin_slice(V, V, V)
    void py_dict_put(V, V, V)

cdef extern from "Python.h":
    ctypedef struct setentry:
        void *key
        Py_hash_t hash
    ctypedef struct PySetObject:
        Py_ssize_t fill, mask, finger
        setentry *table
    ctypedef struct PyHash_FuncDef:
        void *hash
    PyHash_FuncDef *PyHash_GetFuncDef()
