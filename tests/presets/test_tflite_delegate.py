"""`PythonDelegate`, inside the stock interpreter."""

import gc
import weakref

import numpy as np
import pytest

import support

support.require_module("ai_edge_litert", "tflite")

from ai_edge_litert.interpreter import Interpreter  # noqa: E402
from flatbuffers import flexbuffers  # noqa: E402

from ferrule import PointerScope  # noqa: E402
from ferrule.presets import tflite  # noqa: E402
from presets.tflite_support import (  # noqa: E402
    assemble,
    converted,
    invoke,
    operator,
    tensor,
    unary,
)


def start(model, **custom_ops):
    content = model if isinstance(model, bytes) else model.read_bytes()
    delegate = tflite.PythonDelegate(custom_ops=custom_ops)
    return Interpreter(model_content=content, experimental_delegates=[delegate]), delegate


def test_an_operator_runs_between_built_in_ones_at_any_size():
    interpreter, _ = start(converted("sinh"), Sinh=np.sinh)
    for size in (1, 1000, 3, 3):
        x = np.linspace(-1, 1, size, dtype=np.float32)
        np.testing.assert_allclose(invoke(interpreter, x)[0], np.sinh(2 * x) + 1, rtol=1e-6)


def test_an_operator_runs_in_a_loops_body():
    interpreter, delegate = start(converted("sinh_loop"), Sinh=np.sinh)
    x = np.float32([0.1, 0.5, 1])
    y = interpreter.get_signature_runner()(n=np.array(3, np.int32), x=x)["y"]
    np.testing.assert_allclose(y, np.sinh(np.sinh(np.sinh(x))), rtol=1e-6)
    assert len(delegate.graphs) == 3
    assert [node.name for node in delegate.graph.nodes] == ["WHILE"]


def test_neighbouring_operators_with_several_inputs_and_outputs():
    tensors = [tensor(name, "INT32", [3]) for name in ("a", "b", "whole", "rest", "y")]
    operators = [operator("DivMod", [0, 1], [2, 3]), operator("Join", [3, -1, 2], [4])]

    def join(first, absent, second):
        assert absent is None
        return np.concatenate([first, second], dtype=np.int64)

    interpreter, _ = start(assemble(tensors, operators, [0, 1], [4]), DivMod=np.divmod, Join=join)
    (y,) = invoke(interpreter, np.int32([7, 8, 9]), np.int32([2, 3, 4]))
    assert (y.dtype, y.tolist()) == (np.int32, [1, 2, 1, 3, 2, 2])


def test_an_outputs_shape_may_follow_from_the_values():
    interpreter, _ = start(unary("Positive"), Positive=lambda x: x[x > 0])
    for values in ([1, -2, 3], [-1, -1, -1], [4, 5, 6]):
        assert invoke(interpreter, np.float32(values))[0].tolist() == [v for v in values if v > 0]


def test_strings_go_in_and_come_out():
    def split(text):
        return text[0].decode().split(",")

    interpreter, _ = start(unary("Split", "STRING"), Split=split)
    for text in (b"a,,bc", b"longer,than,before", b"one"):
        assert invoke(interpreter, np.array([text]))[0].tolist() == text.split(b",")


def test_keyword_only_parameters_receive_attributes():
    def scale(x, *, factor, shift=1):
        return x * factor + shift

    options = list(flexbuffers.Dumps({"T": 0, "factor": 2.5}))
    interpreter, _ = start(unary("Scale", options=options), Scale=scale)
    assert invoke(interpreter, np.float32([2]))[0].tolist() == [6]


def test_arguments_outlive_the_interpreter():
    seen = []
    interpreter, _ = start(unary("Spy"), Spy=lambda x: seen.append(x) or x)
    invoke(interpreter, np.float32([1]))
    invoke(interpreter, np.float32([2]))
    del interpreter
    assert [x.tolist() for x in seen] == [[1], [2]]


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x: {}["100%s"], KeyError, "100%s.*in custom operator 'Op'"),
        (lambda x: (x, x), ValueError, "expected 1 results, not 2"),
        (lambda x: None, ValueError, "expected 1 results, not 0"),
        (lambda x: x / 2, TypeError, "output 'y' must be int32, not float64"),
        (lambda x: [2**40], OverflowError, "does not fit in int32"),
    ],
)
def test_a_failure_is_raised_by_invoke_and_leaves_it_usable(function, error, message):
    interpreter, delegate = start(unary("Op", "INT32"), Op=lambda x: function(x) if x[0] else x + 1)
    with pytest.raises(RuntimeError, match=message):
        invoke(interpreter, np.int32([1]))
    assert type(delegate.error) is error
    assert invoke(interpreter, np.int32([0]))[0].tolist() == [1]


def test_an_operator_with_no_function_stays_unresolved():
    interpreter, _ = start(unary("Sinh"), Cosh=np.cosh)
    with pytest.raises(RuntimeError, match="unresolved custom op: Sinh"):
        invoke(interpreter, np.float32([1]))
    with pytest.raises(TypeError, match="not 'Sinh' to 3"):
        tflite.PythonDelegate({"Sinh": 3})


