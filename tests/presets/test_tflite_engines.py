"""Which engine runs a `Model`, and what the two must share: state, files, delegates and types."""

import gc
import os
import threading
from pathlib import Path

import numpy as np
import psutil
import pytest

import support

support.require_module("ai_edge_litert", "tflite")

import ml_dtypes  # noqa: E402
from ai_edge_litert import schema_py_generated as schema  # noqa: E402
from ai_edge_litert.interpreter import Interpreter  # noqa: E402

from ferrule import NativeError  # noqa: E402
from ferrule.presets.tflite import Model, PythonDelegate, Quantization  # noqa: E402
from presets import tflite_graphs as graphs  # noqa: E402
from presets.tflite_support import (  # noqa: E402
    assemble,
    assert_same,
    operator,
    tensor,
    unary,
)

X = np.arange(8, dtype=np.float32).reshape(2, 4) / 8


def default(model, **options):
    return Model(model, **options).signatures["serving_default"]


def chain(*steps):
    b = graphs.Builder().begin()
    b.initialiser = 1
    x = b.input("x")
    for step in steps:
        x = step(b, x)
    b.output(x)
    b.end("serving_default")
    if graphs.accumulated in steps:
        b.begin().node("ASSIGN_VARIABLE", [b.variable(), b.weights(1, 4)], [])
    return b.content()


def constant_output(b, x):
    b.output(b.weights(2))
    return x


def lstm(b, x):
    x = b.apply("RESHAPE", x, b.constant([1, -1, 4], "int32"), shape=[1, None, 4])
    weights, biases = [b.weights(4, 4) for _ in range(8)], [b.weights(4) for _ in range(4)]
    state = [b.tensor([1, 4], isVariable=True) for _ in range(2)]
    inputs = x, *weights, -1, -1, -1, *biases, -1, -1, *state
    options = schema.UnidirectionalSequenceLSTMOptionsT(schema.ActivationFunctionType.TANH)
    return b.apply("UNIDIRECTIONAL_SEQUENCE_LSTM", *inputs, shape=[1, None, 4], options=options)


@pytest.mark.parametrize(
    ("steps", "is_quick"),
    [
        ([graphs.dense, graphs.unary], True),
        ([graphs.dense, graphs.running_sum], False),
        ([graphs.positive_rows, graphs.dense], False),
        ([graphs.dense, constant_output], False),
        ([graphs.accumulated], False),
        ([lstm], False),
    ],
)
def test_the_quick_engine_runs_only_what_xnnpack_takes_whole(steps, is_quick, quick_runs):
    content = chain(*steps)
    ours, theirs = default(content), Interpreter(model_content=content).get_signature_runner()
    for x in (X, X[:1]):
        for step in range(1, 60):
            assert_same(ours(x=x + step), theirs(x=x + step))
        assert bool(quick_runs) == is_quick
        quick_runs.clear()


@pytest.mark.parametrize("step", [graphs.dense, graphs.running_sum])
def test_on_either_engine_a_run_sees_the_last_calls_inputs_and_overwrites_its_views(step):
    ours = default(chain(step, graphs.second_input))
    (shift,) = set(ours.inputs) - {"x"}
    first = ours(x=X, **{shift: X[0]})
    held = ours.run()
    assert_same(held, first)
    second = ours(x=X * 2, **{shift: X[1]})
    np.testing.assert_array_equal(ours.input_view("x"), X * 2)
    ours.run()
    assert_same(held, second)
    ours.resize(x=(3, 4))
    assert not ours.input_view("x").any() and (ours.input_view(shift) == X[1]).all()


@pytest.mark.parametrize("step", [lstm, graphs.accumulated])
def test_reset_variables_gives_the_first_result_again_even_without_the_file(step, tmp_path):
    (path := tmp_path / "model.tflite").write_bytes(chain(step))
    model = Model(path)
    path.unlink()
    model.reset_variables()
    serve = model.signatures["serving_default"]
    first = serve(x=X)
    assert (serve(x=X)["y0"] != first["y0"]).any()
    model.reset_variables()
    assert_same(serve.run(), first)
    model.close()
    with pytest.raises(ReferenceError):
        model.reset_variables()


