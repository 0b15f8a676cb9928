"""`Model` against the stock interpreter's signature runner, both on one thread.

Each ratio is the stock runner's time over Ferrule's: the median of rounds in which the two take
turns. The spread is the distance between the quartiles of those rounds.
"""

import importlib
import os

import numpy as np

from .saved_model import compare, per_call, print_rows


def convert(tensorflow, function, shape):
    spec = tensorflow.TensorSpec(shape, name="x")
    traced = tensorflow.function(function, autograph=False).get_concrete_function(spec)
    converter = tensorflow.lite.TFLiteConverter
    return converter.from_concrete_functions([traced], tensorflow.Module()).convert()


def models():
    """Name, content, input shape, calls per timing and target."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    tf = importlib.import_module("tensorflow")
    random = np.random.default_rng(0)

    def weights(*shape):
        return random.normal(scale=0.05, size=shape).astype(np.float32)

    def dense(x):
        return {"y": tf.nn.softmax(x @ weights(16, 4) + weights(4))}

    def convolutions(x):
        for channels in (32, 64, 128, 256):
            x = tf.nn.relu(tf.nn.conv2d(x, weights(3, 3, x.shape[-1], channels), 2, "SAME"))
        return {"y": tf.reduce_mean(x, (1, 2)) @ weights(256, 1000)}

    for name, function, shape, number, target in (
        ("tiny model", dense, (1, 16), 2000, 2),
        ("large model", convolutions, (1, 224, 224, 3), 3, 1),
    ):
        yield name, convert(tf, function, shape), shape, number, target


def measure():
    from ai_edge_litert.interpreter import Interpreter

    from ferrule.presets.tflite import Model

    results = []
    for name, content, shape, number, target in models():
        theirs = Interpreter(model_content=content, num_threads=1).get_signature_runner()
        ours = Model(content, num_threads=1).signatures["serving_default"]
        x = np.random.default_rng(1).normal(size=shape).astype(np.float32)
        np.testing.assert_array_equal(ours(x=x)["y"], theirs(x=x)["y"])
        stock, call = (per_call("serve(x=x)", number, serve=f, x=x) for f in (theirs, ours))
        in_place = per_call(
            "view[...] = x; run()", number, view=ours.input_view("x"), x=x, run=ours.run
        )
        results += [
            compare(f"Model call, {name}, against LiteRT", stock, call, 41, target),
            compare(f"Model in place, {name}, against LiteRT", stock, in_place, 41, None),
        ]
    return results


if __name__ == "__main__":
    print_rows(measure())
