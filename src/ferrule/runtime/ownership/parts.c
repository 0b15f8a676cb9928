/* Closes some of a root's views and not others. A root cannot list its views, so it closes them all,
 * and keeps a history of what memory went. At its next use, a view that lies elsewhere reopens. */
#include "private.h"

enum { MOST_REMEMBERED = 1024 };
/* A loop of assignments gets the same few addresses from malloc, so an extent that is among this many
 * of the latest is updated in place. Apart from that, they are in order of generation. */
enum { RECENT = 16 };

typedef struct Extent {
    const char *low, *high;
    uint32_t generation; /* the first without it */
} Extent;

typedef struct History {
    uint32_t from, to; /* the generations that it covers */
    uint32_t all_gone; /* for views from before this one, only the root's own bytes are left */
    int count, size;
    Extent extents[];
} History;

static bool is_later(uint32_t generation, uint32_t other) {
    return (int32_t)(generation - other) > 0;
}

static bool is_in_root_itself(const Pointer *root, const char *address) {
    Py_ssize_t bytes = root_bytes(root);
    return (uintptr_t)address - (uintptr_t)root->address <
           (size_t)(bytes < 0 ? root->item->size : bytes);
}

bool part_is_gone(const Pointer *root, const char *address, uint32_t since) {
    const History *history = root->details->history;
    if (is_later(history->all_gone, since) && !is_in_root_itself(root, address)) return true;
    for (int i = history->count, older = 0; i-- > 0 && older < RECENT;) {
        const Extent *each = &history->extents[i];
        older = is_later(each->generation, since) ? 0 : older + 1;
        if (!older && each->low <= address && address < each->high) return true;
    }
    return false;
}

bool view_survives(const Pointer *self) {
    const Pointer *root = self->root;
    const History *history = root->details ? root->details->history : NULL;
    if (!history || history->to != root->generation ||
        self->generation - history->from >= history->to - history->from ||
        part_is_gone(root, self->address, self->generation))
        return false;
    ((Pointer *)self)->generation = root->generation;
    return true;
}

/* The oldest entries serve the views from before a long loop, and the newest those from inside it. */
static void forget_middle(History *history) {
    enum { KEPT = MOST_REMEMBERED / 4 };
    Extent *newest = history->extents + MOST_REMEMBERED - KEPT;
    bool one_is_too_large = is_later(newest[-1].generation, history->to);
    if (one_is_too_large) history->all_gone = history->to + 1;
    memmove(history->extents + KEPT, newest, KEPT * sizeof(Extent));
    history->count = 2 * KEPT;
}

/* It has room for one more extent, and reaches the present. */
static History *history_of(Pointer *root) {
    Root *details = root_details(root);
    if (!details) return NULL;
    History *history = details->history;
    if (history && history->count == MOST_REMEMBERED) forget_middle(history);
    if (!history || history->count == history->size) {
        int size = history ? 2 * history->size : 2;
        if (!(history = PyMem_Realloc(history, sizeof *history + size * sizeof(Extent))))
            return (History *)PyErr_NoMemory();
        history->size = size;
    }
    if (!details->history || history->to != root->generation) {
        history->from = history->to = history->all_gone = root->generation;
        history->count = 0;
    }
    return details->history = history;
}

/* Gives nonzero when there is no need to go on: it has failed, or everything counts as gone. */
static int note_extent(Pointer *root, const char *low, size_t size) {
    History *history = history_of(root);
    if (!history) return -1;
    int place = Py_MAX(history->count - RECENT, 0);
    while (place < history->count &&
           (history->extents[place].low != low || history->extents[place].high != low + size))
        place++;
    history->extents[place] = (Extent){low, low + size, root->generation + 1};
    history->count += place == history->count;
    return is_later(history->all_gone, root->generation);
}

static int note_parts(Pointer *root, const FerruleType *type, char *address);

static int note_row(Pointer *root, const FerruleType *element, char *first, Py_ssize_t count) {
    bool is_flat = element->kind == FERRULE_RECORD ? class_of(element)->item.trivial
                                                   : !travels_by_address(element);
    int result = 0;
    for (Py_ssize_t i = 0; !is_flat && result == 0 && i < count; i++)
        result = note_parts(root, element, first + i * value_size(element));
    return result;
}

