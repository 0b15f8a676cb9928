/* Pointer's operators, on an object whose class has a meaning of its own for them. They are reached
 * when the class has no method of that name, and an answer about the address would be wrong.
 * An array of such objects is still an array. protocols.py holds the class's answers. */
#include "private.h"

#define ask_class(function, ...) python_call("ferrule.runtime.protocols", function, __VA_ARGS__)

static bool means(PyObject *object, unsigned meanings) {
    return class_means((Pointer *)object, meanings) && !pointer_is_array((Pointer *)object) &&
           ((Pointer *)object)->at;
}

Py_ssize_t meaning_length(PyObject *self) {
    if (LIKELY(!means(self, FERRULE_OWN_ELEMENTS))) return pointer_length(self);
    PyObject *size = has_items((Pointer *)self)
                         ? ask_class("row_count", "(O)", self)
                         : ask_class("length", "(Oi)", self, means(self, FERRULE_OWN_SIZE));
    Py_ssize_t length = size ? PyNumber_AsSsize_t(size, PyExc_OverflowError) : -1;
    Py_XDECREF(size);
    return length;
}

PyObject *meaning_iterate(PyObject *self) {
    if (LIKELY(!means(self, FERRULE_OWN_ELEMENTS)))
        return strict_require_array((Pointer *)self, "iteration") < 0 ? NULL : pointer_iterate(self);
    if (has_items((Pointer *)self)) return ask_class("rows", "(O)", self);
    return PyErr_Format(PyExc_TypeError, "%s is not iterable: no begin() and end() are bound",
                        Py_TYPE(self)->tp_name);
}

static bool is_text(const Pointer *container) {
    const FerruleType *element = container->item->record->description->element;
    if (element && (element->flags & FERRULE_REFERENCE)) element = element->target;
    return element && (element->flags & FERRULE_CHAR);
}

int meaning_contains(PyObject *self, PyObject *value) {
    bool own = means(self, FERRULE_OWN_ELEMENTS);
    PyObject *found = own ? ask_class("contains", "(OOiii)", self, value,
                                      means(self, FERRULE_OWN_CONTAINS),
                                      means(self, FERRULE_OWN_INDEX), is_text((Pointer *)self))
                          : PyObject_GetIter(self);
    int result = !found ? -1 : own ? PyObject_IsTrue(found) : PySequence_Contains(found, value);
    Py_XDECREF(found);
    return result;
}

PyObject *meaning_reversed(PyObject *self, PyObject *unused UNUSED) {
    if (!class_means((Pointer *)self, FERRULE_OWN_ELEMENTS) &&
        strict_require_array((Pointer *)self, "iteration") < 0)
        return NULL;
    return ask_class("reverse", "(Oi)", self, class_means((Pointer *)self, FERRULE_OWN_ELEMENTS));
}

PyObject *meaning_int(PyObject *self) {
    if (pointer_require_open((Pointer *)self) < 0) return NULL;
    return means(self, FERRULE_OWN_VALUE) ? ask_class("integer", "(O)", self)
                                          : PyLong_FromVoidPtr(((Pointer *)self)->at);
}

/* For a `T *`, `if p` asks whether it is null, as it does in C++. */
int meaning_bool(PyObject *object) {
    Pointer *self = (Pointer *)object;
    if (!self->at || is_closed(self)) return 0;
    if (LIKELY(!class_means(self, FERRULE_OWN_NUMBER)) || !pointer_is_single(self)) return 1;
    PyObject *number = ask_class("number", "(O)", object);
    int result = number ? PyObject_IsTrue(number) : -1;
    Py_XDECREF(number);
    return result;
}

bool meaning_hides_arithmetic(PyObject *object) {
    return is_pointer(object) &&
           class_means((Pointer *)object, FERRULE_OWN_VALUE | FERRULE_OWN_ARITHMETIC) &&
           pointer_is_single((Pointer *)object);
}

