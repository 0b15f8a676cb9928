/* The part of libLiteRt.so that loads a model and runs it on the processor.
 *
 * The library's own handle types hide a pointer; here every pointer is written out. */
#ifndef FERRULE_TFLITE_LITERT_H
#define FERRULE_TFLITE_LITERT_H

#include "interpreter.h"

typedef struct LiteRtEnvironment LiteRtEnvironment;
typedef struct LiteRtAccelerator LiteRtAccelerator;
typedef struct LiteRtDelegateWrapper LiteRtDelegateWrapper;
typedef struct LiteRtModel LiteRtModel;
typedef struct LiteRtOptions LiteRtOptions;
typedef struct LiteRtOpaqueOptions LiteRtOpaqueOptions;
typedef struct LiteRtCompiledModel LiteRtCompiledModel;
typedef struct LiteRtTensorBuffer LiteRtTensorBuffer;

typedef enum LiteRtStatus {
    kLiteRtStatusOk = 0,
    kLiteRtStatusErrorInvalidArgument = 1,
    kLiteRtStatusErrorMemoryAllocationFailure = 2,
    kLiteRtStatusErrorRuntimeFailure = 3,
    kLiteRtStatusErrorUnsupported = 5,
    kLiteRtStatusErrorNotFound = 6,
    kLiteRtStatusErrorFileIO = 500,
    kLiteRtStatusErrorInvalidFlatbuffer = 501,
    kLiteRtStatusErrorCompilation = 504,
    kLiteRtStatusErrorIndexOOB = 1000,
} LiteRtStatus;

enum {
    kLiteRtAnyTypeInt = 2,
    kLiteRtEnvOptionTagAutoRegisterAccelerators = 24,
    kLiteRtEnvOptionTagMinLoggerSeverity = 25,
    kLiteRtErrorReporterModeBuffer = 2,
    kLiteRtHwAcceleratorCpu = 1,
    kLiteRtLogSeveritySilent = 4,
};

#define LITERT_TENSOR_MAX_RANK 8

/** A tagged value, of which only the integer form is declared. */
typedef struct LiteRtAny {
    int type;
    int64_t int_value;
} LiteRtAny;

typedef struct LiteRtEnvOption {
    int tag;
    LiteRtAny value;
} LiteRtEnvOption;

typedef struct LiteRtLayout {
    unsigned rank : 7;
    unsigned has_strides : 1;
    int32_t dimensions[LITERT_TENSOR_MAX_RANK];
    uint32_t strides[LITERT_TENSOR_MAX_RANK];
} LiteRtLayout;

typedef struct LiteRtRankedTensorType {
    TfLiteType element_type;
    LiteRtLayout layout;
} LiteRtRankedTensorType;

LiteRtStatus LiteRtCreateEnvironment(int count, const LiteRtEnvOption *settings,
                                     LiteRtEnvironment **created);
void LiteRtDestroyEnvironment(LiteRtEnvironment *environment);

/** An accelerator supplies a delegate to each model that is compiled in its environment. */
LiteRtStatus LiteRtCreateAccelerator(LiteRtAccelerator **created);
LiteRtStatus LiteRtSetAcceleratorGetName(LiteRtAccelerator *accelerator,
                                         LiteRtStatus (*get)(void *accelerator, void **name));
LiteRtStatus LiteRtSetAcceleratorGetHardwareSupport(LiteRtAccelerator *accelerator,
                                                    LiteRtStatus (*get)(void *accelerator,
                                                                        int *hardware));
LiteRtStatus LiteRtSetDelegateFunction(LiteRtAccelerator *accelerator,
                                       LiteRtStatus (*get)(void *runtime, void *environment,
                                                           void *accelerator, void *options,
                                                           void **wrapper));
/** The environment takes over the accelerator. */
LiteRtStatus LiteRtRegisterAccelerator(LiteRtEnvironment *environment,
                                       LiteRtAccelerator *accelerator, void *data,
                                       void (*release)(void *data));
LiteRtStatus LiteRtWrapDelegate(TfLiteDelegate *delegate, void (*release)(void *delegate),
                                LiteRtDelegateWrapper **created);

/** Verifies the flatbuffer, and goes on using `content` without a copy. */
LiteRtStatus LiteRtCreateModelFromBuffer(LiteRtEnvironment *environment, const void *content,
                                         size_t size, LiteRtModel **created);
void LiteRtDestroyModel(LiteRtModel *model);

LiteRtStatus LiteRtCreateOptions(LiteRtOptions **created);
LiteRtStatus LiteRtSetOptionsHardwareAccelerators(LiteRtOptions *options, int accelerators);
void LiteRtDestroyOptions(LiteRtOptions *options);

/** A group of settings as TOML text, which must stay valid until it is passed to `release`. */
LiteRtStatus LiteRtCreateOpaqueOptions(const char *group, void *text, void (*release)(void *text),
                                       LiteRtOpaqueOptions **created);
LiteRtStatus LiteRtAddOpaqueOptions(LiteRtOptions *options, LiteRtOpaqueOptions *group);
void LiteRtDestroyOpaqueOptions(LiteRtOpaqueOptions *group);

/** `memory` must be aligned to 64 bytes. */
LiteRtStatus LiteRtCreateTensorBufferFromHostMemory(const LiteRtRankedTensorType *type,
                                                    void *memory, size_t size,
                                                    void (*release)(void *memory),
                                                    LiteRtTensorBuffer **created);
void LiteRtDestroyTensorBuffer(LiteRtTensorBuffer *buffer);

LiteRtStatus LiteRtCreateCompiledModel(LiteRtEnvironment *environment, LiteRtModel *model,
                                       LiteRtOptions *options, LiteRtCompiledModel **created);
/** Whether delegates run every operator. */
LiteRtStatus LiteRtCompiledModelIsFullyAccelerated(LiteRtCompiledModel *compiled, bool *answer);
LiteRtStatus LiteRtCompiledModelResizeInputTensorNonStrict(LiteRtCompiledModel *compiled,
                                                           size_t signature, size_t input,
                                                           const int *shape, size_t rank);
/** With `allocate`, first works out the shapes that follow from the inputs' shapes. */
LiteRtStatus LiteRtGetCompiledModelOutputTensorLayouts(LiteRtCompiledModel *compiled,
                                                       size_t signature, size_t count,
                                                       LiteRtLayout *layouts, bool allocate);
/** Buffers are in the subgraph's order. */
LiteRtStatus LiteRtRunCompiledModel(LiteRtCompiledModel *compiled, size_t signature,
                                    size_t input_count, LiteRtTensorBuffer **inputs,
                                    size_t output_count, LiteRtTensorBuffer **outputs);
/** The text comes from `malloc`, and is the caller's to free. */
LiteRtStatus LiteRtCompiledModelGetErrorMessages(LiteRtCompiledModel *compiled, char **text);
LiteRtStatus LiteRtCompiledModelClearErrors(LiteRtCompiledModel *compiled);
void LiteRtDestroyCompiledModel(LiteRtCompiledModel *compiled);

#endif
