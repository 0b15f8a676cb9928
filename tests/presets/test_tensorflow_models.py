"""SavedModel, against TensorFlow's own Python."""

import gc
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import ferrule
from presets.tensorflow_support import aligned, reference, tf
from support import run_python


@pytest.fixture(scope="module")
def folder():
    return reference()[0]


@pytest.fixture(scope="module")
def expected():
    return reference()[1]


@pytest.fixture(scope="module")
def zoo(folder):
    with tf.SavedModel(folder / "zoo") as model:
        yield model.signatures


def assert_same(actual, wanted):
    assert actual.keys() == wanted.keys()
    for name, array in actual.items():
        assert type(array) is np.ndarray and array.flags.writeable
        if array.dtype == np.float32:
            np.testing.assert_allclose(array, wanted[name], rtol=1e-5, strict=True)
        else:
            np.testing.assert_array_equal(array, wanted[name], strict=True)


def test_results_equal_tensorflows(zoo, expected):
    assert len(expected["zoo"]) == 9
    for name, inputs, outputs in expected["zoo"]:
        assert_same(zoo[name](**inputs), outputs)


def test_an_input_with_a_default_may_be_left_out(zoo):
    assert zoo["scale"](x=2.0)["y"] == 6


def test_keras_export(folder, expected):
    images, scores = expected["keras_export"]
    serve = tf.SavedModel(folder / "keras").signatures["serving_default"]
    gc.collect()
    assert serve.inputs["image"].shape == (None, 8, 8, 3)
    (result,) = serve(image=images).values()
    np.testing.assert_allclose(result, scores, rtol=1e-4)


def test_signatures_list_their_inputs_and_outputs(zoo):
    assert list(zoo) == ["load", "narrow", "pick", "scale", "serving_default", "store", "words"]
    serve = zoo["serving_default"]
    assert dict(serve.inputs) == {"x": tf.TensorSpec("x", np.dtype(np.float32), (None, 4))}
    assert repr(serve) == (
        "<Signature serving_default(x: float32[?, 4]) -> (best: int64[?], scores: float32[?, 3])>"
    )
    assert str(zoo["words"].inputs["text"]) == "text: string[...]"
    assert zoo["pick"].inputs["index"].shape == ()


def test_sparse_and_ragged_tensors_are_given_by_their_parts(folder):
    spread = tf.SavedModel(folder / "version_1", ["serve", "cpu"]).signatures["spread"]
    parts = {"indices": [[0, 1], [1, 0]], "values": [3, 4], "dense_shape": [2, 2]}
    result = spread(**{f"counts/{name}": value for name, value in parts.items()})
    assert {name: array.tolist() for name, array in result.items()} == {
        "dense": [[0, 6], [8, 0]],
        "gain": 2,
        "rows/0": [6, 8],
        "rows/1": [0, 0, 2],
    }


def test_tensorflow_2_numbers_the_parts_of_sparse_and_ragged_inputs(folder):
    serve = tf.SavedModel(folder / "composite").signatures["serving_default"]
    result = serve(x=[[0, 1]], x_1=[3], x_2=[1, 2], r=[4, 5, 6], r_1=[0, 2, 3])
    assert result["y"].tolist() == [[0, 3]] and result["z"].tolist() == [[4, 5], [6, 0]]


def test_many_strings_go_in_and_come_out(zoo):
    words = [b"\0" * (n % 40) + b"%d" % n for n in range(20_000)]
    for text in (words, np.array(words, object), np.array(words), [w.decode() for w in words]):
        assert zoo["words"](text=text)["doubled"].tolist() == [word * 2 for word in words]
    with pytest.raises(TypeError, match=r"'text'.* not numpy.float64"):
        zoo["words"](text=[*words, np.float64(1)])


