/* Finds all that pins a root, however indirectly: what would dangle if it were freed now. */
#include "private.h"

void holders_free(Holders *holders) {
    for (size_t i = 0; i < holders->count; i++) Py_DECREF(holders->roots[i]);
    PyMem_Free(holders->roots);
}

static bool may_close(const Pointer *holder) {
    return holder && !holder->details->is_anchor &&
           !(holder->flags & (ROOT_VISITED | ROOT_RELEASED));
}

static bool is_worth_visiting(Pointer *holder) {
    return may_close(holder) && is_alive(holder);
}

/* Depth first, on a stack of its own: a chain may be a million long. No Python code runs. */
int holders_find(Pointer *root, Holders *found) {
    struct Step {
        Pointer *root;
        Pin *next;
    } *stack = NULL;
    size_t depth = 0, size = 0;
    int result = 0;
    *found = (Holders){0};
    for (Pointer *entering = root; entering || depth;) {
        if (entering && found->count + depth == size) {
            size = size * 2 + 8;
            void *steps = PyMem_Realloc(stack, size * sizeof *stack);
            if (steps) stack = steps;
            void *roots = PyMem_Realloc(found->roots, size * sizeof *found->roots);
            if (roots) found->roots = roots;
            if (!steps || !roots) {
                result = -1;
                break;
            }
        }
        if (entering) {
            entering->flags |= ROOT_VISITED;
            stack[depth++] =
                (struct Step){entering, entering->details ? entering->details->holders : NULL};
        }
        struct Step *top = &stack[depth - 1];
        while (top->next && !is_worth_visiting(top->next->holder))
            top->next = top->next->next_holder;
        entering = top->next ? top->next->holder : NULL;
        if (!entering) found->roots[found->count++] = (Pointer *)Py_NewRef(stack[--depth].root);
    }
    while (depth) stack[--depth].root->flags &= ~ROOT_VISITED;
    for (size_t i = 0; i < found->count; i++) found->roots[i]->flags &= ~ROOT_VISITED;
    PyMem_Free(stack);
    if (result < 0) holders_free(found);
    return result;
}

static uint32_t uses_by(const Call *call, const Pointer *root) {
    uint32_t count = 0;
    for (int i = 0; call && i < call->held_count; i++)
        count += call->held[i].kind == HELD_ROOT && call->held[i].object == (PyObject *)root;
    return count;
}

int root_require_idle(Pointer *root, Call *call) {
    Holders holders;
    if (holders_find(root, &holders) < 0) return no_memory();
    bool idle = true;
    for (size_t i = 0; idle && i < holders.count; i++)
        idle = !holders.roots[i]->busy || holders.roots[i]->busy <= uses_by(call, holders.roots[i]);
    holders_free(&holders);
    if (idle) return 0;
    static const char problem[] = "is in use: a buffer of it is exported, or another call is in "
                                  "flight. Drop its NumPy views and memoryviews first";
    if (call) return call_fail(call, PyExc_BufferError, "%s", problem);
    return fail_with(PyExc_BufferError, "this %s %s", Py_TYPE(root)->tp_name, problem);
}

/* They may pin each other in a cycle, so each is freed without waiting for its pins. Once one is
 * busy or pinned for native code, the rest wait in the usual way. */
static void close_all(Pointer **roots, size_t count) {
    bool in_use = false;
    for (size_t i = 0; i < count; i++) {
        root_kill(roots[i]);
        in_use |= roots[i]->busy;
    }
    for (size_t i = 0; i < count; i++) {
        bool anchored = false;
        for (Pin *pin = roots[i]->details ? roots[i]->details->holders : NULL; pin && !anchored;
             pin = pin->next_holder)
            anchored = pin->holder && pin->holder->details->is_anchor;
        in_use |= anchored;
        if (in_use) root_settle(roots[i]);
        else root_release_now(roots[i]);
    }
}

/* Without a GIL, a holder that another thread has dropped may still be waiting for the lock. Its
 * destroy function must not run after `root` is gone, so it runs now. */
static void release_dropped_holders(Pointer *root, bool finalize) {
    for (Pin *pin = root->details->holders; pin;) {
        Pointer *holder = pin->holder;
        if (!may_close(holder) || holder->details->is_deallocated || holder->busy ||
            is_alive(holder)) {
            pin = pin->next_holder;
            continue;
        }
        if (!finalize) root_abandon(holder, false);
        root_kill(holder);
        holder->busy++; /* if its tp_dealloc gets the lock meanwhile, that leaves the rest to us */
        root_release_now(holder);
        holder->busy--;
        if (holder->details->is_deallocated) pointer_dealloc((PyObject *)holder);
        pin = root->details->holders;
    }
}

void root_orphan_holders(Pointer *root, bool finalize) {
    Holders holders;
    if (!root_is_held(root) || holders_find(root, &holders) < 0) return;
    for (size_t i = 0; FREE_THREADED && i < holders.count; i++)
        release_dropped_holders(holders.roots[i], finalize);
    for (size_t i = 0; !finalize && i + 1 < holders.count; i++)
        root_abandon(holders.roots[i], false);
    close_all(holders.roots, holders.count - 1);
    holders_free(&holders);
}

void root_collect(Pointer *root) {
    Holders holders;
    if (root->flags & ROOT_RELEASED) return;
    if (root_is_held(root) && holders_find(root, &holders) == 0) {
        close_all(holders.roots, holders.count);
        holders_free(&holders);
    } else {
        root_kill(root);
        root_settle(root);
    }
}