def test_a_file_is_mapped_and_let_go(tmp_path):
    b = graphs.Builder().begin()
    table, at = b.constant(np.ones((2**21, 4))), b.input("at", [1], "int32")
    b.output(b.apply("GATHER", table, at, options=schema.GatherOptionsT()))
    (path := tmp_path / "large.tflite").write_bytes(b.end("serving_default").content())

    def private():
        memory = psutil.Process().memory_info()
        return memory.rss - memory.shared

    gc.collect()
    before = private()
    with Model(path) as model:
        assert model.signatures["serving_default"](at=[7])["y0"].tolist() == [[1] * 4]
        assert private() - before < path.stat().st_size / 4
        assert str(path) in Path("/proc/self/maps").read_text()
    assert str(path) not in Path("/proc/self/maps").read_text()
    assert str(path) not in [each.path for each in psutil.Process().open_files()]


def test_a_model_loads_from_a_pipe_and_from_a_name_that_is_not_utf_8(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[unary("NEG")]).start()
    (odd := tmp_path / os.fsdecode(b"mod\xe8le")).write_bytes(unary("NEG"))
    assert default(pipe)(x=[1])["y"] == default(odd)(x=[1])["y"] == -1


def test_custom_operators_and_delegates():
    assert default(unary("Op"), custom_ops={"Op": np.negative})(x=[2])["y"] == -2
    delegate = PythonDelegate({"Op": np.square})
    with Model(unary("Op"), delegates=[delegate]) as model:
        assert model.signatures["serving_default"](x=[3])["y"] == 9
        assert delegate.graph.tensor(1).numpy() == 9
    assert not delegate.graphs
    with pytest.raises(TypeError, match="not from PythonDelegate or load_delegate"):
        Model(unary("Op"), delegates=["libedgetpu.so"])


def test_an_operators_exception_is_the_cause_and_leaves_the_model_usable():
    def function(x):
        return [lambda: x, lambda: 1 / 0, model.close, lambda: serve(x=[0]), exit][int(x[0])]()

    model = Model(unary("Op"), custom_ops={"Op": function})
    serve = model.signatures["serving_default"]
    for x, cause in ((1, ZeroDivisionError), (2, RuntimeError), (3, RuntimeError)):
        with pytest.raises(NativeError, match="in custom operator 'Op'") as caught:
            serve(x=[x])
        assert type(caught.value.__cause__) is cause
    with pytest.raises(SystemExit):
        serve(x=[4])
    assert serve(x=[0])["y"] == 0


def test_strings_of_any_rank_and_content_pass_through():
    echo = default(assemble([tensor("x", "STRING", [])], [], [0], [0]))
    for value in (b"", b"a\0", "é", "\udcff", [b"", b"\0"], [["a"]]):
        expected = np.vectorize(os.fsencode, [object])(np.array(value, object))
        for given in (value, np.array(value, object)):
            assert_same(echo(x=given), {"x": expected})
    with pytest.raises(TypeError, match="'x': the dtype must be string, not int"):
        echo(x=np.array([b"a", 1], object))


@pytest.mark.parametrize("ranks", [(1, 7, 1), (30,), (1, 30)])
def test_more_dimensions_than_xnnpack_holds_run_without_it(ranks):
    steps = [operator("NEG", [0], [1]), operator("SQUARE", [1], [2])]
    square = default(assemble([tensor(name, shape=[]) for name in "xmy"], steps, [0], [2]))
    for rank in ranks:
        x = np.full((1,) * rank, 3, np.float32)
        assert_same(square(x=x), {"y": x * x})
        assert_same(square.run(), {"y": x * x})


def test_more_dimensions_do_not_cost_a_model_its_variables():
    content = chain(graphs.accumulated)
    ours, theirs = default(content), Interpreter(model_content=content).get_signature_runner()
    assert_same(ours(x=X), theirs(x=X))
    with pytest.raises(ValueError, match="first call or resize"):
        ours.resize(x=(1,) * 20)
    assert_same(ours(x=X), theirs(x=X))