def test_each_model_has_the_threads_that_it_asks_for(folder, zoo, expected):
    name, inputs, outputs = expected["zoo"][2]
    zoo[name](**inputs)
    gc.collect()
    for count in (5, 1, 9):
        before = {thread.id for thread in psutil.Process().threads()}
        with tf.SavedModel(folder / "zoo", num_threads=count) as model:
            assert_same(model.signatures[name](**inputs), outputs)
            added = {thread.id for thread in psutil.Process().threads()} - before
            assert 2 * count <= len(added) < 2 * count + 4  # within an operation, and between them
    with pytest.raises(ValueError, match="num_threads must be from 1 to 1024, not 0"):
        tf.SavedModel(folder / "zoo", num_threads=0)


def test_a_forked_child_is_refused_only_after_a_load_and_can_exit(folder):
    code = """
        import os, signal, sys
        import pytest
        from ferrule.presets.tensorflow import SavedModel

        def in_child(step):
            if not (child := os.fork()):
                signal.alarm(120)
                step()
                sys.exit()
            assert os.waitpid(child, 0)[1] == 0

        def use(model):
            assert model.signatures["scale"](x=2.0)["y"] == 6

        def refused():
            for step in (lambda: use(models[0]), lambda: SavedModel("zoo")):
                with pytest.raises(RuntimeError, match="forked after.*spawn"):
                    step()
            models[1].close()

        in_child(lambda: use(SavedModel("zoo")))
        models = [SavedModel("zoo", num_threads=count) for count in (None, 2, 2)]
        in_child(refused)
        use(models[1])
    """
    run_python(code, cwd=folder)


def test_python_values_and_tensors_are_inputs_too(zoo):
    serve, x = zoo["serving_default"], np.array([[1, 2, 3, 4]], np.float32)
    for same in ([[1, 2, 3, 4.0]], [[1, 2, 3, 4]], tf.tensor(x), x.astype(">f4"), memoryview(x)):
        assert_same(serve(x=same), serve(x=x))
    assert zoo["words"](text="é")["ids"] == 2
    assert zoo["words"](text=np.array(["a", "b"]))["doubled"].tolist() == [b"aa", b"bb"]
    assert zoo["words"](text=[])["ids"].shape == (0,)
    assert zoo["narrow"](x=[1.5])["twice"].tolist() == [3]


def test_the_model_shares_no_memory_with_its_caller(zoo):
    value = aligned(np.ones(8192, np.float32))
    zoo["store"](value=value)
    value[:] = 2
    for array in zoo["load"]().values():
        array[:] = 9
    again = zoo["load"]()
    assert again["value"].tolist() == [1] * 8192 and again["fixed"].tolist() == [1, 2, 3]


def test_bad_inputs_are_named_and_leave_the_model_usable(zoo):
    serve, x = zoo["serving_default"], np.ones((1, 4), np.float32)
    before = serve(x=x)
    for error, message, name, inputs in [
        (TypeError, r"no input 'y'; it takes x: float32\[\?, 4\]", "serving_default", {"y": x}),
        (TypeError, "no input 'self'", "serving_default", {"x": x, "self": x}),
        (TypeError, "missing input 'x'", "scale", {"factor": 1.0}),
        (TypeError, "'x'.* float32, not float64", "serving_default", {"x": np.ones((1, 4))}),
        (TypeError, "'x'.* float32, not int64", "serving_default", {"x": tf.tensor([[1] * 4])}),
        (TypeError, "'index'.* int32, not float64", "pick", {"index": 1.5}),
        (TypeError, "'index'.* int32, not string", "pick", {"index": "1"}),
        (TypeError, "'text'.* string, not int64", "words", {"text": [1]}),
        (TypeError, "'text'.* not NoneType", "words", {"text": None}),
        (OverflowError, "'index'", "pick", {"index": 2**40}),
        (ValueError, r"'x'.* \(None, 4\), not \(1, 3\)", "serving_default", {"x": x[:, :3]}),
        (ValueError, r"'x'.* \(None, 4\), not \(4,\)", "serving_default", {"x": tf.tensor(x[0])}),
        (ValueError, "'x'", "serving_default", {"x": [[1.0], [1.0, 2.0]]}),
        (ferrule.NativeError, r"99 is not in \[0, 4\)", "pick", {"index": 99}),
    ]:
        with pytest.raises(error, match=message):
            zoo[name](**inputs)
    with pytest.raises(KeyError, match="no signature 'serve'; the model has load, narrow"):
        zoo["serve"]
    assert_same(serve(x=x), before)


