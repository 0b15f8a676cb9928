"""Arrays to tensors and back."""

import gc
import weakref

import ml_dtypes
import numpy as np
import pytest

from presets.tensorflow_support import (
    aligned,
    constant,
    execute,
    handle,
    new_context,
    operation,
    placeholder,
    reference,
    run,
    tf,
    value_of,
)
from support import run_python


def test_every_element_type_means_what_it_does_to_tensorflow():
    cases, context = reference()[1]["element_types"], new_context()
    without = {tf.TF_STRING, tf.TF_RESOURCE, tf.TF_VARIANT}
    assert {code for code, _, _ in cases} == set(tf.TF_DataType) - without
    assert sum(cast is not None for _, _, cast in cases) >= 20
    for code, array, cast in cases:
        for source in (aligned(array), aligned(array, 16), array[::-2], array[:0], array[2, ...]):
            tensor = tf.tensor(source)
            back = np.asarray(tensor)
            assert tf.TF_TensorType(tensor) == code
            assert (tensor.dtype, tensor.shape) == (source.dtype, source.shape)
            assert (back.dtype, back.shape) == (source.dtype, source.shape)
            assert back.tobytes() == source.tobytes()
        if cast is not None:
            (result,) = execute(context, "Cast", handle(array), DstT=tf.TF_FLOAT)
            assert value_of(result).tolist() == cast.tolist()


@pytest.mark.parametrize(
    "value",
    [
        np.arange(24.0).reshape(2, 3, 4).transpose(2, 0, 1),
        np.asfortranarray(np.arange(6).reshape(2, 3)),
        np.broadcast_to(np.float32(7), (3, 2)),
        aligned(np.arange(4, dtype=">i4")),
        aligned(np.arange(4.0), offset=1),
        np.zeros((2, 0, 3), np.int8),
        np.arange(3, dtype=np.longlong),
        [[1, 2], [3, 4]],
        2.5,
        True,
    ],
    ids=lambda value: str(np.shape(value)),
)
def test_any_layout_arrives_in_row_major_order(value):
    tensor, graph = tf.tensor(value), tf.TF_NewGraph()
    source = placeholder(graph, "x", tf.TF_TensorType(tensor))
    result = run(graph, operation(graph, "Identity", "y", source), [source], [value])
    assert result.shape == np.shape(value) and result.tolist() == np.asarray(value).tolist()


def test_an_aligned_array_is_shared_both_ways():
    array = aligned(np.arange(4.0))
    view = np.asarray(tf.tensor(array))
    view[0] = 9
    assert np.shares_memory(view, array) and array[0] == 9
    assert np.shares_memory(np.asarray(tf.tensor(array, copy=False)), array)
    assert not np.shares_memory(np.asarray(tf.tensor(array, copy=True)), array)
    for needs_copy in (aligned(array, 8), array[::2], [1.0], ["text"]):
        with pytest.raises(ValueError, match="cannot avoid a copy"):
            tf.tensor(needs_copy, copy=False)


def test_a_tensor_is_viewed_without_a_copy():
    tensor = tf.tensor([1, 2], np.int16, copy=True)
    np.asarray(tensor)[0] = 7
    np.array(tensor)[1] = 8
    assert np.asarray(tensor).ctypes.data == int(tf.TF_TensorData(tensor))
    assert np.asarray(tensor, np.float32).tolist() == [7.0, 2.0]


def test_a_shared_array_lives_exactly_as_long_as_tensorflow_uses_it():
    array = aligned(np.arange(1000.0))
    memory = weakref.ref(array.base)
    tensor = tf.tensor(array)
    held = tf.TFE_NewTensorHandle(tensor)
    del array, tensor
    gc.collect()
    assert memory() is not None and value_of(held)[999] == 999
    held.close()
    assert memory() is None


def test_a_view_outlives_its_closed_tensor():
    with tf.tensor(np.arange(1 << 20), copy=True) as tensor:
        view = np.asarray(tensor)
    assert view[-1] == (1 << 20) - 1
    with pytest.raises(ReferenceError):
        np.asarray(tensor)
    with pytest.raises(ValueError, match="null"):
        np.asarray(tf.TF_Tensor())


