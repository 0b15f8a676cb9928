"""Five classes from TensorFlow, TensorFlow Lite and Eigen, each bound from a header."""

import os

import numpy as np

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "1")  # Hides TensorFlow's notes, not its warnings.


def while_params():
    from tensorflow_while_loop import sum_up_to

    return f"a TensorFlow while loop sums 1..100 to {sum_up_to(100)}"


def function():
    from tensorflow_while_loop import constant, finish, operation, run

    from ferrule.presets import tensorflow as tf

    body, graph = tf.TF_NewGraph(), tf.TF_NewGraph()
    description = tf.TF_NewOperation(body, "Placeholder", "x")
    tf.TF_SetAttrType(description, "dtype", tf.TF_INT32)
    x = finish(description)
    y = operation(body, "Mul", "y", x, x)
    with tf.TF_GraphToFunction(body, "square", False, None, [x], [y], None, None, None) as square:
        name = tf.TF_FunctionName(square)
        tf.TF_GraphCopyFunction(graph, square, None)
    call = operation(graph, name, "call", constant(graph, "argument", [2, -7]))
    return f"{name}([2, -7]) is {run(graph, call).tolist()}, called from another graph"


def int_array():
    from ferrule.presets.tflite import TfLiteIntArray

    dims = TfLiteIntArray(data=[1, 224, 224, 3])
    dims.data[0] = 8
    return f"size {dims.size}, data {list(dims.data)}"


def complex_numbers():
    from ferrule.presets.tflite import TfLiteComplex64

    values = TfLiteComplex64.new_array(2)
    values[1].re, values[1].im = 1.5, -2.0
    return f"NumPy views two of them as {np.asarray(values).view(np.complex64).tolist()}"


def num_traits():
    from ferrule.presets.eigen import bfloat16NumTraits as traits

    lowest, highest = float(traits.lowest()), float(traits.highest())
    return f"bfloat16 runs from {lowest:.4g} to {highest:.4g}, IsSigned is {int(traits.IsSigned)}"


print("The first run parses and compiles each library's bindings; later runs load them.\n")
for name, show in {
    "TF_WhileParams": while_params,
    "TF_Function": function,
    "TfLiteIntArray": int_array,
    "TfLiteComplex64": complex_numbers,
    "bfloat16NumTraits": num_traits,
}.items():
    print(f"{name:<18} {show()}", flush=True)