/* These objects are destroyed, with their parts. */
static int note_objects(Pointer *root, const FerruleType *type, char *first, Py_ssize_t count) {
    if (!first || !count || type->kind == FERRULE_VOID) return 0;
    int result = note_extent(root, first, Py_MAX(count * value_size(type), 1));
    return result ? result : note_row(root, type, first, count);
}

typedef struct Container {
    Pointer *root;
    const FerruleType *type;
} Container;

static int note_element(void *context, void *element, void *value) {
    Container *self = context;
    return note_objects(self->root, self->type->arguments[0], element, 1) ||
           (value && note_objects(self->root, self->type->arguments[1], value, 1));
}

static int note_target(Pointer *root, const FerruleType *type, void *target) {
    if (target && type->kind == FERRULE_RECORD)
        type = &class_most_derived(class_of(type), &target)->type;
    return note_objects(root, type, target, 1);
}

static int note_standard(Pointer *root, const FerruleType *type, char *address) {
    const FerruleStandard *standard = standard_of(type);
    void *data[type->count + 1];
    FerruleSize answer;
    int result = 0;
    switch (standard->shape) {
    case FERRULE_SEQUENCE:
    case FERRULE_SET:
    case FERRULE_MAP:
        if (!(standard->flags & FERRULE_CONTIGUOUS))
            return standard->each(address, note_element, &(Container){root, type});
        answer = standard->view(address, data);
        return note_objects(root, type->arguments[0], *data, answer);
    case FERRULE_FIXED: return note_row(root, type->arguments[0], address, standard->extent);
    case FERRULE_TUPLE:
        standard->view(address, data);
        for (int i = 0; result == 0 && i < type->count; i++)
            result = note_parts(root, type->arguments[i], data[i]);
        return result;
    case FERRULE_OPTIONAL:
        return standard->view(address, data) ? note_objects(root, type->arguments[0], *data, 1) : 0;
    case FERRULE_VARIANT:
        answer = standard->view(address, data);
        if (answer >= (FerruleSize)type->count) return 0;
        return note_objects(root, type->arguments[answer], *data, 1);
    case FERRULE_UNIQUE:
    case FERRULE_SHARED_POINTER: /* with another owner, the object lives on */
        return standard->view(address, data) == 1 ? note_target(root, type->arguments[0], *data) : 0;
    case FERRULE_CONVERTED: return note_parts(root, type->target, address);
    default: return 0;
    }
}

static int note_parts(Pointer *root, const FerruleType *type, char *address) {
    if (type->kind == FERRULE_STANDARD) return note_standard(root, type, address);
    if (type->kind == FERRULE_ARRAY) return note_row(root, type->target, address, type->count);
    if (type->kind != FERRULE_RECORD || class_of(type)->item.trivial) return 0;
    const Class *record = class_of(type);
    int result = 0;
    for (int i = 0; result == 0 && i < record->description->base_count; i++) {
        const Class *base = base_of(record, i);
        result = note_parts(root, &base->type, class_upcast(record, base, address));
    }
    for (int i = 0; result == 0 && i < record->description->field_count; i++) {
        const FerruleField *field = &record->description->fields[i];
        if (field->offset && !(field->flags & FERRULE_OVERLAPS))
            result = note_parts(root, field->type, address + *field->offset);
    }
    return result;
}

int parts_note(Pointer *owner, const FerruleType *type, char *address) {
    if (!(owner->root->flags & ROOT_LENDS_PARTS)) return 0;
    return note_parts(owner->root, type, address) && PyErr_Occurred() ? -1 : 0;
}

int parts_close(Pointer *root, bool all) {
    History *history = history_of(root);
    if (!history) return -1;
    history->to = ++root->generation;
    if (all) history->all_gone = history->to;
    return 0;
}

void root_close_within(Pointer *root, const char *low, const char *high) {
    if (!(root->flags & ROOT_LENDS_PARTS)) return root_kill(root);
    if (note_extent(root, low, high - low) < 0 || parts_close(root, false) < 0) {
        PyErr_Clear();
        return root_kill(root);
    }
    pointer_close_view(root);
}
