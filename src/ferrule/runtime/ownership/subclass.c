/* The tie between an instance of a Python subclass and the C++ object that calls its overrides. */
#include "private.h"

int subclass_allocate(Pointer *root, bool overridable) {
    const Class *record = root->item->record;
    if (overridable && record->description->subclass && Py_TYPE(root) != record->item.python)
        root->flags |= ROOT_SUBCLASS;
    return root_allocate_record(root, root_layout(root));
}

int subclass_link(Pointer *root) {
    Class *record = root->item->record;
    if (!root_details(root)) return -1;
    root->flags |= ROOT_CONSTRUCTED;
    root->details->link = record->description->subclass->link(root->address);
    *root->details->link = (PyObject *)root;
    module_count_callbacks(record->module, 1);
    return root_register(root);
}

/* After the destructor, which may wait for a thread that is calling a virtual method. */
void subclass_unlink(Pointer *root) {
    if (!root->details->link) return;
    root->details->link = NULL;
    module_count_callbacks(root->item->record->module, -1);
}

void subclass_destroyed(PyObject **link) {
    static PyObject *nowhere;
    Visit visit;
    if (!__atomic_load_n(link, __ATOMIC_RELAXED) || !visit_begin(&visit)) return;
    Pointer *root = (Pointer *)*link;
    if (root) {
        __atomic_store_n(link, NULL, __ATOMIC_RELAXED);
        root->details->link = &nowhere;
        root_abandon(root, true);
        root_unregister(root);
        root_kill(root);
    }
    if (root && is_alive(root)) {
        Py_INCREF(root);
        root_unkeep(root);
        root_settle(root);
        Py_DECREF(root);
    }
    visit_end(&visit);
}
