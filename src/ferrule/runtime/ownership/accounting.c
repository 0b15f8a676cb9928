/* What Ferrule owns now, and the limits on that. The policy is in ferrule.memory. */
#include "private.h"

Totals totals;
static Py_ssize_t max_bytes = -1, max_physical_bytes = -1;
static bool recently_checked;

int memory_make_room(Py_ssize_t bytes) {
    /* Reading the process's size takes a system call, so small allocations share one reading. */
    enum { UNCHECKED_BYTES = 1 << 16 };
    static Py_ssize_t unchecked = UNCHECKED_BYTES;
    bool fits = max_bytes < 0 || (totals.bytes <= max_bytes && bytes <= max_bytes - totals.bytes);
    if (fits && max_physical_bytes < 0) return 0;
    if (fits && bytes < UNCHECKED_BYTES - unchecked && recently_checked) {
        unchecked += bytes + sizeof(Pointer);
        return 0;
    }
    PyObject *result = python_call("ferrule.memory", "_make_room", "(n)", bytes);
    recently_checked = result;
    unchecked = 0;
    Py_XDECREF(result);
    return result ? 0 : -1;
}

static PyObject *get_totals(PyObject *module UNUSED, PyObject *unused UNUSED) {
    return Py_BuildValue("nn", totals.bytes, totals.count);
}

static PyObject *get_limits(PyObject *module UNUSED, PyObject *unused UNUSED) {
    return Py_BuildValue("nn", max_bytes, max_physical_bytes);
}

static PyObject *set_limits(PyObject *module UNUSED, PyObject *args) {
    Py_ssize_t owned, physical;
    if (!PyArg_ParseTuple(args, "nn", &owned, &physical)) return NULL;
    max_bytes = owned;
    max_physical_bytes = physical;
    totals.limited = owned >= 0 || physical >= 0;
    recently_checked = false;
    Py_RETURN_NONE;
}

static PyObject *release_queued(PyObject *module UNUSED, PyObject *unused UNUSED) {
    release_queued_objects();
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"_totals", get_totals, METH_NOARGS, NULL},
    {"_limits", get_limits, METH_NOARGS, NULL},
    {"_set_limits", set_limits, METH_VARARGS, NULL},
    {"_release_queued", release_queued, METH_NOARGS, NULL},
    {0},
};

static int read_limit(const char *variable, Py_ssize_t *limit) {
    const char *text = getenv(variable);
    if (!text || !*text) return 0;
    PyObject *bytes =
        python_call("ferrule.runtime.sizes", "limit_from_environment", "(s)", variable);
    *limit = bytes ? PyNumber_AsSsize_t(bytes, NULL) : -1;
    Py_XDECREF(bytes);
    totals.limited = true;
    return *limit < 0 ? -1 : 0;
}

int accounting_ready(PyObject *module) {
    if (read_limit("FERRULE_MAX_BYTES", &max_bytes) < 0) return -1;
    if (read_limit("FERRULE_MAX_PHYSICAL_BYTES", &max_physical_bytes) < 0) return -1;
    return PyModule_AddFunctions(module, locked_methods(functions));
}
