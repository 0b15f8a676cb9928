"""`Model`, against the stock interpreter."""

import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import support

support.require_module("ai_edge_litert", "tflite")

import ml_dtypes  # noqa: E402
from ai_edge_litert.interpreter import Interpreter  # noqa: E402

from ferrule import NativeError, PointerScope, memory  # noqa: E402
from ferrule.presets.tflite import Model, Quantization, TensorSpec  # noqa: E402
from presets.tflite_support import (  # noqa: E402
    assemble,
    assert_same,
    converted,
    invoke,
    operator,
    stock,
    tensor,
    unary,
)

random = np.random.default_rng(0)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


def default(model):
    return Model(model).signatures["serving_default"]


def words(*items):
    return np.array(items, object)


CALLS = {
    "conv": [{"x": floats(batch, 8, 8, 3)} for batch in (1, 1, 7, 7, 0, 2)],
    "int8": [{"x": random.integers(-128, 128, (1, 8, 8, 3), np.int8)} for _ in range(3)],
    "complex": [{"z": floats(6).view(np.complex64), "x": floats(4, 4)} for _ in range(3)],
    "loop": [{"n": np.array(n, np.int32), "x": floats(3)} for n in (3, 0, 10)],
    "aliases": [{"x": floats(size)} for size in (1, 5, 5, 2)],
    # The output's shape follows from the values: it grows, shrinks, empties and grows again.
    "positive": [
        {"x": (np.arange(size) < count).astype(np.float32)}
        for size, count in ((900, 2), (900, 800), (900, 1), (900, 0), (900, 900), (3, 2), (5, 5))
    ],
    "where": [{"x": np.float32(x)} for x in ([1, 0, 1, 1], [0, 0, 0, 1], [1] * 4)],
    "late_where": [{"x": np.float32(x)} for x in ([1, 0, 1, 1], [0, 0, 0, 1])],
    "growing": [{"n": np.array(n, np.int32), "x": floats(2)} for n in (2, 0, 5)],
    "tiled": [{"n": np.array(n, np.int32), "x": floats(1, 64)} for n in (1, 9000, 2, 20000)],
    "gather": [
        {"words": words(b"a", b"", b"n\0l"), "at": np.array([2, 1, 0, 0], np.int32)},
        {"words": words(b"longer", b"\xff", b"z"), "at": np.array([0, 1, 1, 2], np.int32)},
        {"words": words(b"x" * 700_000), "at": np.array([0, 0, 0], np.int32)},
        {"words": words(b"p", b"q"), "at": np.array([1], np.int32)},
    ],
}


@pytest.mark.parametrize("name", CALLS)
def test_outputs_equal_the_stock_interpreters(name):
    signature = default(converted(name))
    results = [signature(**inputs) for inputs in CALLS[name]]
    for inputs, result in zip(CALLS[name], results, strict=True):
        assert_same(result, stock(converted(name), **inputs))


@pytest.mark.parametrize(
    "dtype",
    "bool int8 int16 int32 int64 uint8 uint16 uint32 float16 float32 float64 complex64".split(),  # noqa: SIM905
)
def test_each_element_type_goes_in_and_comes_out(dtype):
    x = np.array([0, 1, 100], dtype)
    assert_same(default(unary("CAST", dtype.upper(), shape=[3]))(x=x), {"y": x})


@pytest.mark.parametrize("dtype", [np.uint64, np.complex128, ml_dtypes.bfloat16])
def test_element_types_with_few_kernels_pass_through_a_reshape(dtype):
    kind = np.dtype(dtype).name.upper()
    tensors = [tensor("x", kind, [2]), tensor("to", "INT32", [2]), tensor("y", kind, [2, 1])]
    reshape = operator("RESHAPE", [0, 1], [2])
    signature = default(assemble(tensors, [reshape], [0], [2], {1: np.int32([2, 1])}))
    assert_same(signature(x=[3, 4]), {"y": np.array([[3], [4]], dtype)})


def test_a_result_that_becomes_empty_is_returned_though_the_stock_runner_refuses_it():
    assert default(converted("where"))(x=[0] * 4)["y"].shape == (0, 1)


def test_signatures_list_their_inputs_and_outputs():
    signature = default(converted("conv"))
    assert signature.inputs == {"x": TensorSpec("x", np.dtype("f4"), (None, 8, 8, 3))}
    assert signature.outputs == {"scores": TensorSpec("scores", np.dtype("f4"), (None, 5))}
    assert repr(signature) == (
        "<Signature serving_default(x: float32[?, 8, 8, 3]) -> (scores: float32[?, 5])>"
    )


