"""Writes models, and what TensorFlow's own Python computes, to the current folder.

Importing TensorFlow takes seconds, so all that needs it is here. The preset is imported and used
first, and again at the end, which shows that the two can share a process in that order.
"""

import importlib
import pickle
from pathlib import Path

import numpy as np

from ferrule.presets import tensorflow as preset

made_before = preset.tensor(["made before"])
tf = importlib.import_module("tensorflow")
keras = importlib.import_module("keras")
random = np.random.default_rng(0)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


class Zoo(tf.Module):
    def __init__(self):
        self.weights = tf.Variable(floats(4, 3))
        self.stored = tf.Variable(np.zeros(8192, np.float32))
        words = tf.lookup.KeyValueTensorInitializer(["a", "é"], tf.constant([1, 2], tf.int64))
        self.table = tf.lookup.StaticHashTable(words, -1)

    @tf.function(input_signature=[tf.TensorSpec([None, 4], tf.float32, "x")])
    def serving_default(self, x):
        scores = tf.nn.softmax(x @ self.weights)
        return {"scores": scores, "best": tf.argmax(scores, axis=1)}

    @tf.function(input_signature=[tf.TensorSpec(None, tf.string, "text")])
    def words(self, text):
        return {"doubled": text + text, "ids": self.table.lookup(text)}

    @tf.function(input_signature=[tf.TensorSpec([8192], tf.float32, "value")])
    def store(self, value):
        self.stored.assign(value)
        return {"done": tf.constant(True)}

    @tf.function(input_signature=[])
    def load(self):
        return {"value": self.stored.read_value(), "fixed": tf.constant([1, 2, 3])}

    @tf.function(input_signature=[tf.TensorSpec([], tf.int32, "index")])
    def pick(self, index):
        return {"row": tf.gather(self.weights, index)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.bfloat16, "x")])
    def narrow(self, x):
        return {"twice": x + x}

    @tf.function(input_signature=[tf.TensorSpec([], tf.float32, name) for name in ("x", "factor")])
    def scale(self, x, factor=tf.constant(3.0)):  # noqa: B008
        return {"y": x * factor}


def calls(folder, cases):
    model = tf.saved_model.load(folder)
    return [
        (name, inputs, {k: np.asarray(v) for k, v in model.signatures[name](**inputs).items()})
        for name, inputs in cases
    ]


def zoo():
    model = Zoo()
    names = ["serving_default", "words", "store", "load", "pick", "narrow", "scale"]
    signatures = {name: getattr(model, name) for name in names}
    tf.saved_model.save(model, "zoo", signatures)
    return calls(
        "zoo",
        [
            ("serving_default", {"x": floats(5, 4)}),
            ("serving_default", {"x": floats(5, 4)[::-1]}),
            ("serving_default", {"x": floats(5000, 4)}),
            ("serving_default", {"x": floats(0, 4)}),
            ("serving_default", {"x": floats(4, 6).T[::2]}),
            ("words", {"text": np.array([[b"a", "é".encode()], [b"", b"nul\0" * 9]], object)}),
            ("pick", {"index": np.int32(2)}),
            ("narrow", {"x": np.array([1.5, -2], tf.bfloat16.as_numpy_dtype)}),
            ("scale", {"x": np.float32(2), "factor": np.float32(5)}),
        ],
    )


def keras_export():
    image = keras.Input((8, 8, 3), name="image")
    hidden = keras.layers.BatchNormalization()(keras.layers.Conv2D(4, 3, activation="relu")(image))
    scores = keras.layers.Dense(5, activation="softmax")(keras.layers.Flatten()(hidden))
    model = keras.Model(image, scores)
    model.export("keras", verbose=False)
    model.save("model.keras")
    images = floats(2, 8, 8, 3)
    return images, np.asarray(model(images))


def version_1_export():
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        counts = v1.sparse_placeholder(tf.float32, name="counts")
        gain = v1.Variable(2.0, use_resource=False)
        session.run(gain.initializer)
        outputs = {
            "dense": tf.sparse.to_dense(counts) * gain,
            "gain": gain,
            "rows": tf.RaggedTensor.from_row_splits(counts.values * gain, [0, 0, 2]),
        }
        describe = v1.saved_model.build_tensor_info
        signature = v1.saved_model.build_signature_def(
            {"counts": describe(counts)}, {name: describe(v) for name, v in outputs.items()}
        )
        builder = v1.saved_model.Builder("version_1")
        builder.add_meta_graph_and_variables(session, ["serve", "cpu"], {"spread": signature})
        builder.save()


def composite_inputs():
    specs = [tf.SparseTensorSpec([None, 2]), tf.RaggedTensorSpec([None, None])]
    dense = tf.function(lambda x, r: {"y": tf.sparse.to_dense(x), "z": r.to_tensor()}, specs)
    tf.saved_model.save(tf.Module(), "composite", dense)


def gradients():
    x, weights, seed = floats(2, 3), floats(3, 4), floats(2, 4)
    sources = [tf.constant(x), tf.constant(weights)]
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(sources)
        y = tf.tanh(sources[0] @ sources[1])
    plain, seeded = tape.gradient(y, sources), tape.gradient(y, sources, tf.constant(seed))
    return x, weights, seed, [g.numpy() for g in plain], [g.numpy() for g in seeded]


def eager():
    a, b = floats(3, 3), floats(3, 3)
    try:
        tf.matmul(a, b[:2])
    except tf.errors.OpError as error:
        failure = error.error_code
    return a, b, tf.nn.softmax(tf.matmul(a, b)).numpy(), failure


def element_types():
    """For each type: its number, an array, and that array cast to float32 if TensorFlow can."""
    results = []
    for number in preset.TF_DataType:
        dtype = tf.as_dtype(int(number))
        if dtype in (tf.string, tf.resource, tf.variant):
            continue
        signed = not dtype.name.startswith(("u", "qu"))
        array = np.array([0, 1, -2 if signed else 3]).astype(dtype.as_numpy_dtype)
        try:
            cast = tf.raw_ops.Cast(x=tf.constant(array, dtype), DstT=tf.float32).numpy()
        except (tf.errors.OpError, TypeError):
            cast = None
        results.append((int(number), array, cast))
    return results


def loops():
    """What a loop gives, and whether TensorFlow's Python refuses each faulty one."""

    def outcome(condition, body):
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            # The C API builds the first kind of loop, out of Enter, Switch and Merge.
            tf.compat.v1.disable_control_flow_v2()
            try:
                return np.ravel(session.run(tf.while_loop(condition, body, [tf.constant(1)])))[0]
            except (TypeError, ValueError):
                return None
            finally:
                tf.compat.v1.enable_control_flow_v2()

    return {
        "sound": outcome(lambda i: i < 100, lambda i: [i * 2]),
        "text condition": outcome(lambda i: tf.constant("yes"), lambda i: [i * 2]),
        "no condition": outcome(lambda i: None, lambda i: [i * 2]),
        "no body": outcome(lambda i: i < 100, lambda i: []),
    }


composite_inputs()
expected = {
    make.__name__: make()
    for make in (zoo, keras_export, version_1_export, gradients, eager, element_types, loops)
}
_, inputs, _ = expected["zoo"][0]
expected["side by side"] = preset.SavedModel("zoo").signatures["serving_default"](**inputs)
expected["made before"] = np.asarray(made_before).tolist()
Path("expected.pickle").write_bytes(pickle.dumps(expected))
