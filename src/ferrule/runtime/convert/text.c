/* Python text as C strings, narrow and wide, and the reverse. */
#include "private.h"

bool is_path(PyObject *object) {
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("__fspath__"))) PyErr_Clear();
    return name && type_lookup(Py_TYPE(object), name);
}

int text_of(Call *call, PyObject *object, const char **text, Py_ssize_t *size) {
    if (PyUnicode_Check(object)) {
        if (LIKELY((*text = PyUnicode_AsUTF8AndSize(object, size))))
            return call_hold(call, HELD_OBJECT, object) ? 1 : -1;
        PyErr_Clear();
        object = PyUnicode_AsEncodedString(object, "utf-8", "surrogateescape");
    } else if (PyBytes_Check(object)) {
        Py_INCREF(object);
    } else if (is_path(object)) {
        if (!PyUnicode_FSConverter(object, &object)) return -1;
    } else {
        return 0;
    }
    if (call_hold_new(call, object) < 0) return -1;
    *text = PyBytes_AS_STRING(object);
    *size = PyBytes_GET_SIZE(object);
    return 1;
}

static bool points_at_char(const FerruleType *type) {
    return type->kind == FERRULE_STRING ||
           ((type->target->flags & FERRULE_CHAR) && type->target->size == 1);
}

bool takes_narrow_text(const FerruleType *type) {
    unsigned flags = type->flags & (FERRULE_CONST | FERRULE_REFERENCE);
    return type->kind == FERRULE_STRING || (points_at_char(type) && flags == FERRULE_CONST);
}

int c_string_rank(const FerruleType *type, PyObject *object) {
    if (type->flags & FERRULE_TAKES_TEXT)
        return PyUnicode_Check(object) ? RANK_EXACT + 3 : RANK_NONE;
    if (!takes_narrow_text(type)) return RANK_NONE;
    if (PyUnicode_Check(object) || PyBytes_Check(object))
        return RANK_EXACT + 1; /* after std::string */
    return is_path(object) ? RANK_PROMOTED + 1 : RANK_NONE;
}

static const char *wide_encoding(const FerruleType *type) {
    if (type->target->size == 2) return PY_LITTLE_ENDIAN ? "utf-16-le" : "utf-16-be";
    return PY_LITTLE_ENDIAN ? "utf-32-le" : "utf-32-be";
}

static int refuse_nul(Call *call) {
    return call_fail(call, PyExc_ValueError, "has a NUL inside, where C would cut it short");
}

static int pass_wide(Call *call, const FerruleType *type, PyObject *text, void **address) {
    if (!call->counted && PyUnicode_FindChar(text, 0, 0, PY_SSIZE_T_MAX, 1) >= 0)
        return refuse_nul(call);
    Item *item = item_of(type->target);
    PyObject *bytes =
        item ? PyUnicode_AsEncodedString(text, wide_encoding(type), "surrogatepass") : NULL;
    Pointer *copy =
        bytes ? string_copy(item, PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes) / item->size)
              : NULL;
    Py_XDECREF(bytes);
    return array_pass(call, copy, address) < 0 ? -1 : 1;
}

int c_string_pass(Call *call, const FerruleType *type, PyObject *object, void **address) {
    if (type->flags & FERRULE_TAKES_TEXT)
        return PyUnicode_Check(object) ? pass_wide(call, type, object, address) : 0;
    /* In a field or an array, a str suits a writable `char *` too: the library gets a copy. */
    bool copies = !takes_narrow_text(type);
    if (copies && (call->prepared || !PyUnicode_Check(object) ||
                   !(type == any_pointer_item->type || points_at_char(type))))
        return 0;
    const char *text;
    int found = text_of(call, object, &text, &call->count);
    if (found <= 0) return found;
    if (!call->counted && !PyBytes_Check(object) && memchr(text, 0, call->count))
        return refuse_nul(call);
    *address = (void *)text;
    return copies && array_pass(call, string_copy(byte_item, text, call->count), address) < 0 ? -1
                                                                                              : 1;
}

PyObject *c_string_receive(const FerruleType *type, const char *address, Py_ssize_t count,
                           const char *end) {
    static const char zeros[4];
    size_t size = type->kind == FERRULE_STRING ? 1 : type->target->size;
    size_t most = end == UNBOUNDED ? PY_SSIZE_T_MAX / size : (size_t)(end - address) / size;
    if (count < 0 && size == 1) count = end == UNBOUNDED ? strlen(address) : strnlen(address, most);
    else if (count < 0)
        for (count = 0; (size_t)count < most && memcmp(address + count * size, zeros, size) != 0;
             count++) {}
    count = Py_MIN((size_t)count, most);
    return size == 1
               ? text_decode(address, count)
               : PyUnicode_Decode(address, count * size, wide_encoding(type), "surrogatepass");
}
