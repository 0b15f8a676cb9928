/* Finds the function that a rule names as "Struct::field", when the runtime has to call it by
 * itself: to destroy a handle, or to ask for an error's text. The table is the first of these:
 *
 * 1. The one that the helper's own first argument is, or points to.
 * 2. The one through which the call in progress was made, or that one of its arguments carries.
 *    A handle remembers this for the day it is destroyed.
 * 3. Any that Python has taken a function from, if they all hold the same function. */
#include "private.h"

/* The helpers that one table held. A handle can outlive its table, and keeps this instead. Tables
 * with the same helpers share one, which lives for good. */
struct Helpers {
    struct Helpers *next;
    const Class *table;
    int count;
    void *callees[];
};

typedef struct TableClass {
    int count;
    size_t *offsets; /* of its helpers */
    Helpers *seen;
} TableClass;

bool has_table_helpers;

static _Thread_local TableScope *innermost;

static const FerrulePlace *place_of(FerruleSignature *signature) {
    Prepared *prepared = prepare(signature);
    if (!prepared) PyErr_Clear();
    return prepared ? prepared->place : NULL;
}

static int position_of(const TableClass *known, size_t offset) {
    int position = 0;
    while (position < known->count && known->offsets[position] != offset) position++;
    return position;
}

int table_register(const FerrulePlace *place) {
    Class *table = place->table->runtime;
    if (!table->as_table && !(table->as_table = PyMem_RawCalloc(1, sizeof(TableClass))))
        return no_memory();
    TableClass *known = table->as_table;
    has_table_helpers = true;
    if (position_of(known, *place->offset) < known->count) return 0;
    size_t *offsets = PyMem_RawRealloc(known->offsets, (known->count + 1) * sizeof *offsets);
    if (!offsets) return no_memory();
    offsets[known->count++] = *place->offset;
    known->offsets = offsets;
    return 0;
}

static void *read_address(const char *address) {
    void *value;
    memcpy(&value, address, sizeof value);
    return value;
}

static const Helpers *helpers_at(const Class *table, const char *address) {
    TableClass *known = table->as_table;
    void *callees[known->count];
    for (int i = 0; i < known->count; i++) callees[i] = read_address(address + known->offsets[i]);
    for (const Helpers *each = known->seen; each; each = each->next)
        if (each->count == known->count && memcmp(each->callees, callees, sizeof callees) == 0)
            return each;
    Helpers *made = PyMem_RawMalloc(sizeof *made + sizeof callees);
    if (!made) return NULL;
    *made = (Helpers){known->seen, table, known->count};
    memcpy(made->callees, callees, sizeof callees);
    return known->seen = made;
}

static void *callee_in(const Helpers *helpers, const FerrulePlace *place) {
    int position = position_of(helpers->table->as_table, *place->offset);
    return position < helpers->count ? helpers->callees[position] : NULL;
}

/* The one field of `record` that is such a table, or points to one. */
static const Field *table_field(const Class *record, const Class *table) {
    const Field *found = NULL;
    for (int i = 0; i < record->description->field_count; i++) {
        const Field *field = &record->fields[i];
        const FerruleType *type = field->description->type;
        if (type->kind == FERRULE_POINTER) type = type->target;
        if (field->offset < 0 || type->kind != FERRULE_RECORD || class_of(type) != table) continue;
        if (found || (field->description->flags & FERRULE_OVERLAPS)) return NULL;
        found = field;
    }
    return found;
}

static char *table_in(const Class *record, char *object, const Class *table) {
    if (!record || !object) return NULL;
    if (class_distance(record, table) >= 0) return class_upcast(record, table, object);
    const Field *field = table_field(record, table);
    if (!field) return NULL;
    char *address = object + field->offset;
    return field->description->type->kind == FERRULE_POINTER ? read_address(address) : address;
}

static char *table_of_object(PyObject *object, const Class *table) {
    Pointer *given = object && is_pointer(object) ? (Pointer *)object : NULL;
    return given && is_usable(given) ? table_in(given->item->record, given->at, table) : NULL;
}

