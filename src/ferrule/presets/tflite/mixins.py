"""Methods that the bound structs gain."""


class Complex:
    """For `TfLiteComplex64` and `TfLiteComplex128`."""

    re: float
    im: float

    def __complex__(self) -> complex:
        return complex(self.re, self.im)
