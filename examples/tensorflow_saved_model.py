"""List a SavedModel's signatures and run each on ones: python tensorflow_saved_model.py [FOLDER]

Without a folder, TensorFlow's own Python first exports a small model, in another process.
"""

import subprocess
import sys
import tempfile

import numpy as np

from ferrule.presets.tensorflow import SavedModel

EXPORT = """
import sys, tensorflow as tf
model = tf.Module()
model.weights = tf.Variable([[1.0], [2.0], [3.0]])
serve = tf.function(lambda x: {"y": x @ model.weights})
serve = serve.get_concrete_function(tf.TensorSpec([None, 3], name="x"))
tf.saved_model.save(model, sys.argv[1], serve)
"""


def ones(spec):
    shape = [1 if size is None else size for size in spec.shape or ()]
    return np.full(shape, "1" if spec.dtype == object else 1, spec.dtype)


def show(folder):
    with SavedModel(folder) as model:
        for signature in model.signatures.values():
            print(signature)
            print(signature(**{name: ones(spec) for name, spec in signature.inputs.items()}))


if len(sys.argv) > 1:
    show(sys.argv[1])
else:
    with tempfile.TemporaryDirectory() as temporary:
        subprocess.run([sys.executable, "-c", EXPORT, temporary], check=True)
        show(temporary)
