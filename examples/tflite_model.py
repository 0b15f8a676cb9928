"""Describe a .tflite model and run each signature on zeros: python tflite_model.py MODEL"""

import argparse

import numpy as np

from ferrule.presets.tflite import Model

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--threads", type=int, default=1)
arguments = parser.parse_args()

with Model(arguments.model, num_threads=arguments.threads) as model:
    for signature in model.signatures.values():
        print(signature)
        inputs = {}
        for name, spec in signature.inputs.items():
            shape = [1 if size is None else size for size in spec.shape]
            inputs[name] = np.full(shape, b"" if spec.dtype == object else 0, spec.dtype)
        for name, value in signature(**inputs).items():
            print(f"  {name}: {value.dtype}{value.shape} starting {value.ravel()[:5]}")
            if quantization := signature.outputs[name].quantization:
                print(f"    {quantization}")