def test_memory_that_is_not_the_callers_to_change_is_read_only():
    frozen = aligned(np.arange(4))
    frozen.flags.writeable = False
    view = np.asarray(tf.tensor(frozen))
    assert np.shares_memory(view, frozen) and not view.flags.writeable
    graph = tf.TF_NewGraph()
    output = constant(graph, "c", [1, 2])
    with tf.TF_NewSession(graph, tf.TF_NewSessionOptions()) as session:
        (result,) = tf.TF_SessionRun(session, None, [], [], [output], [], None)
        assert not np.asarray(result).flags.writeable


def test_replacing_a_tensors_memory_waits_for_no_view():
    source, target = tf.tensor(np.float32([1.0])), tf.tensor(np.int32([0]), copy=True)
    view = np.asarray(target)
    with pytest.raises(BufferError):
        tf.TF_TensorBitcastFrom(source, tf.TF_INT32, target, [])
    del view
    data = tf.TF_TensorData(target)
    tf.TF_TensorBitcastFrom(source, tf.TF_INT32, target, [])
    assert np.asarray(target) == 0x3F800000
    with pytest.raises(ReferenceError):
        tf.TF_NewBufferFromString(data)


def test_a_shape_larger_than_the_memory_is_not_viewed():
    tensor = tf.tensor(np.zeros(2), copy=True)
    tf.TF_SetShape(tensor, [1000])
    with pytest.raises(ValueError, match="smaller"):
        np.asarray(tensor)


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ("héllo", "héllo".encode()),
        (b"ends\0", b"ends\0"),
        ([["", b"\xff\0\1"], ["x" * 22, "y" * 999]], [[b"", b"\xff\0\1"], [b"x" * 22, b"y" * 999]]),
        (np.array([["a", "b"], ["c", "é"]]).T, [[b"a", b"c"], [b"b", "é".encode()]]),
        (np.array([b"a", b"bc"]), [b"a", b"bc"]),
        (np.array(["a", "bc"], np.dtypes.StringDType()), [b"a", b"bc"]),
        (np.empty((2, 0), object), [[], []]),
    ],
    ids=range(7),
)
def test_strings(value, wanted):
    back = np.asarray(tf.tensor(value))
    assert back.dtype == object and back.tolist() == wanted
    (lengths,) = execute(new_context(), "StringLength", handle(value))
    assert value_of(lengths).ravel().tolist() == [len(text) for text in back.flat]


def test_strings_can_be_written_through_the_c_api():
    string = tf.TF_TString()
    tf.TF_StringCopy(string, b"a\0" * 20)
    tf.TF_TString_AppendN(string, b"!")
    data = tf.TF_StringGetDataPointer(string)
    data.capacity = tf.TF_TString_GetSize(string)
    assert bytes(data) == b"a\0" * 20 + b"!" and tf.TF_StringGetType(string) == tf.TF_TSTR_LARGE
    tf.TF_StringDealloc(string)


def test_what_has_no_counterpart_is_refused():
    for dtype in ("datetime64[s]", np.longdouble, ml_dtypes.float8_e3m4, "i4,i4"):
        with pytest.raises(TypeError, match="no element type"):
            tf.tensor(np.zeros(1, dtype))
    with pytest.raises(TypeError, match="str or bytes, not int"):
        tf.tensor(["a", 1])
    with pytest.raises(ValueError, match="2 GiB"):
        tf.tensor(np.full(2048, b"x" * (1 << 20), object))
    with pytest.raises(MemoryError):
        tf.tensor(np.broadcast_to(0.0, (1 << 50,)))
    with pytest.raises(TypeError, match="TF_VARIANT"):
        (optional,) = execute(new_context(), "OptionalNone")
        value_of(optional)


def test_python_can_exit_while_tensorflow_holds_an_array():
    result = run_python("""
        from presets.tensorflow_support import aligned, execute, handle, new_context
        kept = execute(new_context(), "Identity", handle(aligned([1.0, 2.0])))
    """)
    assert "Exception" not in result.stderr and "Traceback" not in result.stderr
