"""Eigen's 16-bit floats and `NumTraits`, from the headers in the TensorFlow wheel."""

from ferrule import Preset
from ferrule.presets import package_dir
from ferrule.rules import Extend, Instantiate

include = package_dir("tensorflow", extra="tensorflow") / "include"

scalars = {
    "bfloat16": "tensorflow::bfloat16",
    "half": "Eigen::half",
    "float": "float",
    "double": "double",
    "int": "int",
}

preset = Preset(
    name="ferrule.presets.eigen",
    headers=[include / "tensorflow/core/platform/bfloat16.h"],
    language="c++",
    include_dirs=[include],
    only=["tensorflow::bfloat16", "Eigen::half"],
    rules=[
        *(
            Instantiate(f"Eigen::NumTraits<{scalar}>", name=f"{name}NumTraits")
            for name, scalar in scalars.items()
        ),
        Extend("Eigen::bfloat16", "ferrule.presets.eigen.arrays:Bfloat16Arrays"),
        Extend("Eigen::half", "ferrule.presets.eigen.arrays:HalfArrays"),
    ],
)
