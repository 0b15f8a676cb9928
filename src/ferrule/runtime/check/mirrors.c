/* A Python buffer cannot end at a guard page, so the library gets a copy that does. The library may
 * keep that address, so the mirror lasts as long as the buffer, and changes go both ways.
 *
 * Comparing every mirror at every call would be slow. So after its call a writable one sleeps, with
 * its pages closed. If the library touches it again it wakes for good, and the access is repeated. */
#include "private.h"

enum { LARGEST_MIRROR = 64 << 20, MOST_VIEWS = 8, CHUNK = 256 };

struct Mirror {
    PyObject *owner;   /* of the memory; borrowed, and NULL once that is gone */
    PyObject *watcher; /* a weak reference to the owner, unless on_free() sees it go */
    char *original;
    size_t size;
    Block *block;
    char *agreed; /* what both sides last held; NULL when the owner cannot change */
    int calls;    /* in flight */
    bool is_awake, is_kept;
    Mirror *sibling, *next_awake;
};

static Table by_owner;
static Mirror *_Atomic awake;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* a library's thread can wake one */
static PyMemAllocatorEx python_allocator;

static bool is_intact(const Mirror *self) {
    if (!self->owner || !PyByteArray_CheckExact(self->owner)) return self->owner;
    char *start = PyByteArray_AS_STRING(self->owner); /* resizing it may have moved its bytes */
    return self->original >= start &&
           self->original + self->size <= start + PyByteArray_GET_SIZE(self->owner) + 1;
}

static void carry(const char *from, char *to, char *agreed, size_t size) {
    if (memcmp(from, agreed, size) == 0) return;
    for (size_t start = 0; start < size; start += CHUNK) {
        size_t count = Py_MIN(size - start, (size_t)CHUNK);
        if (memcmp(from + start, agreed + start, count) == 0) continue;
        for (size_t i = start; i < start + count; i++)
            if (from[i] != agreed[i]) to[i] = agreed[i] = from[i];
    }
}

static bool wake(Mirror *self) {
    if (!self->agreed || self->is_awake) return true;
    if (!block_open(self->block, true)) return false;
    memcpy(self->agreed, self->original, self->size);
    memcpy(self->block->start, self->agreed, self->size);
    self->is_awake = true;
    self->next_awake = awake;
    awake = self;
    return true;
}

static void put_to_sleep(Mirror *self) {
    if (!self->is_awake) return;
    Mirror *before = NULL;
    for (Mirror *each = awake; each != self; each = each->next_awake) before = each;
    if (before) before->next_awake = self->next_awake;
    else awake = self->next_awake;
    self->is_awake = false;
    block_open(self->block, false);
}

bool mirror_wake(Block *block) {
    pthread_mutex_lock(&lock);
    Mirror *self = block->mirror;
    bool woke = self && is_intact(self) && wake(self);
    if (woke) self->is_kept = true;
    pthread_mutex_unlock(&lock);
    return woke;
}

void mirrors_exchange(void) {
    if (LIKELY(!awake)) return;
    pthread_mutex_lock(&lock);
    for (Mirror *next, *each = awake; each; each = next) {
        next = each->next_awake;
        if (is_intact(each)) carry(each->block->start, each->original, each->agreed, each->size);
        else put_to_sleep(each);
    }
    for (Mirror *each = awake; each; each = each->next_awake)
        carry(each->original, each->block->start, each->agreed, each->size);
    pthread_mutex_unlock(&lock);
}

static void destroy(Mirror *self) {
    pthread_mutex_lock(&lock);
    put_to_sleep(self);
    if (self->block) self->block->mirror = NULL;
    pthread_mutex_unlock(&lock);
    if (self->block && !self->block->is_freed) heap_give_back(self->block);
    Py_XDECREF(self->watcher);
    PyMem_RawFree(self->agreed);
    PyMem_RawFree(self);
}

static void owner_gone(void *owner) {
    Mirror *each = owner ? table_get(&by_owner, owner) : NULL;
    if (LIKELY(!each)) return;
    table_remove(&by_owner, owner);
    for (Mirror *next; each; each = next) next = each->sibling, destroy(each);
}