def test_the_graph_is_the_one_that_the_interpreter_describes():
    interpreter, delegate = start(converted("int8"))
    graph = delegate.graph
    assert [(n.name, list(n.inputs.data), list(n.outputs.data)) for n in graph.nodes] == [
        (op["op_name"], op["inputs"].tolist(), op["outputs"].tolist())
        for op in interpreter._get_ops_details()
    ]
    assert isinstance(graph.nodes[0].inputs, tflite.TfLiteIntArray)
    for detail in interpreter.get_tensor_details():
        found, expected = graph.tensor(detail["index"]), detail["quantization_parameters"]
        assert (found.name, found.dtype) == (detail["name"], detail["dtype"])
        assert list(found.dims.data) == detail["shape"].tolist()
        scales = found.quantization.scales if found.quantization else ()
        assert list(scales) == expected["scales"].tolist()
    weights = graph.tensor(graph.nodes[0].inputs.data[1])
    assert len(weights.quantization.scales) == 4
    np.testing.assert_array_equal(weights.numpy(), interpreter.get_tensor(weights.index))
    with pytest.raises(IndexError, match="no tensor -1"):
        graph.tensor(-1)


def test_dims_follow_a_resize():
    interpreter, delegate = start(converted("conv"))
    output = delegate.graph.tensor(delegate.graph.nodes[-1].outputs.data[0])
    with pytest.raises(ValueError, match="no value yet"):
        output.numpy()
    (scores,) = invoke(interpreter, np.ones((6, 8, 8, 3), np.float32))
    assert list(output.dims.data) == [6, 5]
    np.testing.assert_array_equal(output.numpy(), scores)
    with pytest.raises(TypeError, match="not complex"):
        output.as_complex()


@pytest.mark.parametrize(
    ("dtype", "kind"),
    [("COMPLEX64", tflite.TfLiteComplex64), ("COMPLEX128", tflite.TfLiteComplex128)],
)
def test_a_built_in_kernel_reads_what_complex_structs_write(dtype, kind):
    result = "FLOAT32" if dtype == "COMPLEX64" else "FLOAT64"
    interpreter, delegate = start(unary("IMAG", dtype, result, [2]))
    invoke(interpreter, np.array([1 + 2j, 3 - 4j], dtype.lower()))
    values = delegate.graph.tensor(0).as_complex()
    assert type(values) is kind
    assert [complex(value) for value in values] == [1 + 2j, 3 - 4j]
    values[1].im = 9
    interpreter.invoke()
    assert interpreter.get_tensor(1).tolist() == [2, 9]


def test_views_die_with_their_interpreter():
    interpreter, delegate = start(unary("IMAG", "COMPLEX64", "FLOAT32"))
    interpreter.allocate_tensors()
    graph = delegate.graph
    source, indices = graph.tensor(0), graph.nodes[0].inputs.data
    first = source.as_complex()[0]
    del interpreter
    for use in (lambda: source.dims, lambda: indices[0], lambda: first.re, lambda: delegate.graph):
        with pytest.raises(ReferenceError):
            use()


def test_one_delegate_serves_several_interpreters_and_is_then_collected():
    with PointerScope():
        first, delegate = start(unary("Op"), Op=np.negative)
    second = Interpreter(model_content=unary("Op", "INT32"), experimental_delegates=[delegate])
    assert invoke(first, np.float32([1.5]))[0] == -1.5
    del first
    assert invoke(second, np.int32([2]))[0] == -2
    assert len(delegate.graphs) == 1
    watched = weakref.ref(delegate)
    del second, delegate
    gc.collect()
    assert watched() is None


@pytest.mark.filterwarnings("error")
def test_an_interpreter_in_a_cycle_with_its_delegate_is_collected():
    holder = []
    interpreter, delegate = start(unary("Op"), Op=lambda x, holder=holder: x)
    holder.append(interpreter)
    graph = delegate.graph
    del holder, interpreter, delegate
    gc.collect()
    with pytest.raises(ReferenceError):
        graph.tensor(0)


def test_the_example_runs_and_exits_with_its_interpreter_alive():
    code = "import runpy, sys; kept = runpy.run_path(sys.argv[1], run_name='__main__')"
    result = support.run_python(code, support.ROOT / "examples" / "tflite_custom_op.py")
    assert "Sinh([0.0, 0.5, 1.0]) = [0.0, 0.521, 1.175]" in result.stdout
    assert "Exception" not in result.stderr


def test_an_interpreter_that_outlasts_the_presets_modules_exits_quietly():
    code = """
        import numpy as np
        from ai_edge_litert.interpreter import Interpreter
        from ferrule.presets import tflite
        from presets.tflite_support import unary

        delegate = tflite.PythonDelegate({"Op": np.sinh})
        cycle = [Interpreter(model_content=unary("Op"), experimental_delegates=[delegate])]
        cycle.append(cycle)
        tflite.kept = cycle
    """
    assert "Error" not in support.run_python(code).stderr