/* A base may lie at another address than the object that it is a part of. */
static bool is_same_place(const Pointer *first, const Pointer *second) {
    const Class *one = first->item->record, *other = second->item->record;
    if (one != other && one && other && is_usable(first) && is_usable(second)) {
        if (class_distance(one, other) > 0) return class_upcast(one, other, first->at) == second->at;
        if (class_distance(other, one) > 0) return class_upcast(other, one, second->at) == first->at;
    }
    /* A closed pointer's address may belong to something else by now. */
    return first == second || (first->at == second->at && !is_closed(first) && !is_closed(second));
}

static bool has_own_equality(PyObject *self) {
    return means(self, FERRULE_OWN_EQUALITY | FERRULE_OWN_NUMBER) && !is_closed((Pointer *)self);
}

PyObject *meaning_compare(PyObject *left, PyObject *right, int operation) {
    if (operation != Py_EQ && operation != Py_NE) Py_RETURN_NOTIMPLEMENTED;
    bool same = is_pointer(right) && is_same_place((Pointer *)left, (Pointer *)right);
    bool own = !same && right != Py_None && has_own_equality(left);
    if (operation == Py_NE && (own || Py_TYPE(left)->tp_richcompare != LOCKED(meaning_compare)))
        return PyBaseObject_Type.tp_richcompare(left, right, operation); /* the opposite of == */
    if (own)
        return ask_class("equal", "(OOii)", left, right, means(left, FERRULE_OWN_EQUALITY),
                         !!((Pointer *)left)->item->record->array);
    if (PyUnicode_Check(right) && means(left, FERRULE_OWN_VALUE))
        return ask_class("equal_text", "(O)", left);
    if (!is_pointer(right)) Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong(same == (operation == Py_EQ));
}

Py_hash_t meaning_hash(PyObject *self) {
    Py_hash_t by_address = (Py_hash_t)address_hash(((Pointer *)self)->at);
    if (LIKELY(!has_own_equality(self))) return by_address;
    PyObject *key = ask_class("hash_key", "(Oi)", self, means(self, FERRULE_OWN_EQUALITY));
    Py_hash_t hash = !key ? -1 : key == Py_None ? by_address : PyObject_Hash(key);
    Py_XDECREF(key);
    return hash;
}

/* The name in the object's std::type_info, or NULL in a library built without one. */
static const char *dynamic_type_name(const Pointer *object) {
    const char *const *information = (*(const char *const *const **)object->at)[-1];
    return information ? information[1] : NULL;
}

/* The object may be of a derived class that is not bound, which the copy constructor cuts off. */
static PyObject *whole_copy(Pointer *self) {
    Pointer *copy = (Pointer *)pointer_copy(self, NULL);
    const Class *record = self->item->record;
    if (!copy || !record || !is_usable(self) || !is_usable(copy) ||
        !(record->layout->flags & FERRULE_POLYMORPHIC))
        return (PyObject *)copy;
    const char *original = dynamic_type_name(self), *made = dynamic_type_name(copy);
    if (!original || !made || strcmp(original, made) == 0) return (PyObject *)copy;
    Py_DECREF(copy);
    return PyErr_Format(PyExc_TypeError,
                        "this %s is of a derived class that is not bound, which a copy would lose",
                        Py_TYPE(self)->tp_name);
}

/* An instance of a Python subclass keeps its class and its attributes. `memo` may be NULL. */
PyObject *meaning_copy(PyObject *self, PyObject *memo) {
    if (((PointerClass *)Py_TYPE(self))->bound) return whole_copy((Pointer *)self);
    bool overrides = ((Pointer *)self)->flags & ROOT_SUBCLASS;
    PyObject *copy = overrides ? NULL : pointer_copy((Pointer *)self, NULL);
    if (copy && Py_IS_TYPE(copy, Py_TYPE(self)))
        return ask_class("copy_attributes", "(ONO)", self, copy, memo ? memo : Py_None);
    if (!overrides && !copy) return NULL;
    Py_XDECREF(copy);
    return PyErr_Format(PyExc_TypeError,
                        "a copy of this %s would lose its Python class: define __copy__ and "
                        "__deepcopy__ there",
                        Py_TYPE(self)->tp_name);
}