def test_a_resource_at_a_signatures_end_is_refused():
    signature = default(assemble([tensor("x", "RESOURCE")], [], [0], [0]))
    for use in (signature.run, lambda: signature(x=[1]), lambda: signature.input_view("x")):
        with pytest.raises(NativeError, match="'x' has an element type that NumPy cannot hold"):
            use()


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("INT4", np.int8([-8, 7, -1])),
        ("UINT4", np.uint8([0, 15, 9])),
        ("FLOAT8_E4M3FN", np.array([0.5, -3, 448], ml_dtypes.float8_e4m3fn)),
        ("FLOAT8_E5M2", np.array([0.5, -3, 512], ml_dtypes.float8_e5m2)),
    ],
)
def test_narrow_types_reach_an_operator_and_come_back(kind, values):
    seen = []
    reverse = {"Op": lambda x: seen.append(x) or x[::-1]}
    signature = default(unary("Op", kind, shape=[3]), custom_ops=reverse)
    for given in (values, values.tolist()):
        assert_same(signature(x=given), {"y": values[::-1]})
        assert_same({"x": seen.pop()}, {"x": values})


def test_two_bit_results_must_fit():
    signature = default(unary("Op", "INT8", "INT2", [5]), custom_ops={"Op": lambda x: x})
    assert signature(x=[-2, -1, 0, 1, -2])["y"].tolist() == [-2, -1, 0, 1, -2]
    with pytest.raises(NativeError, match="does not fit in 2 bits"):
        signature(x=[2] * 5)


@pytest.mark.parametrize(("size", "shape"), [(4, ()), (0, (1, 4))])
def test_blockwise_quantisation_is_read_from_the_file_and_from_the_interpreter(size, shape):
    blocks = schema.BlockwiseQuantizationT(1, -1, size, list(shape) or None)
    stored = schema.QuantizationParametersT(detailsType=2, details=blocks, quantizedDimension=1)
    tensors = [tensor("x", "INT4", [2, 8], quantization=stored), tensor("s", "FLOAT16", [2, 2])]
    content = assemble(tensors, [operator("Op", [0], [])], [0], [], {1: np.float16([1, 2, 3, 4])})
    signature = default(content, delegates=[delegate := PythonDelegate()])
    expected = Quantization((1, 2, 3, 4), (0,) * 4, 1, size, shape)
    assert signature.inputs["x"].quantization == delegate.graph.tensor(0).quantization == expected


def test_a_forked_child_can_use_a_model_only_if_it_has_no_threads():
    code = """
        import os, signal, sys
        import pytest
        from ferrule.presets.tflite import Model
        from presets.tflite_support import unary

        def load(threads):
            return Model(unary("NEG"), num_threads=threads).signatures["serving_default"]

        single, threaded = load(1), load(2)
        for signature in (single, threaded) * 2:
            signature.run()
        if not (child := os.fork()):
            signal.alarm(60)
            with pytest.raises(RuntimeError, match="did not survive a fork"):
                threaded(x=[1])
            assert single(x=[1])["y"] == load(2)(x=[1])["y"] == -1
            sys.exit()
        assert os.waitpid(child, 0)[1] == 0 and threaded(x=[1])["y"] == -1
    """
    support.run_python(code)


def test_a_forked_child_does_not_wait_for_a_call_in_another_thread():
    code = """
        import os, signal, sys, threading
        import pytest
        from ferrule.presets.tflite import Model
        from presets.tflite_support import unary

        meeting = threading.Barrier(2)
        pause = {"Op": lambda x: [meeting.wait(), meeting.wait(), x][-1]}
        model = Model(unary("Op"), custom_ops=pause)
        serve = model.signatures["serving_default"]
        threading.Thread(target=serve, kwargs={"x": [1]}).start()
        meeting.wait()
        if not (child := os.fork()):
            signal.alarm(60)
            with pytest.raises(RuntimeError, match="did not survive a fork"):
                serve(x=[1])
            model.close()
            sys.exit()
        meeting.wait()
        assert os.waitpid(child, 0)[1] == 0
    """
    support.run_python(code)


def test_an_untested_release_runs_on_the_stock_engine():
    code = """
        import ai_edge_litert
        ai_edge_litert.__version__ = "2.1.5"
        from ferrule.presets import tflite
        from presets.tflite_support import unary

        del tflite.__ferrule_native__.invoke_kernel
        negate = tflite.Model(unary("NEG")).signatures["serving_default"]
        print({negate(x=[2])["y"].item() for _ in range(99)}, hasattr(tflite, "LiteRtLayout"))
    """
    assert support.run_python(code).stdout == "{-2.0} False\n"
