"""A call from Python, as the text that parse/templates/requested_calls.py reads."""

from .._runtime import _native_type
from .spelling import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MARKS = ("add", "sub", "mul", "truediv", "mod", "and", "or", "xor", "lshift", "rshift")
ARITHMETIC, REFLECTED, IN_PLACE = (
    {f"__{side}{each}__" for each in _MARKS} for side in ("", "r", "i")
)
COMPARISONS = {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"}


def spell_call(
    template: str, name: str, self: object, values: tuple[object, ...], keywords: tuple[str, ...]
) -> "Iterator[tuple[str, Speller]]":
    """Each call in C++ that it may mean, best first."""
    for receiver, rest in receivers(template, name, self, values, keywords):
        speller = Speller()
        text = _text(speller, template, name, receiver, rest, keywords)
        yield text, speller
        if name in COMPARISONS and len(rest) == 1 and isinstance(rest[0], str | bytes):
            # C++'s own `x == "a"`, for a body that does not compile for a `std::string`.
            yield "const char *".join(text.rsplit(speller.of_value(rest[0]), 1)), speller


def receivers(
    template: str, name: str, self: object, values: tuple[object, ...], keywords: tuple[str, ...]
) -> "Iterator[tuple[object, tuple[object, ...]]]":
    """`Class.f(x)` means a static `f` if one takes `x`, and only otherwise `x.f()`."""
    is_unbound = self is None and name != "__init__" and len(values) > len(keywords)
    classes = filter(None, map(_native_type, type(values[0]).__mro__)) if is_unbound else ()
    has_object = any(template.startswith(f"{key}::") for key, _, _ in classes)
    if not (has_object and name.startswith("__")):
        yield self, values
    if has_object:
        yield values[0], values[1:]


def _text(
    speller: Speller,
    template: str,
    name: str,
    self: object,
    values: tuple[object, ...],
    keywords: tuple[str, ...],
) -> str:
    is_call = not name.startswith("__") or name in ("__init__", "__call__")
    types = [*map(speller.of_any_argument if is_call else speller.of_argument, values)]
    for index, keyword in enumerate(keywords, len(types) - len(keywords)):
        types[index] = f"{keyword}={types[index]}"
    receiver = _native_type(self)
    if not receiver:
        return f"{template}({', '.join(types)})"
    operator = "operator" + template.rpartition("::operator")[2]
    if name == "__str__":
        return f"{operator}(std::ostream &, const {speller.of_value(self)} &)"
    if name in REFLECTED:
        return f"{operator}({', '.join(types)}, {speller.of_argument(self)})"
    if name.startswith("__") and name.endswith("__"):
        template = f"{speller.of_value(self)}::{operator}"
    assignment = f" = {types.pop()}" if name == "__setitem__" else ""
    return f"{template}({', '.join(types)}) {'const ' * receiver[2]}&{assignment}"
