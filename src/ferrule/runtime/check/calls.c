/* Watches one native call: what it is given, and what it gives back. */
#include "private.h"

__thread Watch *current_watch __attribute__((tls_model("initial-exec")));
uint64_t calls_watched;

enum { SEARCHED_BYTES = 4096 }; /* of an object, for an address that it has stored */

/* The call that each callback's address was last passed to. Any thread may read it. */
static Table callback_uses;
static pthread_mutex_t callbacks_lock = PTHREAD_MUTEX_INITIALIZER;

static Block *block_around(const void *address) {
    Block *block = block_at(address);
    return block && block_holds(block, address) ? block : NULL;
}

static Block *argument_block(const Watch *watch, int index) {
    return is_address(watch->signature->parameters[index].type)
               ? block_around(watch->values[1 + index].as_pointer)
               : NULL;
}

Use watch_use(const Watch *watch, const Block *block) {
    Use use = {watch ? watch->site : NULL, FERRULE_NONE, FERRULE_NONE};
    for (int i = watch && watch->signature && block ? watch->count : 0; i-- > 0;) {
        const FerruleType *type = watch->signature->parameters[i].type;
        if (argument_block(watch, i) == block) use.parameter = i;
        /* As in `thing_free(&thing)`. */
        for (int j = 0; watch->call && type->kind == FERRULE_POINTER && is_address(type->target) &&
                        j < watch->call->held_count; j++) {
            const Held *held = &watch->call->held[j];
            if (held->parameter == i && held->kind == HELD_ROOT && block_holds(block, held->data))
                use.parameter = i;
        }
    }
    return use;
}

static bool points_into(const Block *holder, const Block *block) {
    if (!holder || holder == block || holder->is_freed || holder->is_mirror) return false;
    for (size_t at = 0; at + sizeof(void *) <= Py_MIN(holder->size, SEARCHED_BYTES); at += sizeof(void *)) {
        void *word;
        memcpy(&word, holder->start + at, sizeof word);
        if (block_holds(block, word)) return true;
    }
    return false;
}

static bool is_object(const FerruleType *type) {
    return type->kind == FERRULE_POINTER && type->target->kind == FERRULE_RECORD;
}

/* The argument or the result that now holds the address of `block`, or owns what does. */
static int keeper_of(const Watch *watch, const Block *block) {
    const FerruleSignature *signature = watch->signature;
    Block *result = is_address(signature->result) || signature->result->kind == FERRULE_RECORD
                        ? block_around(watch->values[0].as_pointer)
                        : NULL;
    int likeliest = FERRULE_NONE;
    for (int i = 0; i < watch->count; i++) {
        Block *other = argument_block(watch, i);
        if (points_into(other, block)) return i;
        if (likeliest == FERRULE_NONE && other != block && is_object(signature->parameters[i].type))
            likeliest = i;
    }
    if (points_into(result, block)) return FERRULE_RESULT;
    if (result && result->call == watch->number && likeliest == FERRULE_NONE)
        likeliest = FERRULE_RESULT;
    for (int i = 0; i < watch->paged_count; i++)
        if (watch->paged[i]->call == watch->number && points_into(watch->paged[i], block))
            return likeliest;
    return FERRULE_NONE;
}

static void note_callback(const Watch *watch, int index) {
    Slot *slot = slot_at(watch->values[1 + index].as_pointer);
    if (!slot) return;
    pthread_mutex_lock(&callbacks_lock);
    Use *use = table_get(&callback_uses, slot);
    if (!use && (use = PyMem_RawMalloc(sizeof *use)) && table_set(&callback_uses, slot, use) < 0)
        PyErr_Clear();
    if (use) *use = (Use){watch->site, index, FERRULE_NONE};
    pthread_mutex_unlock(&callbacks_lock);
}

static void called_released(const Slot *slot) {
    pthread_mutex_lock(&callbacks_lock);
    Use *use = slot ? table_get(&callback_uses, slot) : NULL;
    Block history = {.lent = use ? *use : (Use){0}};
    pthread_mutex_unlock(&callbacks_lock);
    log_event((Event){"released callback", watch_use(current_watch, NULL), &history, NULL, false});
}

