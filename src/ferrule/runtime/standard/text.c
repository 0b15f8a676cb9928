/* Strings, string views and paths. */
#include "private.h"

static size_t character_size(const FerruleType *type) { return type->arguments[0]->size; }

static bool is_byte_pointer(PyObject *object) {
    if (!is_pointer(object)) return false;
    const Item *item = ((Pointer *)object)->item;
    return item == byte_item || item == unsigned_byte_item;
}

static bool is_bytes_like(PyObject *object) {
    return PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object);
}

static int string_rank(const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    if (character_size(type) > 1)
        return PyUnicode_Check(object) ? RANK_EXACT + 2
               : is_path(object)       ? RANK_CONVERTED
                                       : RANK_NONE;
    if (PyUnicode_Check(object)) return RANK_EXACT;
    if (PyBytes_Check(object)) return RANK_EXACT + 1;
    if (is_bytes_like(object) || is_byte_pointer(object)) return RANK_CONVERTED;
    return is_path(object) ? RANK_PROMOTED : RANK_NONE;
}

/* As `string()` reads it: up to its first NUL, or its limit. */
static int pointer_text(Call *call, Pointer *pointer, const char **text, Py_ssize_t *size) {
    if (pointer_require_address(pointer) < 0 || call_hold_root(call, pointer) < 0) return -1;
    Py_ssize_t limit = pointer_count(pointer);
    *text = pointer->at;
    *size = (Py_ssize_t)(limit < 0 ? strlen(*text) : strnlen(*text, (size_t)limit));
    return 0;
}

static int narrow_text(Call *call, PyObject *object, const char **text, Py_ssize_t *size) {
    if (is_byte_pointer(object)) return pointer_text(call, (Pointer *)object, text, size);
    if (!PyBytes_Check(object) && is_bytes_like(object)) {
        object = PyBytes_FromObject(object);
        if (call_hold_new(call, object) < 0) return -1;
    }
    int found = text_of(call, object, text, size);
    return found > 0 ? 0 : found < 0 ? -1 : call_fail_type(call, "str or bytes", object);
}

static int wide_text(Call *call, size_t unit, PyObject *object, const char **text,
                     Py_ssize_t *size) {
    if (is_path(object) && call_hold_new(call, object = PyOS_FSPath(object)) < 0) return -1;
    if (!PyUnicode_Check(object)) return call_fail_type(call, "str", object);
    PyObject *bytes =
        PyUnicode_AsEncodedString(object, unit == 2 ? "utf-16" : "utf-32", "surrogatepass");
    if (call_hold_new(call, bytes) < 0) return -1;
    *text = PyBytes_AS_STRING(bytes) + unit; /* after the byte order mark */
    *size = PyBytes_GET_SIZE(bytes) / (Py_ssize_t)unit - 1;
    return 0;
}

static int text_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    static const uint32_t nothing;
    const char *text = (const char *)&nothing;
    Py_ssize_t size = 0;
    if (UNLIKELY(!object)) return standard_make(type, address, text, 0);
    if (UNLIKELY(character_size(type) > 1)) {
        if (wide_text(call, character_size(type), object, &text, &size) < 0) return -1;
    } else if (LIKELY(PyUnicode_CheckExact(object) && is_ascii(object))) {
        text = ascii_data(object);
        size = PyUnicode_GET_LENGTH(object);
    } else if (narrow_text(call, object, &text, &size) < 0) {
        return -1;
    }
    if (standard_of(type)->shape == FERRULE_TEXT_VIEW && !is_pointer(object) &&
        !call_hold(call, HELD_OBJECT, object))
        return -1;
    return standard_make(type, address, text, (uintptr_t)size);
}

static PyObject *text_load(const FerruleType *type, void *address, UNUSED const Origin *origin) {
    void *text;
    Py_ssize_t size = (Py_ssize_t)standard_of(type)->view(address, &text);
    if (size == 0) return PyUnicode_New(0, 0);
    int order = PY_LITTLE_ENDIAN ? -1 : 1; /* stated, so that a leading U+FEFF is kept */
    switch (character_size(type)) {
    case 2: return PyUnicode_DecodeUTF16(text, 2 * size, "surrogatepass", &order);
    case 4: return PyUnicode_DecodeUTF32(text, 4 * size, "surrogatepass", &order);
    default: return text_decode(text, size);
    }
}

const Converter text_converter = {string_rank, text_construct, text_load};

static int path_rank(UNUSED const FerruleType *type, PyObject *object, UNUSED bool implicit) {
    if (PyUnicode_Check(object) || PyBytes_Check(object)) return RANK_PROMOTED;
    return is_path(object) ? RANK_EXACT : RANK_NONE;
}

static int path_construct(Call *call, const FerruleType *type, PyObject *object, void *address) {
    if (!object) return standard_make(type, address, "", 0);
    if (path_rank(type, object, false) == RANK_NONE)
        return call_fail_type(call, "a path or str", object);
    PyObject *bytes;
    if (!PyUnicode_FSConverter(object, &bytes)) return -1;
    int status =
        standard_make(type, address, PyBytes_AS_STRING(bytes), (uintptr_t)PyBytes_GET_SIZE(bytes));
    Py_DECREF(bytes);
    return status;
}

static PyObject *path_load(const FerruleType *type, void *address, UNUSED const Origin *origin) {
    void *text;
    Py_ssize_t size = (Py_ssize_t)standard_of(type)->view(address, &text);
    PyObject *name = PyUnicode_DecodeFSDefaultAndSize(text, size);
    if (name) Py_SETREF(name, python_call("pathlib", "Path", "(O)", name));
    return name;
}

const Converter path_converter = {path_rank, path_construct, path_load};
