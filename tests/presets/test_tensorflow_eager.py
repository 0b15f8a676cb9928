"""Eager execution through the C API."""

import gc

import numpy as np
import pytest

import ferrule
from presets.tensorflow_support import (
    execute,
    handle,
    new_context,
    operation,
    placeholder,
    reference,
    serialised,
    tf,
    value_of,
)


@pytest.fixture(scope="module")
def context():
    return new_context()


@pytest.mark.parametrize("asynchronous", [False, True])
def test_results_equal_tensorflows(asynchronous):
    a, b, wanted, _ = reference()[1]["eager"]
    options = tf.TFE_NewContextOptions()
    tf.TFE_ContextOptionsSetAsync(options, asynchronous)
    context = tf.TFE_NewContext(options)
    (result,) = execute(context, "Softmax", *execute(context, "MatMul", handle(a), handle(b)))
    np.testing.assert_allclose(value_of(result), wanted, rtol=1e-5)


def test_failures_are_tensorflows(context):
    a, b, _, code = reference()[1]["eager"]
    with pytest.raises(ferrule.NativeError, match="Matrix size-incompatible") as error:
        execute(context, "MatMul", handle(a), handle(b[:2]))
    assert error.value.code == code
    with pytest.raises(ferrule.NativeError, match="NoSuchOp"):
        execute(context, "NoSuchOp")


def test_execute_gives_as_many_results_as_there_are(context):
    def unique(room):
        op = tf.TFE_NewOp(context, "Unique")
        tf.TFE_OpAddInput(op, handle([5, 5, 6]))
        return [value_of(result).tolist() for result in tf.TFE_Execute(op, room)]

    assert unique(5) == [[5, 6], [0, 0, 1]]
    with pytest.raises(ferrule.NativeError, match="Expecting 2 outputs"):
        unique(1)


def test_a_context_outlives_its_results():
    context, freed = new_context(), []
    context.with_deallocator(lambda _: freed.append(True))
    (result,) = execute(context, "Neg", handle(2.0))
    copy = tf.TFE_TensorHandleCopySharingTensor(result)
    context.close()
    result.close()
    gc.collect()
    assert not freed and value_of(copy) == -2
    del copy
    assert freed


def test_a_context_is_not_deleted_under_its_operation():
    context, freed = new_context(), []
    context.with_deallocator(lambda _: freed.append(True))
    op = tf.TFE_NewOp(context, "Neg")
    tf.TFE_DeleteContext(tf.TFE_OpGetContext(op))
    assert context.closed and not freed
    del op
    assert freed == [True]


def test_a_chain_of_steps_keeps_only_the_last(context):
    (x,) = execute(context, "Neg", handle(1.0))
    gc.collect()
    before = ferrule.memory.total_count()
    for _ in range(100):
        (x,) = execute(context, "Neg", x)
    assert ferrule.memory.total_count() == before and value_of(x) == -1


def test_an_operation_is_inspected(context):
    op = tf.TFE_NewOp(context, "AddN")
    tf.TFE_OpAddInputList(op, [handle([1, 2]), handle([3, 4])])
    assert tf.TFE_OpGetContext(op) == context and tf.TFE_OpGetFlatInputCount(op) == 2
    assert value_of(tf.TFE_OpGetFlatInput(op, 1)).tolist() == [3, 4]
    assert tf.TFE_OpGetAttrType(op, "N") == (tf.TF_ATTR_INT, 0)
    assert tf.TFE_OpNameGetAttrType(context, "Squeeze", "squeeze_dims") == (tf.TF_ATTR_INT, 1)
    (total,) = tf.TFE_Execute(op, 1)
    device = tf.TF_DeviceListName(tf.TFE_ContextListDevices(context), 0)
    moved = tf.TFE_TensorHandleCopyToDevice(total, context, device)
    assert tf.TFE_TensorHandleDeviceName(moved) == device and value_of(moved).tolist() == [4, 6]
    assert tf.TFE_TensorDebugInfoOnDeviceDim(tf.TFE_TensorHandleTensorDebugInfo(total), 0) == 2


def test_an_operations_input_outlasts_its_execution(context):
    op = tf.TFE_NewOp(context, "Neg")
    tf.TFE_OpAddInput(op, handle(np.arange(99.0)))
    source, same_context = tf.TFE_OpGetFlatInput(op, 0), tf.TFE_OpGetContext(op)
    tf.TFE_Execute(op, 1)
    assert value_of(source).tolist() == list(range(99)) and not same_context.closed
    with pytest.raises(IndexError):
        tf.TFE_OpGetFlatInput(op, 0)


def test_attributes_take_python_values(context):
    op = tf.TFE_NewOp(context, "StringJoin")
    tf.TFE_OpAddInputList(op, [handle("a"), handle("b")])
    tf.TFE_OpSetAttrString(op, "separator", b"\0")
    assert value_of(*tf.TFE_Execute(op, 1)).item() == b"a\0b"

    op = tf.TFE_NewOp(context, "Squeeze")
    tf.TFE_OpAddInput(op, handle([[[1]]]))
    tf.TFE_OpSetAttrIntList(op, "squeeze_dims", [0, 2])
    assert value_of(*tf.TFE_Execute(op, 1)).shape == (1,)

    op = tf.TFE_NewOp(context, "EnsureShape")
    tf.TFE_OpAddInput(op, handle([1, 2]))
    tf.TFE_OpSetAttrShape(op, "shape", [3])
    with pytest.raises(ferrule.NativeError, match=r"expected shape \[3\]"):
        tf.TFE_Execute(op, 1)


def test_a_graph_function_runs_eagerly(context):
    body = tf.TF_NewGraph()
    x = placeholder(body, "x")
    y = operation(body, "Mul", "y", x, x)
    function = tf.TF_GraphToFunction(body, "square", False, None, [x], [y], None, None, None)
    tf.TFE_ContextAddFunctionDef(context, serialised(tf.TF_FunctionToFunctionDef, function))
    assert value_of(*execute(context, "square", handle(np.int32(-7)))) == 49
