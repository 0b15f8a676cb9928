/* Frees a root exactly once, in this order: its destroy function, its destructors, its memory, and
 * last its pins, since the earlier steps may still read what those keep alive. */
#include "private.h"

void root_kill(Pointer *root) {
    root->flags |= POINTER_CLOSED | ROOT_DEAD;
    root->end = NULL;
    root->generation++;
}

/* The root itself is closed, or dying, so the function gets a stand-in that lasts for the call. */
static int run_deallocator(Pointer *root, PyObject *deallocator) {
    Py_ssize_t bytes = root_bytes(root);
    Pointer *stand_in =
        pointer_foreign(root->item, root->address, bytes < 0 ? UNBOUNDED : root->address + bytes);
    if (!stand_in) return -1;
    if (root->storage != STORAGE_NATIVE) stand_in->flags |= POINTER_INTERIOR;
    PyObject *result = PyObject_CallOneArg(deallocator, (PyObject *)stand_in);
    root_kill(stand_in);
    Py_DECREF(stand_in);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

static int finalize(Pointer *root) {
    Root *details = root->details;
    if (!details) return 0;
    if (details->handle) return handle_finish(details);
    if (details->deallocator) return run_deallocator(root, details->deallocator);
    if (details->release) details->release(details->owned);
    return PyErr_Occurred() ? -1 : 0;
}

static int free_storage(Pointer *root) {
    bool constructed = root->flags & ROOT_CONSTRUCTED;
    root->flags &= ~ROOT_CONSTRUCTED;
    if (root->storage == STORAGE_NEW) {
        const FerruleLayout *layout = root_layout(root);
        Class *record = root->item->record;
        if (constructed && layout->destroy)
            return record_operate(record, layout->destroy, root->address, NULL);
        if (constructed && !layout->destruct) return 0; /* only its own class may destroy it */
        if (constructed && record_operate(record, layout->destruct, root->address, NULL) < 0)
            return -1;
        if (layout->release) layout->release(&(FerruleValue){.as_pointer = root->address}, 0);
    } else if (root->storage == STORAGE_MALLOC) {
        for (Py_ssize_t i = constructed ? root_bytes(root) / root->item->size : 0; i-- > 0;)
            value_destruct(root->item->type, root->address + i * root->item->size);
        free(root->address);
    }
    return 0;
}

static int root_release(Pointer *root) {
    root->flags |= ROOT_RELEASED;
    root_unregister(root);
    if (root->details && root->details->link)
        __atomic_store_n(root->details->link, NULL, __ATOMIC_RELAXED);
    PyObject *error = finalize(root) < 0 ? error_take() : NULL;
    root_uncount(root);
    if (free_storage(root) < 0) {
        if (error) PyErr_Clear();
        else error = error_take();
    }
    if (root->details) {
        subclass_unlink(root);
        Py_CLEAR(root->details->deallocator);
        Py_CLEAR(root->details->buffer);
        Py_CLEAR(root->details->results);
        pins_drop(pins_detach_all(root));
    }
    root_unkeep(root);
    error_give(error);
    return error ? -1 : 0;
}

static bool is_ready(const Pointer *root) {
    return (root->flags & (ROOT_DEAD | ROOT_RELEASED)) == ROOT_DEAD && !root->busy &&
           !root_is_held(root);
}

int root_close(Pointer *root) {
    root_kill(root);
    return is_ready(root) ? root_release(root) : 0;
}

void root_release_now(Pointer *root) {
    if (root->flags & ROOT_RELEASED) return;
    PyObject *interrupted = PyErr_Occurred() ? error_take() : NULL;
    PyObject *culprit = (PyObject *)root->item->python;
    if (root_release(root) < 0) report_unraisable(culprit);
    error_give(interrupted);
}

void root_settle(Pointer *root) {
    if (is_ready(root)) root_release_now(root);
}

void root_leave_last(Pointer *root) {
    if ((root->flags & ROOT_RETIRING) && !root->busy) root_drop_retired(root);
    root_settle(root);
    Py_DECREF(root);
}

void root_abandon(Pointer *root, bool storage) {
    if (storage) {
        root_uncount(root);
        root->flags &= ~ROOT_CONSTRUCTED;
        if (root->storage != STORAGE_INLINE) root->storage = STORAGE_NATIVE;
    }
    if (!(root->flags & ROOT_SUBCLASS)) root_unregister(root);
    if (!root->details) return;
    root->details->handle = NULL;
    root->details->release = NULL;
    Py_CLEAR(root->details->deallocator);
}
