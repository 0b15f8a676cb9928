"""TensorFlow's C API and eager C API, from the headers and libraries inside its wheel."""

from pathlib import Path

from ferrule import Preset
from ferrule.presets import package_dir

from .guards import GUARDS
from .rules import RULES

_root = package_dir("tensorflow", extra="tensorflow")
_include = _root / "include"
FRAMEWORK = _root / "libtensorflow_framework.so.2"

preset = Preset(
    name="ferrule.presets.tensorflow",
    headers=[_include / "tensorflow/c/c_api.h", _include / "tensorflow/c/eager/c_api.h"],
    include_dirs=[_include],
    libraries=[_root / "libtensorflow_cc.so.2", FRAMEWORK],
    code=Path(__file__).with_name("additions.h").read_text(encoding="utf-8"),
    rules=[*RULES, *GUARDS],
)