static void before_call(Watch *watch, int index) {
    if (watch->signature->parameters[index].type->kind == FERRULE_FUNCTION && watch->call)
        note_callback(watch, index);
    Block *block = argument_block(watch, index);
    if (!block || !block->is_freed) return;
    log_event((Event){"passed freed", {watch->site, index, FERRULE_NONE}, block, NULL, false});
    block_open(block, true); /* it still holds what it did, so the program can go on */
}

static void after_call(Watch *watch, int index) {
    Block *block = argument_block(watch, index);
    if (!block || block->is_freed || !(block->is_owned || block->is_pythons)) return;
    if (block->is_terminated && block->start[block->size - 1]) {
        block->start[block->size - 1] = 0;
        log_event((Event){"overrun", {watch->site, index, FERRULE_NONE}, block, watch, false});
    }
    /* The first call that is seen to store it is the one that needs a rule. */
    if (block->lent.site && block->lent.keeper != FERRULE_NONE) return;
    block->lent = (Use){watch->site, index, block->is_paged ? keeper_of(watch, block) : FERRULE_NONE};
    if (!block->first_lent.site) block->first_lent = block->lent;
}

static void note_given(const Watch *watch, int index, void *address, bool is_owned) {
    Block *block = block_around(address);
    if (!block || block->is_pythons || block->is_freed) return;
    block->given = (Use){watch->site, index, FERRULE_NONE};
    block->is_owned |= is_owned;
    if (block->call != watch->number || block->made.site) return;
    block->made = block->given;
    for (int i = 0; i < watch->count; i++)
        block->made_from_object |= is_object(watch->signature->parameters[i].type);
    Py_CLEAR(block->holder);
}

/* Where the call may have put a pointer for Python, if parameter `index` is such a place. */
static void **output_cell(const Call *call, int index) {
    const FerruleParameter *parameter = &call->prepared->signature->parameters[index];
    if (parameter->type->kind != FERRULE_POINTER || !is_address(parameter->type->target)) return NULL;
    PyObject *object = call->objects[index];
    bool is_empty = object && is_pointer(object) && ((Pointer *)object)->at &&
                    ((Pointer *)object)->at == ((Pointer *)object)->end;
    bool is_written = parameter->role == FERRULE_OUT || (object && is_pointer(object));
    return is_written && !is_empty && !(parameter->type->flags & FERRULE_CONST)
               ? call->values[1 + index].as_pointer
               : NULL;
}

static Outcome run_watched(Watch *watch, Module *module, FerruleInvoke invoke, unsigned flags) {
    Watch *outer = current_watch;
    watch->number = ++calls_watched;
    mirrors_exchange();
    current_watch = watch;
    Outcome outcome = native_run(module, invoke, watch->values, watch->count, flags);
    current_watch = outer;
    mirrors_exchange();
    return outcome;
}

static void watch_begin(Watch *watch, Site *site, FerruleValue *values, int count) {
    memset(watch, 0, offsetof(Watch, paged));
    watch->site = site;
    watch->values = values;
    watch->count = count;
}

