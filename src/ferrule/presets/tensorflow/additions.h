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
