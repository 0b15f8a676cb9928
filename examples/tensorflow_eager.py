"""Run TensorFlow's kernels one at a time on NumPy arrays, with no graph."""

import numpy as np

from ferrule.presets import tensorflow as tf

context = tf.TFE_NewContext(tf.TFE_NewContextOptions())


def execute(kind, *arrays):
    op = tf.TFE_NewOp(context, kind)
    for array in arrays:
        tf.TFE_OpAddInput(op, tf.TFE_NewTensorHandle(tf.tensor(array)))
    (result,) = tf.TFE_Execute(op, 1)
    return np.asarray(tf.TFE_TensorHandleResolve(result))


matrix = np.array([[1.0, 2.0], [3.0, 4.0]])
print(execute("MatMul", matrix, matrix))
print(execute("StringUpper", ["eager", "strings"]))
