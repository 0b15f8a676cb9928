"""`SavedModel` against TensorFlow's own Python, and one C call against ctypes."""

import ctypes
import importlib
import os
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np

from .results import Row
from .timing import Timer, per_call, race

FIRST_RESULT = """
import os, sys, numpy as np
{load}
result = np.asarray(model.signatures["serving_default"](x=np.ones((1, 16), np.float32))["y"])
print(result.shape, flush=True)
os._exit(0)
"""
THEIRS = "import tensorflow as tf; model = tf.saved_model.load(sys.argv[1])"
OURS = "from ferrule.presets.tensorflow import SavedModel; model = SavedModel(sys.argv[1])"


def export(tensorflow: Any, folder: str) -> None:
    """A dense layer, small enough that the cost of a call shows, and two signatures of strings."""
    model = tensorflow.Module()
    random = np.random.default_rng(0)
    model.weights = tensorflow.Variable(random.normal(size=(16, 4)).astype(np.float32))
    model.bias = tensorflow.Variable(np.zeros(4, np.float32))

    @tensorflow.function(input_signature=[tensorflow.TensorSpec([None, 16], name="x")])
    def serve(x: Any) -> Any:
        return {"y": tensorflow.nn.softmax(x @ model.weights + model.bias)}

    text = [tensorflow.TensorSpec([None], "string", "x")]
    signatures = {
        "serving_default": serve,
        "lengths": tensorflow.function(
            lambda x: {"y": tensorflow.strings.length(x)}, text, autograph=False
        ),
        "joined": tensorflow.function(lambda x: {"y": x + "!"}, text, autograph=False),
    }
    tensorflow.saved_model.save(model, folder, signatures)


def until_first_result(load: str, folder: str) -> Timer:
    def seconds() -> float:
        start = time.perf_counter()
        command = [sys.executable, "-c", FIRST_RESULT.format(load=load), folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            line = child.stdout.readline()
            elapsed = time.perf_counter() - start
        assert line == "(1, 4)\n", line
        return elapsed

    return seconds


def measure() -> list[Row]:
    preset = importlib.import_module("ferrule.presets.tensorflow")
    tensorflow = importlib.import_module("tensorflow")

    library = ctypes.CDLL(os.fspath(preset.preset.libraries[0]))
    library.TF_DataTypeSize.argtypes = [ctypes.c_int]
    library.TF_DataTypeSize.restype = ctypes.c_size_t
    ours, theirs = (per_call("c.TF_DataTypeSize(1)", 100_000, c=c) for c in (preset, library))
    rows = [race("TF_DataTypeSize", ours, "ctypes", theirs, 9)]

    with tempfile.TemporaryDirectory() as folder:
        export(tensorflow, folder)
        models = preset.SavedModel(folder), tensorflow.saved_model.load(folder)

        def call(name: str, signature: str, x: Any, number: int, **target: float) -> Row:
            mine, stock = (model.signatures[signature] for model in models)
            found, expected = mine(x=x)["y"], stock(x=x)["y"].numpy()
            assert np.allclose(found, expected) if x.dtype != object else (found == expected).all()
            ours = per_call("serve(x=x)['y']", number, serve=mine, x=x)
            theirs = per_call("serve(x=x)['y'].numpy()", number, serve=stock, x=x)
            return race(f"SavedModel {name}", ours, "TensorFlow", theirs, 15, **target)

        words = np.array([b"word %d" % n for n in range(100_000)], object)
        ours, theirs = until_first_result(OURS, folder), until_first_result(THEIRS, folder)
        return [
            *rows,
            call("small call", "serving_default", np.ones((1, 16), np.float32), 200, at_least=6),
            race("SavedModel first result", ours, "TensorFlow", theirs, 5, at_least=4),
            call("call, 100,000 strings in", "lengths", words, 3, at_most=1),
            call("call, 100,000 strings in and out", "joined", words, 3, at_most=1),
        ]
