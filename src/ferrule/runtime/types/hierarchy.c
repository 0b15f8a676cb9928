/* How bound classes are related, and the most derived class of an object. */
#include "types.h"

static unsigned long classes_defined;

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

int record_complete(Class *record) {
    if (!record->pending) return 0;
    PyObject *failure =
        python_call("ferrule.runtime.pending", "complete", "(O)", record->item.python);
    Py_XDECREF(failure);
    record->stays_pending |= failure && record->pending;
    return failure ? !record->pending : -1;
}

int record_complete_unasked(Class *record) {
    return record && !record->array ? record_complete(record) : 0;
}

int class_link_to_bases(Class *record) {
    for (int i = 0; i < record->description->base_count; i++) {
        Class *base = base_of(record, i);
        Class **derived =
            PyMem_RawRealloc(base->derived, (base->derived_count + 1) * sizeof *derived);
        if (!derived) return no_memory();
        derived[base->derived_count++] = record;
        base->derived = derived;
    }
    classes_defined++;
    return 0;
}
