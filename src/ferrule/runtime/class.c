/* Bound classes, and how they are related. */
#include "runtime.h"

static unsigned long classes_defined;

static Class *base_of(const Class *record, int index) {
    return record->description->bases[index].base->runtime;
}

int class_distance(const Class *derived, const Class *base) {
    if (derived == base) return 0;
    int nearest = -1;
    for (int i = 0; derived && i < derived->description->base_count; i++) {
        int distance = class_distance(base_of(derived, i), base);
        if (distance >= 0 && (nearest < 0 || distance + 1 < nearest)) nearest = distance + 1;
    }
    return nearest;
}

void *class_upcast(const Class *derived, const Class *base, void *address) {
    for (int i = 0; derived != base && i < derived->description->base_count; i++)
        if (class_distance(base_of(derived, i), base) >= 0)
            return class_upcast(base_of(derived, i), base,
                                derived->description->bases[i].casts->up(address));
    return address;
}

static Class *descend(Class *record, void **address) {
    for (int i = 0; i < record->derived_count; i++) {
        Class *derived = record->derived[i];
        for (int j = 0; j < derived->description->base_count; j++) {
            const FerruleCasts *casts = derived->description->bases[j].casts;
            void *found =
                base_of(derived, j) == record && casts->down ? casts->down(*address) : NULL;
            if (!found || casts->up(found) != *address) continue; /* a cast across, to a sibling */
            *address = found;
            return descend(derived, address);
        }
    }
    return record;
}

typedef struct DynamicType {
    Class *record;
    Py_ssize_t offset;
} DynamicType;

static void forget_dynamic_types(Class *record) {
    Table *table = &record->dynamic_types;
    for (size_t i = 0; i < table->size; i++) PyMem_Free(table->entries[i].value);
    PyMem_Free(table->entries);
    *table = (Table){0};
    record->types_epoch = classes_defined;
}

Class *class_most_derived(Class *record, void **address) {
    if (!record->derived_count || !record->layout || !(record->layout->flags & FERRULE_POLYMORPHIC))
        return record;
    if ((uintptr_t)*address + 4096 < 2 * 4096) return record; /* a constant such as (T *)-1 */
    char *start = *address;
    void *virtual_table = *(void **)start;
    if (!virtual_table) return record;
    if (record->types_epoch != classes_defined) forget_dynamic_types(record);
    DynamicType *known = table_get(&record->dynamic_types, virtual_table);
    if (known) {
        *address = start + known->offset;
        return known->record;
    }
    Class *actual = descend(record, address);
    if ((known = PyMem_Malloc(sizeof *known)))
        *known = (DynamicType){actual, (char *)*address - start};
    if (known && table_set(&record->dynamic_types, virtual_table, known) < 0) {
        PyErr_Clear();
        PyMem_Free(known);
    }
    return actual;
}

/* Python cannot order a base before a class that derives from it, and has no need to. */
static PyObject *python_bases(const Class *record) {
    int count = record->description->base_count;
    PyObject *bases = count ? PyList_New(0) : Py_BuildValue("[O]", PointerType);
    for (int i = 0; bases && i < count; i++) {
        bool implied = false;
        for (int j = 0; j < count; j++)
            implied |= class_distance(base_of(record, j), base_of(record, i)) > 0;
        if (!implied && PyList_Append(bases, (PyObject *)base_of(record, i)->item.python) < 0)
            Py_CLEAR(bases);
    }
    if (bases) Py_SETREF(bases, PyList_AsTuple(bases));
    return bases;
}

static PyTypeObject *create_type(Class *record) {
    const FerruleClass *description = record->description;
    PyObject *bases = python_bases(record);
    PyTypeObject *type = NULL;
    /* C++ allows orders of bases that Python cannot linearise; then the last ones are left out. */
    while (bases &&
           !(type = class_create(description->qualname, record->module->name, description->doc,
                                 bases, &record->item)) &&
           PyTuple_GET_SIZE(bases) > 1 && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        Py_SETREF(bases, PyTuple_GetSlice(bases, 0, PyTuple_GET_SIZE(bases) - 1));
    }
    Py_XDECREF(bases);
    return type;
}

static int link_to_bases(Class *record) {
    for (int i = 0; i < record->description->base_count; i++) {
        Class *base = base_of(record, i);
        Class **derived =
            PyMem_RawRealloc(base->derived, (base->derived_count + 1) * sizeof *derived);
        if (!derived) {
            PyErr_NoMemory();
            return -1;
        }
        derived[base->derived_count++] = record;
        base->derived = derived;
    }
    classes_defined++;
    return 0;
}

int class_define(FerruleClass *description, Module *module) {
    Class *record = description->runtime = PyMem_RawCalloc(1, sizeof *record);
    if (!record) {
        PyErr_NoMemory();
        return -1;
    }
    const FerruleLayout *layout = description->layout;
    record->description = description;
    record->layout = layout;
    record->module = module;
    record->type =
        (FerruleType){.kind = FERRULE_RECORD, .name = description->qualname, .detail = description};
    record->item = (Item){
        .size = layout && layout->size ? (Py_ssize_t)layout->size : 1,
        .alignment = layout ? (Py_ssize_t)layout->alignment : 1,
        .type = &record->type,
        .record = record,
        .opaque = !layout,
        .trivial = layout && (!module->description->guard || (layout->flags & FERRULE_TRIVIAL)),
    };
    if (record->item.trivial && record->item.alignment <= INLINE_UNIT &&
        record->item.size <= INLINE_UNITS * INLINE_UNIT)
        record->inline_units = (record->item.size + INLINE_UNIT - 1) / INLINE_UNIT;
    if (record->inline_units ||
        (layout && (layout->flags & FERRULE_REUSABLE) && layout->size <= LARGEST_SPARE))
        record->spare_room = CLASS_SPARES;
    FerruleFunction *constructors = description->constructors;
    if (layout && !(description->flags & (FERRULE_ABSTRACT | FERRULE_AGGREGATE)))
        record->maker = constructors;
    for (int i = 0; constructors && i < constructors->count; i++)
        record->converts |= (constructors->overloads[i]->flags & FERRULE_IMPLICIT) != 0;
    if (constructors) function_install(constructors);
    if (!(record->item.python = create_type(record))) return -1;
    return link_to_bases(record) < 0 ? -1 : fields_create(record);
}
