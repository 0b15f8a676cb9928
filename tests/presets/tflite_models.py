"""Converts the models that the TensorFlow Lite tests run: `python tflite_models.py FOLDER`.

It runs as a child process, so that the tests themselves never import TensorFlow.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

random = np.random.default_rng(0)


def weights(*shape):
    return tf.constant(random.normal(size=shape).astype(np.float32))


FILTER, DENSE = weights(3, 3, 3, 4), weights(4, 5)


def network(x):
    x = tf.nn.max_pool2d(tf.nn.relu(tf.nn.conv2d(x, FILTER, 1, "SAME")), 2, 2, "VALID")
    return {"scores": tf.nn.softmax(tf.reduce_mean(x, (1, 2)) @ DENSE / 8)}


def loop(n, x):
    count, x = tf.while_loop(lambda i, _: i < n, lambda i, x: (i + 1, x * 2 + 1), (0, x))
    return {"count": count, "y": x}


def growing(n, x):
    shapes = (tf.TensorShape([]), tf.TensorShape([None]))
    step = lambda i, x: (i + 1, tf.concat([x, x], 0))  # noqa: E731
    return {"y": tf.while_loop(lambda i, _: i < n, step, (0, x), shapes)[1]}


def tiled(n, x):
    """XNNPACK takes the operators on both sides of one whose size depends on a value."""
    x = tf.tile(tf.nn.softmax(tf.abs(x) * x + x), (n, 1))
    return {"y": tf.nn.softmax(tf.abs(x) * x + x)}


def aliases(x):
    return {"same": x, "constant": tf.constant([1.0, 2]), "shape": tf.shape(x), "a": -x, "b": -x}


def sinh_loop(n, x):
    return {"y": tf.while_loop(lambda i, _: i < n, lambda i, x: (i + 1, tf.sinh(x)), (0, x))[1]}


def two_signatures():
    module = tf.Module()
    module.total = tf.Variable([0.0])
    functions = {
        "add": (lambda x: {"y": x + 2}, spec("x", (None,))),
        "accumulate": (lambda x: {"total": module.total.assign_add(x)}, spec("x", (1,))),
    }
    signatures = {
        name: tf.function(function, autograph=False).get_concrete_function(argument)
        for name, (function, argument) in functions.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, signatures)
        return tf.lite.TFLiteConverter.from_saved_model(folder).convert()


def custom(converter):
    converter.allow_custom_ops = True


def quantise(converter):
    samples = [[random.normal(size=(1, 8, 8, 3)).astype(np.float32)] for _ in range(8)]
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: iter(samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8


def convert(function, *specs, adjust=None):
    concrete = tf.function(function, autograph=False).get_concrete_function(*specs)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete], tf.Module())
    if adjust:
        adjust(converter)
    return converter.convert()


def spec(name, shape, dtype=tf.float32):
    return tf.TensorSpec(shape, dtype, name)


def models():
    count = spec("n", (), tf.int32)
    yield "conv", convert(network, spec("x", (None, 8, 8, 3)))
    yield "int8", convert(network, spec("x", (1, 8, 8, 3)), adjust=quantise)
    yield (
        "complex",
        convert(
            lambda z, x: {"size": tf.abs(z), "spectrum": tf.signal.rfft2d(x)},
            spec("z", (3,), tf.complex64),
            spec("x", (4, 4)),
        ),
    )
    yield "loop", convert(loop, count, spec("x", (3,)))
    yield "growing", convert(growing, count, spec("x", (2,)))
    yield "where", convert(lambda x: {"y": tf.where(x > 0)}, spec("x", (4,)))
    yield "positive", convert(lambda x: {"y": tf.where(x > 0) + 1}, spec("x", (None,)))
    yield "late_where", convert(lambda x: {"y": tf.where(tf.where(x > 0) > 0)}, spec("x", (4,)))
    yield "tiled", convert(tiled, count, spec("x", (1, 64)))
    yield "aliases", convert(aliases, spec("x", (None,)))
    yield (
        "gather",
        convert(
            lambda words, at: {"y": tf.gather(words, at)},
            spec("words", (None,), tf.string),
            spec("at", (None,), tf.int32),
        ),
    )
    yield "two", two_signatures()
    yield "sinh", convert(lambda x: {"y": tf.sinh(x * 2) + 1}, spec("x", (None,)), adjust=custom)
    yield "sinh_loop", convert(sinh_loop, count, spec("x", (3,)), adjust=custom)


if __name__ == "__main__":
    for name, content in models():
        Path(sys.argv[1], f"{name}.tflite").write_bytes(content)
