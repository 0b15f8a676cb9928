"""Run an ONNX model through ONNX Runtime's C API, which is one table of function pointers.

    python examples/onnx_runtime.py MODEL.onnx INPUT_NAME INPUT.npy OUTPUT_NAME

It needs Debian's libonnxruntime-dev, or conda-forge's onnxruntime-cpp. For that, set
ONNXRUNTIME_PREFIX to its environment, and LD_LIBRARY_PATH to the `lib` folder there.
"""

import os
import sys
from pathlib import Path

import numpy as np

import ferrule
from ferrule.rules import Borrows, Handle, Keeps, Length, Nullable, Out, Raises, ReleaseGIL

PREFIX = Path(os.environ.get("ONNXRUNTIME_PREFIX", "/usr"))


def owned(name, *makers):
    """Each `OrtThing` is freed by the table's `ReleaseThing`."""
    create = [f"OrtApi::{maker}" for maker in makers]
    return Handle(f"Ort{name}", create=create, destroy=f"OrtApi::Release{name}")


preset = ferrule.Preset(
    name="ort",
    headers=sorted(PREFIX.glob("include/onnxruntime/**/onnxruntime_c_api.h")),
    libraries=["onnxruntime"],
    library_dirs=[PREFIX / "lib"],
    strict=True,
    rules=[
        # Nearly every function returns a status: null, or an error that the caller must free.
        owned("Status", "*"),
        Raises(
            "OrtApi::*",
            ok="result == NULL",
            message="OrtApi::GetErrorMessage",
            code="OrtApi::GetErrorCode",
            returns=False,
            exclude="OrtApi::CreateStatus",
        ),
        owned("Env", "CreateEnv"),
        owned("SessionOptions", "CreateSessionOptions"),
        owned("Session", "CreateSession", "CreateSessionFromArray"),
        owned("MemoryInfo", "CreateCpuMemoryInfo"),
        owned("Value", "CreateTensorWithDataAsOrtValue", "Run"),
        owned("TensorTypeAndShapeInfo", "GetTensorTypeAndShape"),
        Out("OrtApi::*", "out"),
        Out("OrtApi::CreateSessionOptions", "options"),
        Keeps(["OrtApi::CreateSession", "OrtApi::CreateSessionFromArray"], "env"),
        Length("OrtApi::CreateSessionFromArray", "model_data", "model_data_length"),
        # A tensor uses the caller's memory, and lends its own.
        Keeps("OrtApi::CreateTensorWithDataAsOrtValue", "p_data"),
        Length("OrtApi::CreateTensorWithDataAsOrtValue", "p_data", "p_data_len"),
        Length("OrtApi::CreateTensorWithDataAsOrtValue", "shape", "shape_len"),
        Borrows("OrtApi::GetTensorMutableData", "value"),
        Out("OrtApi::GetDimensions", "dim_values"),
        Length("OrtApi::GetDimensions", "dim_values", "dim_values_length"),
        Nullable("OrtApi::Run", "run_options"),
        Length("OrtApi::Run", "input_names", "input_len"),
        Length("OrtApi::Run", "inputs", "input_len"),
        Length("OrtApi::Run", "output_names", "output_names_len"),
        Length("OrtApi::Run", "outputs", "output_names_len"),
        Out("OrtApi::Run", "outputs"),
        ReleaseGIL("OrtApi::Run"),
    ],
)
ort = ferrule.load(preset)
api = ort.OrtGetApiBase().GetApi(ort.ORT_API_VERSION)
FLOAT = ort.ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT


def open_session(model):
    env = api.CreateEnv(ort.ORT_LOGGING_LEVEL_FATAL, "example")
    options = api.CreateSessionOptions()
    api.SetIntraOpNumThreads(options, 1)
    return api.CreateSessionFromArray(env, model, options)


def to_tensor(array):
    array = np.ascontiguousarray(array, np.float32)
    memory = api.CreateCpuMemoryInfo(ort.OrtArenaAllocator, ort.OrtMemTypeDefault)
    return api.CreateTensorWithDataAsOrtValue(memory, array, array.shape, FLOAT)


def to_array(tensor):
    """A view, which keeps the tensor alive."""
    info = api.GetTensorTypeAndShape(tensor)
    if api.GetTensorElementType(info) != FLOAT:
        raise TypeError("this example handles only tensors of floats")
    shape = api.GetDimensions(info, api.GetDimensionsCount(info))
    data = ferrule.FloatPointer.from_pointer(api.GetTensorMutableData(tensor))
    return np.asarray(data[: api.GetTensorShapeElementCount(info)]).reshape(shape)


def run(session, inputs, output_names):
    tensors = [to_tensor(array) for array in inputs.values()]
    return [to_array(each) for each in api.Run(session, None, [*inputs], tensors, output_names)]


if __name__ == "__main__":
    model, input_name, input_file, output_name = sys.argv[1:]
    with open_session(Path(model).read_bytes()) as session:
        print(*run(session, {input_name: np.load(input_file)}, [output_name]))