/* bytes, str and bytearray have no weak references, but each is one block of Python's allocator. */
static void on_free(void *context, void *object) {
    owner_gone(object);
    python_allocator.free(context, object);
}

static void *on_realloc(void *context, void *object, size_t size) {
    owner_gone(object);
    return python_allocator.realloc(context, object, size);
}

static PyObject *on_weak_death(PyObject *address, PyObject *reference UNUSED) {
    owner_gone(PyLong_AsVoidPtr(address));
    Py_RETURN_NONE;
}

void mirrors_ready(void) {
    PyMem_GetAllocator(PYMEM_DOMAIN_OBJ, &python_allocator);
    PyMemAllocatorEx hooked = python_allocator;
    hooked.free = on_free;
    hooked.realloc = on_realloc;
    PyMem_SetAllocator(PYMEM_DOMAIN_OBJ, &hooked);
}

static bool is_constant(PyObject *object) {
    return PyBytes_CheckExact(object) || PyUnicode_CheckExact(object);
}

static bool is_plain(PyObject *object) {
    return is_constant(object) || PyByteArray_CheckExact(object);
}

/* The object with which the memory of a buffer goes, borrowed. NULL when that is not certain. */
static PyObject *owner_of(PyObject *object) {
    if (is_plain(object) || strcmp(Py_TYPE(object)->tp_name, "array.array") == 0) return object;
    if (PyMemoryView_Check(object))
        return PyMemoryView_GET_BASE(object) ? owner_of(PyMemoryView_GET_BASE(object)) : NULL;
    if (strcmp(Py_TYPE(object)->tp_name, "numpy.ndarray") != 0) return NULL;
    PyObject *base = PyObject_GetAttrString(object, "base");
    PyObject *flags = base == Py_None ? PyObject_GetAttrString(object, "flags") : NULL;
    PyObject *owns = flags ? PyObject_GetAttrString(flags, "owndata") : NULL;
    PyObject *owner = owns == Py_True ? object : base && base != Py_None ? owner_of(base) : NULL;
    Py_XDECREF(owns);
    Py_XDECREF(flags);
    Py_XDECREF(base);
    PyErr_Clear();
    return owner;
}

/* The bytes that Python passed for a parameter, if they are a buffer's or a string's. */
static PyObject *find_buffer(const Watch *watch, int index, size_t *size) {
    const Call *call = watch->call;
    const char *address = watch->values[1 + index].as_pointer;
    bool wants_nul = watch->signature->parameters[index].type->kind == FERRULE_STRING;
    for (const Held *held = call->held; held < call->held + call->held_count; held++) {
        if (held->parameter != index) continue;
        if (held->kind == HELD_BUFFER && ((Py_buffer *)held->data)->buf == address) {
            *size = ((Py_buffer *)held->data)->len + (PyBytes_CheckExact(held->object) ||
                                                      (wants_nul && is_plain(held->object)));
            return held->object;
        }
        if (held->kind != HELD_OBJECT || !is_constant(held->object)) continue;
        Py_ssize_t count = PyBytes_Check(held->object) ? PyBytes_GET_SIZE(held->object) : 0;
        const char *text = PyBytes_Check(held->object) ? PyBytes_AS_STRING(held->object)
                                                       : PyUnicode_AsUTF8AndSize(held->object, &count);
        if (!text) PyErr_Clear();
        if (text == address) return *size = count + 1, held->object;
    }
    return NULL;
}

/* The callee may compare two pointers into one buffer, or rely on their overlap. */
static bool is_shared(const Watch *watch, int index, size_t size) {
    char *start = watch->values[1 + index].as_pointer;
    for (int i = 0; i < watch->count; i++) {
        if (i == index || !is_address(watch->signature->parameters[i].type)) continue;
        size_t other_size = 0;
        char *other = watch->values[1 + i].as_pointer;
        find_buffer(watch, i, &other_size);
        if (other <= start + size && start <= other + other_size) return true;
    }
    return false;
}

