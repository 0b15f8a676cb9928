"""`SavedModel` against TensorFlow's own Python, and one C call against ctypes.

Each ratio is the other side's time over Ferrule's: the median of rounds in which the two take
turns. The spread is the distance between the quartiles of those rounds.
"""

import ctypes
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

import numpy as np

FIRST_RESULT = """
import os, sys, numpy as np
{load}
result = np.asarray(model.signatures["serving_default"](x=np.ones((1, 16), np.float32))["y"])
print(result.shape, flush=True)
os._exit(0)
"""
THEIRS = "import tensorflow as tf; model = tf.saved_model.load(sys.argv[1])"
OURS = "from ferrule.presets.tensorflow import SavedModel; model = SavedModel(sys.argv[1])"


def export(tensorflow, folder):
    """One dense layer: small enough that the cost of a call shows."""
    model = tensorflow.Module()
    random = np.random.default_rng(0)
    model.weights = tensorflow.Variable(random.normal(size=(16, 4)).astype(np.float32))
    model.bias = tensorflow.Variable(np.zeros(4, np.float32))

    @tensorflow.function(input_signature=[tensorflow.TensorSpec([None, 16], name="x")])
    def serve(x):
        return {"y": tensorflow.nn.softmax(x @ model.weights + model.bias)}

    tensorflow.saved_model.save(model, folder, serve)


def per_call(statement, number, **names):
    timer = timeit.Timer(statement, globals=names)
    return lambda: min(timer.repeat(3, number)) / number


def until_first_result(load, folder):
    def seconds():
        start = time.perf_counter()
        command = [sys.executable, "-c", FIRST_RESULT.format(load=load), folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            line = child.stdout.readline()
            elapsed = time.perf_counter() - start
        assert line == "(1, 4)\n", line
        return elapsed

    return seconds


def compare(name, theirs, ours, rounds, target):
    times = [(theirs(), ours()) for _ in range(rounds)]
    low, ratio, high = statistics.quantiles([a / b for a, b in times], method="inclusive")
    other, ferrule = map(statistics.median, zip(*times, strict=True))
    return {
        "name": name,
        "ratio": ratio,
        "spread": high - low,
        "target": target,
        "other_seconds": other,
        "ferrule_seconds": ferrule,
    }


def measure():
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    preset = importlib.import_module("ferrule.presets.tensorflow")
    tensorflow = importlib.import_module("tensorflow")

    library = ctypes.CDLL(os.fspath(preset.preset.libraries[0]))
    library.TF_DataTypeSize.argtypes = [ctypes.c_int]
    library.TF_DataTypeSize.restype = ctypes.c_size_t
    sizes = [per_call("c.TF_DataTypeSize(1)", 100_000, c=c) for c in (library, preset)]
    results = [compare("TF_DataTypeSize against ctypes", *sizes, rounds=9, target=None)]

    with tempfile.TemporaryDirectory() as folder:
        export(tensorflow, folder)
        models = tensorflow.saved_model.load(folder), preset.SavedModel(folder)
        theirs, ours = (model.signatures["serving_default"] for model in models)
        x = np.ones((1, 16), np.float32)
        np.testing.assert_allclose(ours(x=x)["y"], theirs(x=x)["y"], rtol=1e-5)
        calls = (
            per_call("serve(x=x)['y'].numpy()", 200, serve=theirs, x=x),
            per_call("serve(x=x)['y']", 200, serve=ours, x=x),
        )
        starts = until_first_result(THEIRS, folder), until_first_result(OURS, folder)
        results += [
            compare("SavedModel small call against TensorFlow", *calls, rounds=9, target=6),
            compare("SavedModel first result against TensorFlow", *starts, rounds=5, target=4),
        ]
    return results


def print_rows(rows):
    for row in rows:
        target = f", target {row['target']}x" if row["target"] else ""
        print(
            f"{row['name']}: {row['ratio']:.2f}x (spread {row['spread']:.2f}{target}); "
            f"{row['ferrule_seconds']:.3g} s against {row['other_seconds']:.3g} s"
        )


if __name__ == "__main__":
    print_rows(measure())
