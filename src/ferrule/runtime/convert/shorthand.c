/* What may stand for a record: a tuple for a small one, and a member for a transparent union. */
#include "private.h"

enum { RANK_SHORTHAND = 2 * RANK_IMPLICIT }; /* after every converting constructor */

/* The member that suits `object` best, or NULL. */
static const FerruleField *member_for(const FerruleClass *description, PyObject *object, int *rank) {
    const FerruleField *best = NULL;
    *rank = RANK_NONE;
    for (int i = 0; i < description->field_count; i++) {
        int own = value_rank(description->fields[i].type, object, false);
        if (own < *rank) best = &description->fields[i], *rank = own;
    }
    return best;
}

static bool has_every_field(const FerruleClass *description, PyObject *tuple) {
    return (description->flags & FERRULE_AGGREGATE) &&
           PyTuple_GET_SIZE(tuple) == description->field_count;
}

static int tuple_rank(Class *record, PyObject *tuple) {
    const FerruleClass *description = record->description;
    if (!(description->flags & FERRULE_AGGREGATE)) return overload_rank_tuple(record, tuple);
    int worst = has_every_field(description, tuple) ? RANK_EXACT : RANK_NONE;
    for (int i = 0; worst < RANK_NONE && i < description->field_count; i++) {
        const FerruleType *type = description->fields[i].type;
        PyObject *each = PyTuple_GET_ITEM(tuple, i);
        /* A field, unlike a parameter, takes text wherever it has characters. */
        bool is_text = PyUnicode_Check(each) && type->target && (type->target->flags & FERRULE_CHAR);
        int rank = is_text ? RANK_PROMOTED : value_rank(type, each, true);
        worst = Py_MAX(worst, rank);
    }
    return worst;
}

int shorthand_rank(Class *record, PyObject *object) {
    unsigned flags = record->description->flags;
    int rank = RANK_NONE;
    if (flags & FERRULE_TRANSPARENT) member_for(record->description, object, &rank);
    else if ((flags & FERRULE_TAKES_TUPLE) && PyTuple_Check(object)) rank = tuple_rank(record, object);
    return rank < RANK_NONE ? RANK_SHORTHAND + rank : RANK_NONE;
}

static Pointer *from_member(Call *call, Class *record, PyObject *object) {
    int rank;
    const FerruleField *member = member_for(record->description, object, &rank);
    if (!member) {
        call_fail_type(call, "a pointer to one of the types that its union lists", object);
        return NULL;
    }
    /* The call holds what the member points to, as if that were the argument. */
    Pointer *made = record_allocate(record);
    if (made && value_construct(call, member->type, object, made->at) < 0) Py_CLEAR(made);
    return made;
}

Pointer *shorthand_make(Call *call, Class *record, PyObject *object) {
    const FerruleClass *description = record->description;
    const char *name = record->item.python->tp_name;
    if ((description->flags & FERRULE_TRANSPARENT) && call->prepared)
        return from_member(call, record, object);
    if (!(description->flags & FERRULE_TAKES_TUPLE) || !PyTuple_Check(object))
        call_fail_type(call, name, object);
    else if (has_every_field(description, object) || tuple_rank(record, object) < RANK_NONE)
        return (Pointer *)PyObject_Call((PyObject *)record->item.python, object, NULL);
    else if (description->flags & FERRULE_AGGREGATE)
        call_fail(call, PyExc_TypeError, "must be %s or a tuple of its %d fields, not of %zd", name,
                  description->field_count, PyTuple_GET_SIZE(object));
    else
        call_fail(call, PyExc_TypeError,
                  "must be %s or a tuple of two or more arguments for its constructor, not %R", name,
                  object);
    return NULL;
}
