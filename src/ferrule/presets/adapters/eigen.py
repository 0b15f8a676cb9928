"""Eigen's `Matrix` and `Array`, and a `Ref` or a `Map` of either. Vectors have one dimension.

Template arguments end in `_`, since a plain `S` or `T` may be a type in the user's own headers.
"""

from collections.abc import Iterator

from ferrule.rules import Array, Rule


def _known(constant: str, otherwise: str) -> str:
    """Where the type fixes a number, Ferrule checks an argument against it beforehand."""
    fixed = f"Self::{constant}AtCompileTime"
    return f"{fixed} == Eigen::Dynamic ? {otherwise} : (long){fixed}"


def _by_order(row_major: str, column_major: str) -> str:
    return f"Self::IsRowMajor ? ({row_major}) : ({column_major})"


def _at_most(constant: str, extent: str) -> str:
    """Too large an array is then refused, because what was made has another shape."""
    most = f"(long)Self::Max{constant}AtCompileTime"
    return f"{most} == Eigen::Dynamic ? {extent} : std::min({extent}, {most})"


def _stride(outer: str, inner: str) -> str:
    """An `S_` as near to the array's strides as it can be. Eigen reads 0 as "the default"."""
    return f"""[&](auto *type) {{
        using Stride = std::remove_pointer_t<decltype(type)>;
        constexpr long fixed_outer = Stride::OuterStrideAtCompileTime;
        constexpr long fixed_inner = Stride::InnerStrideAtCompileTime;
        const long outer = fixed_outer == Eigen::Dynamic ? std::max({outer}, 1L) : fixed_outer;
        const long inner = fixed_inner == Eigen::Dynamic ? std::max({inner}, 1L) : fixed_inner;
        if constexpr (std::is_constructible_v<Stride, long, long>) return Stride(outer, inner);
        else return Stride(fixed_inner == 0 ? outer : inner);
    }}((S_ *)nullptr)"""


def _rules(plain: str, is_vector: bool) -> Iterator[Rule]:
    inner = _known("InnerStride", "self.innerStride()")
    outer = _known("OuterStride", "self.outerStride()")
    if is_vector:
        shape, strides = [_known("Size", "self.size()")], [inner]
        sizes, stride = _at_most("Size", "shape[0]"), _stride("shape[0]", "strides[0]")
    else:
        shape = [_known("Rows", "self.rows()"), _known("Cols", "self.cols()")]
        strides = [_by_order(outer, inner), _by_order(inner, outer)]
        sizes = f"{_at_most('Rows', 'shape[0]')}, {_at_most('Cols', 'shape[1]')}"
        stride = _stride(
            _by_order("strides[0]", "strides[1]"), _by_order("strides[1]", "strides[0]")
        )
    copy = f"Self(Eigen::Map<const Self>(data, {sizes}))"
    yield Array(plain, "self.data()", shape, strides, make=copy)
    for viewed in (plain, f"const {plain}"):
        view = f"Self(Eigen::Map<{viewed}, A_, S_>(data, {sizes}, {stride}))"
        for template in ("Eigen::Ref", "Eigen::Map"):
            yield Array(f"{template}<{viewed}, A_, S_>", "self.data()", shape, strides, make=view)


EIGEN: tuple[Rule, ...] = tuple(
    rule
    for template in ("Eigen::Matrix", "Eigen::Array")
    for extents in ("R_, 1", "1, C_", "R_, C_")
    for rule in _rules(f"{template}<T_, {extents}, O_, P_, Q_>", is_vector=extents != "R_, C_")
)
