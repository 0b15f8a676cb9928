/* The structs that a TensorFlow Lite interpreter shares with a delegate.
 *
 * Names and layouts are those of the library. Members that this preset never follows are `void *`. */
#ifndef FERRULE_TFLITE_INTERPRETER_H
#define FERRULE_TFLITE_INTERPRETER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** `size` integers in one allocation: a shape, or a list of tensor or node numbers. */
typedef struct TfLiteIntArray {
    int size;
    int data[];
} TfLiteIntArray;

/** `size` floats in one allocation: the scales of a quantised tensor. */
typedef struct TfLiteFloatArray {
    int size;
    float data[];
} TfLiteFloatArray;

/** Laid out as C's `float complex` and NumPy's `complex64`. */
typedef struct TfLiteComplex64 {
    float re, im;
} TfLiteComplex64;

/** Laid out as C's `double complex` and NumPy's `complex128`. */
typedef struct TfLiteComplex128 {
    double re, im;
} TfLiteComplex128;

typedef enum TfLiteStatus { kTfLiteOk = 0, kTfLiteError = 1 } TfLiteStatus;

/** Element types. LiteRT's C API numbers them the same way. */
typedef enum TfLiteType {
    kTfLiteNoType = 0,
    kTfLiteFloat32 = 1,
    kTfLiteInt32 = 2,
    kTfLiteUInt8 = 3,
    kTfLiteInt64 = 4,
    kTfLiteString = 5,
    kTfLiteBool = 6,
    kTfLiteInt16 = 7,
    kTfLiteComplex64 = 8,
    kTfLiteInt8 = 9,
    kTfLiteFloat16 = 10,
    kTfLiteFloat64 = 11,
    kTfLiteComplex128 = 12,
    kTfLiteUInt64 = 13,
    kTfLiteResource = 14,
    kTfLiteVariant = 15,
    kTfLiteUInt32 = 16,
    kTfLiteUInt16 = 17,
    kTfLiteInt4 = 18,
    kTfLiteBFloat16 = 19,
    kTfLiteInt2 = 20,
    kTfLiteUInt4 = 21,
    kTfLiteFloat8E4M3FN = 22,
    kTfLiteFloat8E5M2 = 23,
} TfLiteType;

/** Who provides a tensor's memory. A dynamic tensor's comes from `malloc`, as it is resized. */
typedef enum TfLiteAllocationType {
    kTfLiteMemNone = 0,
    kTfLiteMmapRo = 1,
    kTfLiteArenaRw = 2,
    kTfLiteArenaRwPersistent = 3,
    kTfLiteDynamic = 4,
    kTfLitePersistentRo = 5,
    kTfLiteCustom = 6,
    kTfLiteVariantObject = 7,
    kTfLiteNonCpu = 8,
} TfLiteAllocationType;

enum {
    kTfLiteOptionalTensor = -1,
    kTfLiteNullBufferHandle = -1,
    kTfLiteBuiltinDelegate = 51,
    kTfLiteAffineQuantization = 1,
    kTfLiteBlockwiseQuantization = 2,
    kTfLiteBlockwiseQuantizationV2 = 4,
    kTfLiteDelegateFlagsAllowDynamicTensors = 1,
};

typedef struct TfLiteContext TfLiteContext;
typedef struct TfLiteDelegate TfLiteDelegate;

typedef struct TfLiteQuantizationParams {
    float scale;
    int32_t zero_point;
} TfLiteQuantizationParams;

/** What `TfLiteQuantization.params` points to when its type is `kTfLiteAffineQuantization`. */
typedef struct TfLiteAffineQuantization {
    TfLiteFloatArray *scale;
    TfLiteIntArray *zero_point;
    int32_t quantized_dimension;
} TfLiteAffineQuantization;

/** Likewise for `kTfLiteBlockwiseQuantization`. The first two are tensor numbers, or -1. */
typedef struct TfLiteBlockwiseQuantization {
    int32_t scale, zero_point, blocksize, quantized_dimension;
} TfLiteBlockwiseQuantization;

