/* An object with an Array rule, as a buffer of its items. */
#include "private.h"

typedef struct Exported {
    ItemsLoan export;
    Py_ssize_t extents[]; /* the shape, and then the strides */
} Exported;

static void exported_free(void *exported) {
    export_end(&((Exported *)exported)->export);
    PyMem_Free(exported);
}

static void capsule_free(PyObject *capsule) {
    run_locked(exported_free, PyCapsule_GetPointer(capsule, NULL), NULL);
}

static int require_order(Pointer *self, const Py_buffer *view, int flags) {
    char order = (flags & PyBUF_ANY_CONTIGUOUS) == PyBUF_ANY_CONTIGUOUS ? 'A'
                 : (flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS   ? 'F'
                 : (flags & PyBUF_C_CONTIGUOUS) == PyBUF_STRIDES        ? 0
                                                                        : 'C';
    if (!order || PyBuffer_IsContiguous(view, order)) return 0;
    return fail_with(PyExc_BufferError, "the items of this %s are not %scontiguous",
                     Py_TYPE(self)->tp_name, order == 'A' ? "" : order == 'F' ? "Fortran-" : "C-");
}

int items_get_buffer(Pointer *self, Py_buffer *view, int flags) {
    static char nothing[16] __attribute__((aligned(16)));
    Grid grid;
    if (pointer_require_element(self) < 0 || array_describe(self->item->record, self->at, &grid) < 0)
        return -1;
    int rank = grid.items.rank;
    bool constant = grid.items.is_const || (self->flags & POINTER_CONST);
    if (constant && (flags & PyBUF_WRITABLE))
        return fail_with(PyExc_BufferError, "the items of this %s are const", Py_TYPE(self)->tp_name);
    Exported *exported = PyMem_Malloc(sizeof *exported + 2 * rank * sizeof(Py_ssize_t));
    if (!exported) return no_memory();
    *view = (Py_buffer){
        .buf = grid.items.data ? grid.items.data : nothing,
        .len = grid.count * grid.dtype->size,
        .itemsize = grid.dtype->size,
        .readonly = constant,
        .ndim = rank,
        .format = flags & PyBUF_FORMAT ? (char *)grid.dtype->format : NULL,
        .shape = exported->extents,
        .strides = exported->extents + rank,
    };
    for (int i = 0; i < rank; i++) {
        view->shape[i] = grid.items.shape[i];
        view->strides[i] = grid.items.strides[i] * grid.dtype->size;
    }
    if (export_begin(&exported->export, self, &grid) < 0 || require_order(self, view, flags) < 0 ||
        !(view->obj = PyCapsule_New(exported, NULL, capsule_free))) {
        exported_free(exported);
        return -1;
    }
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES) view->strides = NULL;
    if (!(flags & PyBUF_ND)) view->shape = NULL, view->ndim = 1;
    return 0;
}
