"""The examples print what they promise."""

import subprocess
import sys

from presets.tensorflow_support import reference
from support import ROOT, require_module


def output_of(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.check_output(command, text=True, timeout=600)


def test_demo_shows_all_five_classes():
    require_module("ai_edge_litert", "tflite")
    lines = dict(line.split(None, 1) for line in output_of("demo.py").splitlines()[2:])
    assert lines["TF_WhileParams"].endswith(" 5050")
    assert "[4, 49]" in lines["TF_Function"]
    assert "[8, 224, 224, 3]" in lines["TfLiteIntArray"]
    assert "(1.5-2j)" in lines["TfLiteComplex64"]
    assert "-3.39e+38 to 3.39e+38" in lines["bfloat16NumTraits"]


def test_eager():
    assert output_of("tensorflow_eager.py") == "[[ 7. 10.]\n [15. 22.]]\n[b'EAGER' b'STRINGS']\n"


def test_saved_model():
    output = output_of("tensorflow_saved_model.py", reference()[0] / "zoo")
    assert "<Signature words(text: string[...])" in output and "b'11'" in output