typedef struct TfLiteBlockwiseQuantizationV2 {
    int32_t scale, zero_point, blocksize, quantized_dimension;
    TfLiteIntArray *block_shape;
} TfLiteBlockwiseQuantizationV2;

typedef struct TfLiteQuantization {
    int type;
    void *params;
} TfLiteQuantization;

typedef struct TfLiteTensor {
    TfLiteType type;
    char *data;
    TfLiteIntArray *dims;
    TfLiteQuantizationParams params;
    TfLiteAllocationType allocation_type;
    size_t bytes;
    const void *allocation;
    const char *name;
    TfLiteDelegate *delegate;
    int buffer_handle;
    bool data_is_stale;
    bool is_variable;
    TfLiteQuantization quantization;
    void *sparsity;
    const TfLiteIntArray *dims_signature;
} TfLiteTensor;

typedef struct TfLiteNode {
    TfLiteIntArray *inputs;
    TfLiteIntArray *outputs;
    TfLiteIntArray *intermediates;
    TfLiteIntArray *temporaries;
    void *user_data;
    void *builtin_data;
    const void *custom_initial_data;
    int custom_initial_data_size;
    TfLiteDelegate *delegate;
    bool might_have_side_effect;
} TfLiteNode;

/** The `builtin_data` of a node that stands for a delegate. */
typedef struct TfLiteDelegateParams {
    TfLiteDelegate *delegate;
    TfLiteIntArray *nodes_to_replace;
    TfLiteIntArray *input_tensors;
    TfLiteIntArray *output_tensors;
} TfLiteDelegateParams;

/** The code behind a node. */
typedef struct TfLiteRegistration {
    void *init;
    void *free;
    TfLiteStatus (*prepare)(TfLiteContext *context, TfLiteNode *node);
    TfLiteStatus (*invoke)(TfLiteContext *context, TfLiteNode *node);
    void *profiling_string;
    int32_t builtin_code;
    const char *custom_name;
    int version;
    void *registration_external;
    void *async_kernel;
    uint64_t inplace_operator;
} TfLiteRegistration;

/** One subgraph of an interpreter. Its nodes can be listed only while a delegate is prepared. */
struct TfLiteContext {
    size_t tensors_size;
    TfLiteStatus (*GetExecutionPlan)(TfLiteContext *context, TfLiteIntArray **plan);
    TfLiteTensor *tensors;
    void *impl_;
    /** Takes over `shape`, which must come from `malloc`. */
    TfLiteStatus (*ResizeTensor)(TfLiteContext *context, TfLiteTensor *tensor,
                                 TfLiteIntArray *shape);
    void (*ReportError)(TfLiteContext *context, const char *format, ...);
    TfLiteStatus (*AddTensors)(TfLiteContext *context, int count, int *first);
    TfLiteStatus (*GetNodeAndRegistration)(TfLiteContext *context, int index, TfLiteNode **node,
                                           TfLiteRegistration **registration);
    TfLiteStatus (*ReplaceNodeSubsetsWithDelegateKernels)(TfLiteContext *context,
                                                          TfLiteRegistration registration,
                                                          const TfLiteIntArray *nodes,
                                                          TfLiteDelegate *delegate);
    int recommended_num_threads;
    void *unused[15];
};

struct TfLiteDelegate {
    void *data_;
    TfLiteStatus (*Prepare)(TfLiteContext *context, TfLiteDelegate *delegate);
    void *CopyFromBufferHandle;
    void *CopyToBufferHandle;
    void (*FreeBufferHandle)(TfLiteContext *context, TfLiteDelegate *delegate, int *handle);
    int64_t flags;
    void *opaque_delegate_builder;
};

/* The rest is this preset's own, and not in the library. */

/** A node, with all that it takes to run it. */
typedef struct Kernel {
    TfLiteContext *context;
    TfLiteNode *node;
    TfLiteRegistration *registration;
} Kernel;

static inline int invoke_kernel(const Kernel *kernel) {
    return kernel->registration->invoke(kernel->context, kernel->node);
}

/** Adds `text`, as it is, to the interpreter's error message. */
static inline void report_error(TfLiteContext *context, const char *text) {
    context->ReportError(context, "%s", text);
}

#endif