def test_signatures_are_separate_and_keep_the_models_state():
    with Model(converted("two")) as model:
        add, accumulate = model.signatures["add"], model.signatures["accumulate"]
        assert accumulate(x=[1.5])["total"] == 1.5
        assert add(x=np.array([2.0], np.float32))["y"].tolist() == [4.0]
        assert add(x=[1, 2, 3])["y"].tolist() == [3, 4, 5]
        assert accumulate(x=[2])["total"] == 3.5
        with pytest.raises(KeyError, match=r"no signature 'sub'; the model has .*accumulate"):
            model.signatures["sub"]
    with pytest.raises(ReferenceError):
        add(x=[1, 2, 3])
    model.close()


def test_a_model_with_no_signature_gets_a_default_one():
    assert default(unary("NEG"))(x=[2])["y"].tolist() == [-2]
    tensors = [tensor(""), tensor(""), tensor("sum")]
    signature = default(assemble(tensors, [operator("SUB", [0, 1], [2])], [0, 1], [2]))
    assert signature(input_0=[5], input_1=[3])["sum"].tolist() == [2]


def test_a_model_loads_from_any_path_or_bytes(tmp_path):
    content = unary("NEG")
    path = tmp_path / "modèle un.tflite"
    path.write_bytes(content)
    for source in (path, str(path), content, bytearray(content), memoryview(content)):
        assert default(source)(x=[1])["y"] == -1


def test_quantisation_parameters_are_the_stock_interpreters():
    signature, interpreter = default(converted("int8")), Interpreter(str(converted("int8")))
    for spec, (detail,) in (
        (signature.inputs["x"], interpreter.get_input_details()),
        (signature.outputs["scores"], interpreter.get_output_details()),
    ):
        scale, zero_point = detail["quantization"]
        assert scale > 0
        assert spec.quantization == Quantization((scale,), (zero_point,))
    assert default(converted("conv")).inputs["x"].quantization is None


def test_inputs_may_be_lists_strided_or_byte_swapped():
    negate = default(unary("NEG", shape=[2, 2]))
    x = floats(4, 4)[::2, ::-2]
    for value in (x, x, x.tolist(), x.astype(">f4"), np.asfortranarray(x)):
        assert_same(negate(x=value), {"y": -x})
    gather = default(converted("gather"))
    for value in (["é", "b"], np.array(["é", "b"]), np.array(["é".encode(), b"b"])):
        assert gather(words=value, at=[0])["y"].tolist() == ["é".encode()]


def test_resize_changes_a_fixed_dimension():
    negate = default(unary("NEG", shape=[2]))
    negate.resize(x=(2, 3))
    for x in (floats(2, 3), floats(2)):
        assert_same(negate(x=x), {"y": -x})


def test_views_are_read_and_written_in_place():
    path = converted("conv")
    signature = default(path)
    signature.resize(x=(2, 8, 8, 3))
    x = signature.input_view("x")
    scores = signature.run()["scores"]
    for _ in range(2):
        x[...] = floats(*x.shape)
        assert np.shares_memory(signature.run()["scores"], scores)
        assert_same({"scores": scores}, stock(path, x=x))

    before = scores.copy()
    signature.resize(x=(50, 8, 8, 3))
    assert signature.run()["scores"].shape == (50, 5)
    del signature
    gc.collect()
    x[...] = 0
    np.testing.assert_array_equal(scores, before)


def test_close_ends_the_quick_path_too():
    with Model(converted("conv")) as model:
        signature = model.signatures["serving_default"]
        signature.resize(x=(1, 8, 8, 3))
        signature.run()
    for use in (
        signature.run,
        lambda: signature(x=floats(1, 8, 8, 3)),
        lambda: signature.resize(x=(2, 8, 8, 3)),
    ):
        with pytest.raises(ReferenceError):
            use()


def test_num_threads_starts_that_many():
    def threads():
        return len(list(Path("/proc/self/task").iterdir()))

    path, x = converted("conv"), floats(3, 8, 8, 3)
    gc.collect()
    before = threads()
    model = Model(path, num_threads=3)
    assert_same(model.signatures["serving_default"](x=x), stock(path, x=x))
    assert threads() >= before + 2
    with pytest.raises(ValueError, match="num_threads must be from 1 to 1024, not 0"):
        Model(path, num_threads=0)


def test_calls_from_several_threads_do_not_mix():
    signature = default(converted("conv"))
    inputs = [floats(1 + index % 3, 8, 8, 3) for index in range(12)]
    expected = [signature(x=x) for x in inputs]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: signature(x=x), inputs * 20))
    for result, wanted in zip(results, expected * 20, strict=True):
        assert_same(result, wanted)


def test_a_call_inside_a_scope_leaves_the_model_usable():
    with PointerScope():
        negate = default(unary("NEG"))
        negate(x=[1])
    assert negate(x=[2])["y"] == -2