/* With no `alignment` it has no block, and only records that the library has the original. */
static Mirror *mirror_new(PyObject *owner, char *original, size_t size, size_t alignment) {
    static PyMethodDef death = {"on_weak_death", on_weak_death, METH_O, NULL};
    Mirror *self = PyMem_RawCalloc(1, sizeof *self);
    if (!self) return NULL;
    *self = (Mirror){.owner = owner, .original = original, .size = size};
    if (alignment && (self->block = heap_take(size, alignment, GUARDED, false))) {
        Py_CLEAR(self->block->holder);
        self->block->is_mirror = true;
        self->block->mirror = self;
        if (is_constant(owner)) memcpy(self->block->start, original, size);
        else self->agreed = PyMem_RawMalloc(size);
    }
    if (!is_plain(owner)) {
        PyObject *address = PyLong_FromVoidPtr(owner);
        PyObject *callback = address ? PyCFunction_New(&death, address) : NULL;
        self->watcher = callback ? PyWeakref_NewRef(owner, callback) : NULL;
        Py_XDECREF(callback);
        Py_XDECREF(address);
    }
    self->sibling = table_get(&by_owner, owner);
    if ((!alignment || (self->block && (self->agreed || is_constant(owner)))) &&
        (self->watcher || is_plain(owner)) && table_set(&by_owner, owner, self) == 0)
        return self;
    PyErr_Clear();
    destroy(self);
    return NULL;
}

/* Another thread may change a buffer while the call runs, and expect the call to notice. */
static bool runs_beside_python(const Watch *watch) {
    bool releases = (watch->signature->flags & FERRULE_RELEASE_GIL) ||
                    watch->call->prepared->module->live_callbacks;
    return releases && PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Get()));
}

Mirror *mirror_begin(Watch *watch, int index) {
    const FerruleParameter *parameter = &watch->signature->parameters[index];
    size_t size;
    PyObject *object = is_address(parameter->type) ? find_buffer(watch, index, &size) : NULL;
    bool has_rule = parameter->keeper != FERRULE_NONE;
    if (!object || size > LARGEST_MIRROR || (watch->site->credit <= 0 && !by_owner.count && !has_rule))
        return NULL;
    PyObject *owner = owner_of(object);
    if (!owner || is_shared(watch, index, size)) return NULL;
    char *original = watch->values[1 + index].as_pointer;
    Mirror *self = table_get(&by_owner, owner);
    int views = 0;
    for (; self && self->block && !(self->original == original && self->size == size); views++)
        self = self->sibling;
    if (self && !self->block) return NULL;
    if (!self && has_rule && !is_constant(owner)) return mirror_new(owner, original, size, 0), NULL;
    if (!self || (self->agreed && !self->is_awake && !has_rule)) {
        if ((!self && views >= MOST_VIEWS) || (!is_constant(owner) && runs_beside_python(watch)) ||
            !site_spend(watch->site, size))
            return NULL;
        Item *item = item_pointed_at(parameter->type); /* converting the argument has made it */
        if (!self) self = mirror_new(owner, original, size, Py_MAX(item->alignment, 1));
    }
    if (!self || self->block->is_freed) return NULL;
    pthread_mutex_lock(&lock);
    bool woke = wake(self);
    pthread_mutex_unlock(&lock);
    if (!woke) return NULL;
    self->calls++;
    self->is_kept |= has_rule;
    watch->values[1 + index].as_pointer = self->block->start;
    return self;
}

void mirror_restore(const Mirror *self, void **address) {
    if (block_holds(self->block, *address))
        *address = self->original + ((char *)*address - self->block->start);
}

void mirror_end(Mirror *self) {
    pthread_mutex_lock(&lock);
    self->is_kept |= self->block->lent.site && self->block->lent.keeper != FERRULE_NONE;
    if (!--self->calls && !self->is_kept) put_to_sleep(self);
    pthread_mutex_unlock(&lock);
}