static char *table_of_argument(const FerruleType *type, void *value, const Class *table) {
    if (type->kind != FERRULE_POINTER || !value) return NULL;
    if (type->target->kind != FERRULE_RECORD)
        return type->target->kind == FERRULE_POINTER
                   ? table_of_argument(type->target, read_address(value), table)
                   : NULL;
    return table_in(class_of(type->target), value, table);
}

/* `source` gets the object that the table was found in, if there is one. */
static const Helpers *helpers_in_scope(const Class *table, PyObject **source) {
    const TableScope *scope = innermost;
    if (!scope) return NULL;
    if (scope->helpers && scope->helpers->table == table) return scope->helpers;
    char *address = table_of_object(*source = scope->through, table);
    int count = scope->call ? scope->call->prepared->signature->count : 0;
    for (int i = 0; !address && i < count; i++)
        address = table_of_object(*source = scope->call->objects[i], table);
    return address ? helpers_at(table, address) : NULL;
}

void table_note(const Class *table, const char *address) {
    if (table->as_table) helpers_at(table, address);
}

void table_scope_enter(TableScope *scope, Call *call, PyObject *through) {
    *scope = (TableScope){.outer = innermost, .call = call, .through = through};
    innermost = scope;
}

void table_scope_leave(TableScope *scope) {
    innermost = scope->outer;
}

static void *refuse(const FerruleSignature *helper, const char *problem) {
    return raise_ferrule("Error", "cannot call %s: %s", helper->name, problem);
}

static void *agreed_callee(const FerruleSignature *helper, const FerrulePlace *place) {
    const Class *table = place->table->runtime;
    void *agreed = NULL;
    for (const Helpers *each = table->as_table->seen; each; each = each->next) {
        void *callee = callee_in(each, place);
        if (agreed && callee && callee != agreed)
            return refuse(helper, "several such tables are in use, and nothing tells which one is "
                                  "meant. Call it through the right table yourself");
        if (callee) agreed = callee;
    }
    return agreed ? agreed
                  : refuse(helper, "no table that holds it is known yet. Call any function through "
                                   "the table first");
}

void *table_callee(const Prepared *helper, const FerruleValue *values) {
    const FerruleSignature *signature = helper->signature;
    const FerrulePlace *place = helper->place;
    const Class *table = place->table->runtime;
    char *own = signature->count
                    ? table_of_argument(signature->parameters[0].type, values[1].as_pointer, table)
                    : NULL;
    PyObject *source;
    const Helpers *helpers = own ? NULL : helpers_in_scope(table, &source);
    if (!own && !helpers) return agreed_callee(signature, place);
    void *callee = own ? read_address(own + *place->offset) : callee_in(helpers, place);
    return callee ? callee : refuse(signature, "the table holds a null pointer there");
}

int handle_remember_table(Pointer *root) {
    const FerruleHandle *handle = root->details->handle;
    for (int i = 0; has_table_helpers && handle && i < handle->count; i++) {
        const FerrulePlace *place = place_of(handle->steps[i]);
        PyObject *source = NULL;
        Class *table = place ? place->table->runtime : NULL;
        if (!table || table_in(root->item->record, root->address, table)) continue;
        root->details->helpers = helpers_in_scope(table, &source);
        /* Its functions may be Python callbacks that only the table keeps alive. */
        Pointer *holder = root->details->helpers && source ? ((Pointer *)source)->root : NULL;
        return holder && holder != root && root_is_known(holder) ? pin_add(root, (PyObject *)holder)
                                                                 : 0;
    }
    return 0;
}

int handle_finish(const Root *details) {
    const FerruleHandle *handle = details->handle;
    TableScope scope;
    bool scoped = UNLIKELY(has_table_helpers);
    if (scoped) table_scope_enter(&scope, NULL, NULL);
    scope.helpers = details->helpers;
    int result = handle_run(handle, handle->count, details->owned, details->owned_as);
    if (scoped) table_scope_leave(&scope);
    return result;
}
