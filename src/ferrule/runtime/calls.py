"""A call from Python, as the text that parse/templates/requested_calls.py reads."""

from .._runtime import _find_type, _native_type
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
    const = "const " * receiver[2]
    if name.startswith("__") and name.endswith("__"):
        owner, _, mark = template.rpartition("::operator")
        # Through `super()` or `Base.__add__(x)`, the object's own operator must not answer.
        if getattr(_bound_attribute(self, name), "_ferrule_name", None) == template:
            owner = speller.of_value(self)
        if name == "__str__":
            return f"operator{mark}(std::ostream &, const {owner} &)"
        if name in REFLECTED:
            return f"operator{mark}({', '.join(types)}, {const}{owner} &)"
        template = f"{owner}::operator{mark}"
    assignment = f" = {types.pop()}" if name == "__setitem__" else ""
    return f"{template}({', '.join(types)}) {const}&{assignment}"


def _bound_attribute(self: object, name: str) -> object:
    """Of its C++ class, whatever a Python subclass overrides."""
    key, module, _ = _native_type(self) or ("", None, False)
    cls = module and _find_type(module, key)
    return getattr(getattr(cls, "_ferrule_native", cls), name, None)