static Outcome run(Prepared *prepared, Call *call, FerruleInvoke invoke, FerruleValue *values,
                   int count) {
    const FerruleSignature *signature = prepared->signature;
    int error_number = errno;
    bool frees = !call || (count && (signature->parameters[0].flags & FERRULE_DESTROYED));
    Watch watch;
    watch_begin(&watch, site_here(prepared, NULL, frees), values, count);
    watch.call = call;
    watch.signature = signature;
    Mirror *mirrors[count + 1];
    for (int i = 0; i < count; i++) before_call(&watch, i);
    for (int i = 0; i < count; i++) mirrors[i] = call ? mirror_begin(&watch, i) : NULL;
    errno = error_number;
    Outcome outcome = run_watched(&watch, prepared->module, invoke, signature->flags);
    if (!call) return outcome;
    error_number = errno;

    bool gives_address = outcome != NATIVE_THREW && is_address(signature->result);
    for (int i = 0; i < count; i++) after_call(&watch, i);
    for (int i = 0; i < count; i++) {
        if (mirrors[i]) mirror_restore(mirrors[i], &values[1 + i].as_pointer);
        if (mirrors[i] && gives_address) mirror_restore(mirrors[i], &values[0].as_pointer);
    }
    for (int i = 0; i < count; i++) {
        void **cell = output_cell(call, i);
        Block *around = block_at(cell);
        if (!cell || (around && around->is_freed)) continue;
        for (int j = 0; j < count; j++)
            if (mirrors[j]) mirror_restore(mirrors[j], cell);
        note_given(&watch, i, *cell, signature->parameters[i].handle);
    }
    if (gives_address)
        note_given(&watch, FERRULE_RESULT, values[0].as_pointer, signature->result_handle);
    for (int i = 0; i < count; i++)
        if (mirrors[i]) mirror_end(mirrors[i]);
    errno = error_number;
    return outcome;
}

/* What Python still holds at exit is no leak. */
static void note_holder(PyObject *object) {
    Pointer *pointer = object && is_pointer(object) ? (Pointer *)object : NULL;
    Block *block = pointer ? block_around(pointer->at) : NULL;
    if (!block || block->is_pythons || block->is_freed) return;
    block->is_owned |= pointer->root == pointer && (pointer->flags & ROOT_OWNED);
    if (block->made.site && !block->is_owned && !block->holder &&
        !(block->holder = PyWeakref_NewRef(object, NULL)))
        PyErr_Clear();
}

static void returned(Call *call, PyObject *result) {
    note_holder(result);
    for (Py_ssize_t i = 0; PyTuple_CheckExact(result) && i < PyTuple_GET_SIZE(result); i++)
        note_holder(PyTuple_GET_ITEM(result, i));
    for (int i = 0; call->has_hooks && i < call->held_count; i++)
        if (call->held[i].kind == HELD_FILL) note_holder(call->held[i].object);
}

static Outcome operate(Class *record, FerruleInvoke operation, FerruleValue *values) {
    const FerruleLayout *layout = record->layout;
    bool frees = layout && (operation == layout->destroy || operation == layout->destruct);
    Watch watch;
    watch_begin(&watch, site_here(NULL, record, frees), values, 1);
    Block *block = frees ? block_around(values[0].as_pointer) : NULL;
    if (block && block->is_freed) {
        log_event((Event){"freed again", watch_use(&watch, NULL), block, NULL, false});
        return NATIVE_RETURNED;
    }
    return run_watched(&watch, record->module, operation, FERRULE_MAY_THROW);
}

static int allocate_object(Class *record, FerruleInvoke allocate, FerruleValue *memory) {
    Watch watch, *outer = current_watch;
    watch_begin(&watch, site_here(NULL, record, false), memory, 0);
    watch.allocates_for_python = record->layout->flags & FERRULE_REUSABLE; /* not from a pool */
    current_watch = &watch;
    int threw = record->module->description->guard(allocate, memory, 0);
    current_watch = outer;
    Block *block = threw ? NULL : block_around(memory->as_pointer);
    if (block) block->is_owned = true;
    return threw;
}

static void *allocate(size_t size, size_t alignment, bool is_terminated) {
    Block *block = site_spend(site_here(NULL, NULL, false), size)
                       ? heap_take(size, alignment, GUARDED, true)
                       : NULL;
    if (!block && !(block = heap_take(size, alignment, PACKED, true))) return NULL;
    block->is_pythons = block->is_owned = true;
    block->is_terminated = is_terminated;
    return block->start;
}

static void *pause_watch(void) {
    Watch *watch = current_watch;
    current_watch = NULL;
    mirrors_exchange();
    return watch;
}

static void resume_watch(void *watch) {
    mirrors_exchange();
    current_watch = watch;
}

const Watcher call_watcher = {
    .run = run,
    .returned = returned,
    .operate = operate,
    .allocate_object = allocate_object,
    .allocate = allocate,
    .pause = pause_watch,
    .resume = resume_watch,
    .called_released = called_released,
};
