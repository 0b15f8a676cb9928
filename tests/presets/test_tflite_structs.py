"""The four structs, their layouts against TensorFlow's own code, and LiteRT's C API."""

import numpy as np
import pytest

import support

support.require_module("ai_edge_litert", "tflite")

from ferrule import FloatPointer, IntPointer, offsetof, sizeof  # noqa: E402
from ferrule.presets import tflite  # noqa: E402
from presets.tflite_support import unary  # noqa: E402


@pytest.mark.parametrize(
    ("kind", "pointer"),
    [(tflite.TfLiteIntArray, IntPointer), (tflite.TfLiteFloatArray, FloatPointer)],
)
def test_data_is_bounded_by_size_and_by_the_allocation(kind, pointer):
    array = kind(data=[1, 224, 224, 3])
    assert array.size == 4 and isinstance(array.data, pointer)
    array.data[0], array.size = 8, 2
    assert list(array.data) == [8, 224]
    with pytest.raises(IndexError):
        array.data[2]
    array.size = 99
    assert array.data[3] == 3
    with pytest.raises(IndexError):
        array.data[4]


def test_from_pointer_reads_an_int_array_in_place():
    memory = IntPointer([2, 5, 7, 9])
    array = tflite.TfLiteIntArray.from_pointer(memory)
    assert list(array.data) == [5, 7]
    array.data[1] = -1
    assert list(memory) == [2, 5, -1, 9]
    memory.close()
    with pytest.raises(ReferenceError):
        array.data[0]


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [(tflite.TfLiteComplex64, np.complex64), (tflite.TfLiteComplex128, np.complex128)],
)
def test_complex_structs_are_laid_out_as_complex_numbers(kind, dtype):
    size = np.dtype(dtype).itemsize
    assert (sizeof(kind), offsetof(kind, "im")) == (size, size // 2)
    assert complex(kind()) == 0
    values = kind.new_array(3)
    values[1].re, values[1].im = 1.5, -2.0
    assert np.asarray(values).view(dtype).tolist() == [0, 1.5 - 2j, 0]
    assert complex(values.get_pointer(1)) == 1.5 - 2j
    assert complex(kind.from_pointer(values + 1)) == 1.5 - 2j
    values.position = 1
    assert (values.re, complex(values)) == (1.5, 1.5 - 2j)


def test_sizes_are_those_of_the_library():
    sizes = {
        "TfLiteTensor": 112,
        "TfLiteContext": 200,
        "TfLiteNode": 80,
        "TfLiteRegistration": 88,
        "TfLiteDelegate": 56,
        "LiteRtEnvOption": 24,
        "LiteRtLayout": 68,
        "LiteRtRankedTensorType": 72,
    }
    assert {name: sizeof(getattr(tflite, name)) for name in sizes} == sizes


def test_tensorflows_own_functions_agree_on_the_layouts():
    support.require_module("tensorflow", "tensorflow")
    header = support.write_header("""
        #include "interpreter.h"
        TfLiteIntArray *TfLiteIntArrayCreate(int size);
        TfLiteIntArray *TfLiteIntArrayCopy(const TfLiteIntArray *array);
        int TfLiteIntArrayEqual(const TfLiteIntArray *a, const TfLiteIntArray *b);
        void TfLiteIntArrayFree(TfLiteIntArray *array);
        TfLiteFloatArray *TfLiteFloatArrayCopy(const TfLiteFloatArray *array);
    """)
    code = """
        import sys
        from pathlib import Path
        import numpy as np
        import ferrule
        from ferrule.presets import package_dir, tflite

        live = ferrule.load(
            sys.argv[1],
            inherit=[tflite],
            include_dirs=[Path(tflite.__file__).parent],
            libraries=[package_dir("tensorflow") / "libtensorflow_cc.so.2"],
        )
        ours = tflite.TfLiteIntArray(data=[1, 224, 224, 3])
        copy = live.TfLiteIntArrayCopy(ours).with_deallocator(live.TfLiteIntArrayFree)
        assert type(copy) is tflite.TfLiteIntArray and int(copy) != int(ours)
        assert list(copy.data) == [1, 224, 224, 3]

        made = live.TfLiteIntArrayCreate(4).with_deallocator(live.TfLiteIntArrayFree)
        assert made.size == len(made.data) == 4
        np.asarray(made.data)[:] = 1, 224, 224, 3
        assert live.TfLiteIntArrayEqual(made, ours)
        made.data[3] = 4
        assert not live.TfLiteIntArrayEqual(made, ours)
        made.size = ours.size = 3
        assert live.TfLiteIntArrayEqual(made, ours)

        scales = live.TfLiteFloatArrayCopy(tflite.TfLiteFloatArray(data=[0.5, -2]))
        assert list(scales.data) == [0.5, -2]
    """
    support.run_python(code, header)


def test_litert_runs_a_model_through_its_own_c_api():
    c = tflite
    environment, options = c.LiteRtCreateEnvironment([]), c.LiteRtCreateOptions()
    c.LiteRtSetOptionsHardwareAccelerators(options, c.kLiteRtHwAcceleratorCpu)
    model = c.LiteRtCreateModelFromBuffer(environment, unary("NEG"))
    compiled = c.LiteRtCreateCompiledModel(environment, model, options)
    kind = c.LiteRtRankedTensorType(element_type=c.kTfLiteFloat32)
    kind.layout.rank = kind.layout.dimensions[0] = 1
    room = np.full(64, 3, np.float32)
    x, y = room[-room.ctypes.data % 64 // 4 :][:32].reshape(2, 16)
    source, sink = (c.LiteRtCreateTensorBufferFromHostMemory(kind, each, None) for each in (x, y))
    c.LiteRtRunCompiledModel(compiled, 0, [source], [sink])
    assert y[0] == -3


def test_every_function_of_the_headers_is_bound():
    report = support.report_of(tflite)
    assert "LiteRtRunCompiledModel" in {entry["name"] for entry in report["bound"]}
    assert report["skipped"] == []
