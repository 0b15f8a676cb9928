"""TensorFlow's element types and NumPy's, both ways."""

from typing import Any, TypeAlias

import numpy as np

from . import _native as c

DType: TypeAlias = np.dtype[Any]

STRING = np.dtype(object)

_TO_NUMPY: dict[int, DType] = {
    c.TF_BOOL: np.dtype(np.bool_),
    c.TF_HALF: np.dtype(np.float16),
    c.TF_FLOAT: np.dtype(np.float32),
    c.TF_DOUBLE: np.dtype(np.float64),
    c.TF_COMPLEX64: np.dtype(np.complex64),
    c.TF_COMPLEX128: np.dtype(np.complex128),
    c.TF_STRING: STRING,
}
for _name in ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"):
    _TO_NUMPY[getattr(c, f"TF_{_name.upper()}")] = np.dtype(_name)
# Quantised integers are one-field records, as in TensorFlow's own Python.
for _name in ("int8", "int16", "int32", "uint8", "uint16"):
    _TO_NUMPY[getattr(c, f"TF_Q{_name.upper()}")] = np.dtype([(f"q{_name}", _name)])

_FROM_NUMPY = {dtype: code for code, dtype in _TO_NUMPY.items()}


def _learn_ml_dtypes() -> None:
    """Add bfloat16 and the narrower types, which both libraries call by the same names."""
    import ml_dtypes  # Only now, because most programs never meet one of these.

    for name, code in c.TF_DataType.__members__.items():
        if scalar := getattr(ml_dtypes, name.removeprefix("TF_").lower(), None):
            _TO_NUMPY[code] = np.dtype(scalar)
            _FROM_NUMPY[np.dtype(scalar)] = code


def numpy_dtype(code: int) -> DType | None:
    """The dtype that holds a `TF_DataType`. Resources and variants have none."""
    if code not in _TO_NUMPY:
        _learn_ml_dtypes()
    return _TO_NUMPY.get(code)


def data_type(dtype: DType) -> int | None:
    """The `TF_DataType` for a dtype of either byte order, if TensorFlow has one."""
    if (code := _FROM_NUMPY.get(dtype)) is not None:
        return code
    if dtype.kind in "SUT":
        return _FROM_NUMPY[STRING]
    _learn_ml_dtypes()
    return _FROM_NUMPY.get(dtype if dtype.isnative else dtype.newbyteorder("="))
