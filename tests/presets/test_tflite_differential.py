"""Random models and random sequences of calls, on `Model` and on the stock interpreter."""

import numpy as np
import pytest

import support

support.require_module("ai_edge_litert", "tflite")

from ai_edge_litert.interpreter import Interpreter  # noqa: E402

from ferrule import NativeError  # noqa: E402
from ferrule.presets import tflite  # noqa: E402
from presets.tflite_graphs import random_input, random_model  # noqa: E402
from presets.tflite_support import assert_same  # noqa: E402


def through_views(signature, inputs):
    signature.resize(**{name: value.shape for name, value in inputs.items()})
    for name, value in inputs.items():
        signature.input_view(name)[...] = value
    return signature.run()


def compare(seed):
    """How many calls gave results."""
    random = np.random.default_rng(seed)
    content = random_model(random)
    model, stock = tflite.Model(content), Interpreter(model_content=content)
    rows, agreed = 1, 0
    for _ in range(30):
        if random.random() < 0.05:
            model.reset_variables()
            if stock.num_subgraphs() > 1:  # more than it can reset
                stock = Interpreter(model_content=content)
            elif agreed:
                stock.reset_all_variables()
        if random.random() < 0.3:
            rows = int(random.choice([0, 1, 2, 3, 7, 300]))
        ours = model.signatures[random.choice(list(model.signatures))]
        inputs = {name: random_input(random, spec, rows) for name, spec in ours.inputs.items()}
        use_views = random.random() < 0.3 and not any(v.dtype == object for v in inputs.values())
        try:
            found = through_views(ours, inputs) if use_views else ours(**inputs)
        except (NativeError, ValueError) as error:
            found = error
        try:
            expected = stock.get_signature_runner(ours.name)(**inputs)
        except RuntimeError:
            assert isinstance(found, Exception)
        except ValueError:  # it cannot return a tensor that has become empty
            assert not all(value.size for value in found.values())
        else:
            assert not isinstance(found, Exception), found
            assert_same(found, expected)
            agreed += 1
    return agreed


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_every_call_equals_the_stock_interpreters(first_seed, monkeypatch, quick_runs):
    monkeypatch.setattr(tflite.runner, "_CALLS_BEFORE_QUICK", 0)
    agreed = 0
    for seed in range(first_seed, first_seed + 100):
        print("seed", seed)
        agreed += compare(seed)
    assert agreed > 2500 and 100 < len(quick_runs) < 1000
