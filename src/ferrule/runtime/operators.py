"""What an operator does when neither an overload nor a template takes its operands."""

from _thread import get_ident
from types import ModuleType

from .._runtime import _find_type, _native_type
from ..errors import BuildError, Error, MismatchError
from .calls import ARITHMETIC, COMPARISONS, IN_PLACE, receivers
from .demand import deduce, mismatch
from .protocols import UnboundEqualityError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_open_questions: set[tuple[object, ...]] = set()


def is_plain(operand: object) -> bool:
    """Such an operand has no answer of its own for a bound object."""
    return type(operand) in (bool, int, float, complex, str)


def operate_otherwise(
    module: ModuleType,
    template: str,
    name: str,
    has_overloads: bool,
    self: "Any",
    values: tuple[object, ...],
    keywords: tuple[str, ...],
) -> object:
    """What it would do if there were no template."""
    owner = _find_type(module, template.rpartition("::operator")[0])
    owner = getattr(owner, "_ferrule_native", owner)
    self, values = next(receivers(template, name, self, values, keywords))
    if self is None:
        raise TypeError(f"{name} needs an object of {owner.__name__} to be called on")
    # `==` and `!=` ask each other, and the other operand, so a search can come round to its start.
    question = (get_ident(), owner, name, *map(id, (self, *values)))
    if question in _open_questions:
        return NotImplemented
    reason = deduce(module, template, name, has_overloads, self, values, keywords)
    _open_questions.add(question)
    try:
        result = _derived(None if has_overloads else owner, name, self, values, keywords)
    except TypeError as error:
        if isinstance(error, UnboundEqualityError) and isinstance(reason, MismatchError):
            return NotImplemented  # The compiler has found none either.
        raise (mismatch(reason, error) if isinstance(reason, Error) else error) from None
    finally:
        _open_questions.discard(question)
    is_answer = result is True or (result is False and _inherits_equality(owner))
    if not is_answer and _is_unanswered(module, reason, vars(owner).get(name), values):
        raise MismatchError(str(reason))
    if result is NotImplemented and not _has_other_ways(name, values):
        raise MismatchError(str(reason or f"{template} does not take these operands"))
    return result


def _derived(
    heir: "Any", name: str, self: "Any", values: tuple[object, ...], keywords: tuple[str, ...]
) -> object:
    """The opposite of `==` for `!=`, and otherwise the answer of the bases of `heir`, if any."""
    if name == "__ne__" and isinstance(is_equal := self.__eq__(*values), bool):
        return not is_equal
    if heir is None or not (inherited := getattr(super(heir, self), name, None)):
        return NotImplemented
    count = len(values) - len(keywords)
    return inherited(*values[:count], **dict(zip(keywords, values[count:], strict=True)))


def _inherits_equality(heir: type) -> bool:
    """Whether a base has an `==` that answers or raises, and so never compares addresses."""
    bases = (each for each in heir.__mro__[1:] if (found := _native_type(each)) and found[1])
    methods = (vars(each).get("__eq__") for each in bases)
    return any(each and getattr(each, "_ferrule_compared", True) for each in methods)


def _is_unanswered(
    module: ModuleType, reason: object, method: object, values: tuple[object, ...]
) -> bool:
    """Whether C++ has an `==` for this operand, which no compiler was there to build.

    Python would go on to call them unequal.
    """
    if not isinstance(reason, BuildError if "__ferrule_extender__" in vars(module) else Error):
        return False
    compared = getattr(method, "_ferrule_compared", "").split("\n")
    return any(each[0] in compared for each in filter(None, map(_native_type, values)))


def _has_other_ways(name: str, values: tuple[object, ...]) -> bool:
    """Whether Python has more to try, after which its own `TypeError` has to do."""
    if name in ARITHMETIC:
        return any(not is_plain(each) and hasattr(each, f"__r{name[2:]}") for each in values)
    if name in COMPARISONS:
        return name in ("__eq__", "__ne__") or not all(map(is_plain, values))
    return name in IN_PLACE
