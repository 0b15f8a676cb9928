/* What the preset adds to TensorFlow's headers, which are included before it. */

/* The name of a partial run. TensorFlow spells it `const char *`, but it has to be deleted. */
typedef struct TF_PRunHandle TF_PRunHandle;

/* Frees a description without adding it to its graph. TensorFlow frees one only by finishing it,
 * and two values for one attribute make sure that finishing fails. */
static inline void TF_AbortOperation(TF_OperationDescription *desc) {
    TF_Status *status = TF_NewStatus();
    TF_SetAttrInt(desc, "_aborted", 0);
    TF_SetAttrInt(desc, "_aborted", 1);
    TF_FinishOperation(desc, status);
    TF_DeleteStatus(status);
}

/* `spans` are pairs of an address and a size, for a string tensor's elements from `first` on. */
static inline size_t _total_size(const size_t *spans, size_t n) {
    size_t total = 0;
    for (size_t i = 1; i < n; i += 2) total += spans[i];
    return total;
}

static inline void _write_strings(TF_Tensor *tensor, size_t first, const size_t *spans, size_t n) {
    TF_TString *string = (TF_TString *)TF_TensorData(tensor) + first;
    for (size_t i = 0; i + 1 < n; i += 2)
        TF_TString_Copy(string++, (const char *)spans[i], spans[i + 1]);
}

static inline void _find_strings(TF_Tensor *tensor, size_t first, size_t *spans, size_t n) {
    const TF_TString *string = (const TF_TString *)TF_TensorData(tensor) + first;
    for (size_t i = 0; i + 1 < n; i += 2, string++) {
        spans[i] = (size_t)TF_TString_GetDataPointer(string);
        spans[i + 1] = TF_TString_GetSize(string);
    }
}

/* TensorFlow counts a handle's references, and this gives the same handle back. */
static inline void _retain_handle(TFE_TensorHandle *handle) {
    TF_Status *status = TF_NewStatus();
    TFE_TensorHandleCopySharingTensor(handle, status);
    TF_DeleteStatus(status);
}

/* The rest are the conditions of guards.py. */

/* A partial shape may have unknown sizes, which are negative. */
static inline bool _is_shape(const int64_t *dims, int rank, bool is_partial) {
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        if (!dims || (dims[axis] < 0 && !is_partial)) return false;
        if (dims[axis] < 0)
            count = 0;
        else if (__builtin_mul_overflow(count, dims[axis], &count))
            return false;
    }
    return rank <= 254;
}

static inline bool _are_partial_shapes(const int64_t *const *dims, const int *ranks, int count) {
    for (int i = 0; i < count; i++)
        if (!_is_shape(dims[i], ranks[i], true)) return false;
    return true;
}

static inline size_t _element_count(const int64_t *dims, int rank) {
    size_t count = 1;
    for (int axis = 0; axis < rank; axis++) count *= (size_t)dims[axis];
    return count;
}

static inline bool _has_memory_for_its_shape(const TF_Tensor *tensor) {
    size_t count = (size_t)TF_TensorElementCount(tensor);
    size_t size = TF_DataTypeSize(TF_TensorType(tensor));
    if (!count) return true;
    return TF_TensorData(tensor) && (!size || count <= TF_TensorByteSize(tensor) / size);
}

static inline bool _have_memory_for_their_shapes(TF_Tensor *const *tensors, int count) {
    for (int i = 0; i < count; i++)
        if (!tensors[i] || !_has_memory_for_its_shape(tensors[i])) return false;
    return true;
}

static inline bool _have_operations(const TF_Output *outputs, int count) {
    for (int i = 0; i < count; i++)
        if (!outputs[i].oper) return false;
    return true;
}

/* It passes over those with no operation. */
static inline bool _indexes_are_in_range(const TF_Output *outputs, int count) {
    for (int i = 0; i < count; i++) {
        TF_Output each = outputs[i];
        if (each.oper && (each.index < 0 || each.index >= TF_OperationNumOutputs(each.oper)))
            return false;
    }
    return true;
}

static inline int _input_count(const TFE_Op *op) {
    TF_Status *status = TF_NewStatus();
    int count = TFE_OpGetFlatInputCount(op, status);
    TF_DeleteStatus(status);
    return count;
}

/* Deleting a server stops it, and aborts if that fails, as it does once the server has started. */
static inline bool _stops_cleanly(TF_Server *server) {
    TF_Status *status = TF_NewStatus();
    TF_ServerStop(server, status);
    bool stopped = TF_GetCode(status) == TF_OK;
    TF_DeleteStatus(status);
    return stopped;
}