def test_dropped_models_are_freed():
    gc.collect()
    before = memory.total_count()
    for _ in range(20):
        default(unary("NEG"))(x=[1])
    gc.collect()
    assert memory.total_count() <= before


@pytest.mark.parametrize(
    ("inputs", "error", "message"),
    [
        ({"image": floats(1, 8, 8, 3)}, TypeError, "has no input 'image'; it takes x: float32"),
        ({"x": floats(1, 8, 8, 3), "y": 1}, TypeError, "has no input 'y'"),
        ({}, TypeError, "is missing input 'x'"),
        ({"x": np.zeros((1, 8, 8, 3))}, TypeError, "'x': the dtype must be float32, not float64"),
        ({"x": "text"}, TypeError, "'x': the dtype must be float32, not string"),
        ({"x": None}, TypeError, "'x': the dtype must be float32"),
        ({"x": [[1], [2, 3]]}, ValueError, "input 'x'"),
        ({"x": floats(8, 8, 3)}, ValueError, r"'x': the shape must be \(None, 8, 8, 3\), not \(8,"),
        ({"x": floats(1, 8, 8, 1)}, ValueError, r"'x': the shape must be .* not \(1, 8, 8, 1\)"),
    ],
)
def test_a_bad_input_is_named_and_leaves_the_model_usable(inputs, error, message):
    signature, x = default(converted("conv")), floats(1, 8, 8, 3)
    expected = signature(x=x)
    with pytest.raises(error, match=message):
        signature(**inputs)
    assert_same(signature(x=x), expected)


def test_python_numbers_must_fit_the_input():
    signature = default(unary("CAST", "INT8"))
    with pytest.raises(OverflowError, match="input 'x'"):
        signature(x=[300])
    with pytest.raises(TypeError, match="must be int8, not float64"):
        signature(x=[1.5])
    with pytest.raises(TypeError, match="'words': the dtype must be string, not int"):
        default(converted("gather"))(words=[1], at=[0])


@pytest.mark.parametrize("shape", [(1, 8, 8, 2), (8, 3), (2**30, 2**30, 8, 3), (-1, 8, 8, 3)])
def test_a_failed_resize_leaves_the_model_usable(shape):
    signature, x = default(converted("conv")), floats(2, 8, 8, 3)
    expected = signature(x=x)
    with pytest.raises(ValueError, match="'x'"):
        signature.resize(x=shape)
    assert_same(signature.run(), expected)
    assert_same(signature(x=x), expected)


def test_a_kernels_failure_carries_its_message():
    gather = default(converted("gather"))
    with pytest.raises(NativeError, match=r"serving_default: .*GATHER"):
        gather(words=["a"], at=[5])
    assert gather(words=["a"], at=[0])["y"].tolist() == [b"a"]


def test_a_bad_file_is_named(tmp_path):
    path = tmp_path / "model.tflite"
    with pytest.raises(FileNotFoundError, match=r"model\.tflite"):
        Model(path)
    with pytest.raises(IsADirectoryError):
        Model(tmp_path)
    for content in (b"", b"PK\x03\x04 a Keras archive"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"model.tflite is not a TensorFlow Lite model"):
            Model(path)
    whole = converted("int8").read_bytes()
    for size in range(8, len(whole) - 8, 13):
        with pytest.raises(ValueError, match=f"of {size} bytes is truncated or damaged"):
            Model(whole[:size])


def test_an_operator_with_no_kernel_says_how_to_give_it_one():
    with pytest.raises(NativeError, match=r"custom op: Sinh.*custom_ops=.*PythonDelegate"):
        default(converted("sinh"))(x=[1, 2])


def test_strings_in_a_model_with_no_signature_equal_the_stock_interpreters():
    tensors = [tensor("x", "STRING", [2]), tensor("to", "INT32", [2]), tensor("y", "STRING")]
    content = assemble(tensors, [operator("RESHAPE", [0, 1], [2])], [0], [2], {1: np.int32([2, 1])})
    signature = default(content)
    for x in (words(b"one", b"three"), words(b"", b"a")):
        assert_same(signature(x=x), {"y": invoke(Interpreter(model_content=content), x)[0]})
    with pytest.raises(TypeError, match="holds strings"):
        signature.input_view("x")


def test_the_example_runs_without_tensorflow():
    code = """
        import runpy, sys
        sys.modules["tensorflow"] = None
        del sys.argv[0]
        runpy.run_path(sys.argv[0], run_name="__main__")
    """
    example = support.ROOT / "examples" / "tflite_model.py"
    result = support.run_python(code, example, converted("int8"))
    assert "x: int8[1, 8, 8, 3]" in result.stdout
    assert "scores: int8(1, 5)" in result.stdout
