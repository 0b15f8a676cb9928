"""Graph-building helpers, and the results of TensorFlow's own Python to compare with."""

import functools
import hashlib
import pickle
from pathlib import Path

import numpy as np
from filelock import FileLock

from ferrule import SizeTPointer
from support import require_module, run_python, scratch

require_module("tensorflow", "tensorflow")

from ferrule.presets import tensorflow as tf  # noqa: E402

# A serialised TensorShapeProto: two dimensions, of 2 and 3.
SHAPE_2_BY_3 = b"\x12\x02\x08\x02\x12\x02\x08\x03"


@functools.cache
def reference():
    """(folder of models, expected results). TensorFlow's Python makes them once for each run."""
    script = Path(__file__).with_name("tensorflow_reference.py")
    folder = scratch("tensorflow-" + hashlib.sha256(script.read_bytes()).hexdigest()[:12])
    with FileLock(folder / "lock"):
        if not (folder / "expected.pickle").exists():
            run = "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')"
            run_python(run, script, cwd=folder, env={"KERAS_HOME": str(folder)})
    return folder, pickle.loads((folder / "expected.pickle").read_bytes())


def finish(description):
    return tf.TF_Output(oper=tf.TF_FinishOperation(description), index=0)


def constant(graph, name, value):
    value = tf.tensor(np.int32(value) if type(value) is int else value)
    description = tf.TF_NewOperation(graph, "Const", name)
    tf.TF_SetAttrTensor(description, "value", value)
    tf.TF_SetAttrType(description, "dtype", tf.TF_TensorType(value))
    return finish(description)


def placeholder(graph, name, dtype=tf.TF_INT32):
    description = tf.TF_NewOperation(graph, "Placeholder", name)
    tf.TF_SetAttrType(description, "dtype", dtype)
    return finish(description)


def operation(graph, kind, name, *inputs):
    description = tf.TF_NewOperation(graph, kind, name)
    for value in inputs:
        tf.TF_AddInput(description, value)
    return finish(description)


def run(graph, output, inputs=(), values=()):
    with tf.TF_NewSession(graph, tf.TF_NewSessionOptions()) as session:
        tensors = [tf.tensor(value) for value in values]
        (result,) = tf.TF_SessionRun(session, None, inputs, tensors, [output], [], None)
    return np.asarray(result)


def names_in(graph):
    position = SizeTPointer(1)
    following = functools.partial(tf.TF_GraphNextOperation, graph, position)
    return [tf.TF_OperationName(oper) for oper in iter(following, None)]


def serialised(function, *arguments):
    """The bytes that a function writes to the TF_Buffer that is its last parameter."""
    with tf.TF_NewBuffer() as buffer:
        function(*arguments, buffer)
        return bytes(buffer.data)


def new_context():
    return tf.TFE_NewContext(tf.TFE_NewContextOptions())


def handle(value):
    return tf.TFE_NewTensorHandle(tf.tensor(value))


def execute(context, kind, *inputs, **types):
    op = tf.TFE_NewOp(context, kind)
    for value in inputs:
        tf.TFE_OpAddInput(op, value)
    for name, dtype in types.items():
        tf.TFE_OpSetAttrType(op, name, dtype)
    return tf.TFE_Execute(op, 8)


def value_of(tensor_handle):
    return np.asarray(tf.TFE_TensorHandleResolve(tensor_handle))


def aligned(values, offset=0):
    """A copy of an array that starts `offset` bytes past TensorFlow's alignment."""
    values = np.asarray(values)
    alignment = tf.TF_TensorDefaultAlignment()
    room = np.empty(values.nbytes + alignment + offset, np.uint8)
    start = -room.ctypes.data % alignment + offset
    result = np.ndarray(values.shape, values.dtype, room, start)
    result[...] = values
    return result