def test_what_is_not_a_saved_model_is_named(folder, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"No such SavedModel.*absent"):
        tf.SavedModel(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match=r"no saved_model\.pb"):
        tf.SavedModel(tmp_path)
    with pytest.raises(NotADirectoryError, match=r"model\.export.*model\.keras"):
        tf.SavedModel(folder / "model.keras")
    with pytest.raises(ferrule.NativeError, match=r"zoo.*tags.*train"):
        tf.SavedModel(folder / "zoo", "train")
    with pytest.raises(ferrule.NativeError, match="ConfigProto"):
        tf.SavedModel(folder / "zoo", config=b"\xff")


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize(
    "name",
    ["saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"],
)
def test_a_truncated_file_is_refused(folder, tmp_path, name, kept):
    path = shutil.copytree(folder / "zoo", tmp_path / "damaged") / name
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * kept) // 8])
    with pytest.raises(ferrule.NativeError, match=r"cannot load .*damaged"):
        tf.SavedModel(tmp_path / "damaged")


def test_missing_variables_are_refused_at_once(folder, tmp_path):
    shutil.copy(folder / "zoo" / "saved_model.pb", tmp_path)
    with pytest.raises(FileNotFoundError, match="variables are missing"):
        tf.SavedModel(tmp_path)


def test_a_path_may_have_spaces_and_accents(folder, expected, tmp_path):
    name, inputs, outputs = expected["zoo"][0]
    path = shutil.copytree(folder / "zoo", tmp_path / "mon modèle")
    assert_same(tf.SavedModel(str(path)).signatures[name](**inputs), outputs)


def test_results_outlive_a_closed_model(folder, expected):
    name, inputs, outputs = expected["zoo"][0]
    with tf.SavedModel(folder / "zoo") as model:
        result = model.signatures[name](**inputs)
    model.close()
    with pytest.raises(ReferenceError):
        model.signatures[name](**inputs)
    del model
    gc.collect()
    assert_same(result, outputs)


def test_threads_each_get_their_own_results(zoo):
    serve = zoo["serving_default"]
    batches = [np.full((n % 7 + 1, 4), n / 100, np.float32) for n in range(400)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: serve(x=x), batches))
    for x, result in zip(batches, results, strict=True):
        assert_same(result, serve(x=x))


def test_tensorflow_can_be_imported_afterwards(expected):
    assert_same(expected["side by side"], expected["zoo"][0][2])
    assert expected["made before"] == [b"made before"]


def test_tensorflow_can_be_imported_first(folder):
    run_python(
        """
        import tensorflow, numpy as np
        theirs = tensorflow.saved_model.load("zoo").signatures["serving_default"]
        from ferrule.presets.tensorflow import SavedModel
        ours = SavedModel("zoo").signatures["serving_default"]
        x = np.arange(8, dtype=np.float32).reshape(2, 4)
        np.testing.assert_allclose(ours(x=x)["scores"], theirs(x=x)["scores"], rtol=1e-5)
        """,
        cwd=folder,
    )


def test_tensorflows_python_is_never_imported(folder):
    code = """
        import sys
        from ferrule.presets.tensorflow import SavedModel
        print(SavedModel("zoo").signatures["words"](text="a")["ids"], "tensorflow" in sys.modules)
    """
    assert run_python(code, cwd=folder).stdout == "1 False\n"
