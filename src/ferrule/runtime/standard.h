/* FERRULE_STANDARD values: strings, containers, smart pointers and std::function.
 * Each function is the FERRULE_STANDARD case of its namesake in value.h. Part of runtime.h. */

Py_ssize_t standard_size(const FerruleType *type);
Py_ssize_t standard_alignment(const FerruleType *type);
int standard_rank(const FerruleType *type, PyObject *object, bool implicit);
/* Default-constructs when `object` is NULL. */
int standard_construct(Call *call, const FerruleType *type, PyObject *object, void *address);
void standard_destruct(const FerruleType *type, void *address);
/* Moves the value at `source` over the live one at `address`. The caller destructs `source`. */
int standard_assign(const FerruleType *type, void *address, void *source);
PyObject *standard_load(const FerruleType *type, void *address, const Origin *origin);
/* Whether it is, or holds, something that cannot be copied out: such parts load as views. */
bool has_only_owner(const FerruleType *type);
/* Whether destructing it can run a destructor that has to be called without the GIL. */
bool standard_may_wait(const FerruleType *type);

/* For a new root of a class whose layout has `shared`: makes shared_from_this() work at once. */
int shared_adopt(Pointer *root);

/* For a writable reference or a pointer: whether `object` can take the callee's changes back. */
bool standard_can_write_back(const FerruleType *type, PyObject *object);
int standard_write_back(const FerruleType *type, void *address, PyObject *object,
                        const Origin *origin);

/* ---- standard_field.c ---- */

int standard_field_store(Call *call, Pointer *owner, const FerruleType *type, char *address,
                         PyObject *object);
PyObject *standard_field_load(const FerruleType *type, char *address, const Origin *origin);
Pointer *stored_root_at(const struct Stored *stored, const char *address); /* borrowed, or NULL */
