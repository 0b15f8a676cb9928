"""What the runtime asks for when a program uses something that its module was built without.

An instance of a template is asked for by the text of the `Instantiate` rule that would bind it. So
a module from `load` can make it, and a wheel can find it or say which rule it lacks.
"""

import os
from contextlib import suppress
from functools import cache
from types import ModuleType

from .._runtime import Template, _find_type, _parents_of
from ..errors import BuildError, Error, MismatchError, MissingSymbolError
from .calls import spell_call
from .spelling import Speller, Unspellable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

USED_VARIABLE = "FERRULE_USED_INSTANCES"
"""Names a folder, in which each process lists the instances that it has used."""

_answers: "dict[tuple[ModuleType, str], Any]" = {}


def supply(module: ModuleType, position: int, name: str) -> Error | None:
    """Gives a deferred signature its wrapper, or else gives the error that its calls raise."""
    refusal: Error | None = module.__ferrule_extender__.supply(module, position)
    if refusal and name.endswith("__") and not isinstance(refusal, MissingSymbolError):
        return MismatchError(str(refusal))  # as for an operation that a class does not have
    return refusal


def instance(module: ModuleType, text: str) -> "Any":
    """The class or the function that `Instantiate(text)` binds, or an `Error` that says why not."""
    module = _host_of(module)
    if (module, text) not in _answers:
        found = _ready(module, text)
        if extender := vars(module).get("__ferrule_extender__"):
            if found is None:
                found = extender.instantiate(text)
            extender.wait_for_imports()
        elif found is None:
            found = Error(
                f"{module.__name__} was built without {text}, and compiles nothing: "
                f'add Instantiate("{text}") to its rules'
            )
        if not isinstance(found, Error):
            _note_use(module, text, found)
        _answers[module, text] = found
    return _answers[module, text]


def required_instance(module: ModuleType, text: str) -> "Any":
    if isinstance(found := instance(module, text), Error):
        raise type(found)(*found.args)
    return found


def instances_of(module: ModuleType) -> "list[tuple[str, object]]":
    """Those that this process has used, each with its text."""
    own = [(text, found) for (home, text), found in list(_answers.items()) if home is module]
    return [(text, found) for text, found in own if not isinstance(found, Error)]


def _host_of(module: ModuleType) -> ModuleType:
    extender = vars(module).get("__ferrule_extender__")
    return extender.module if extender else module


def _lineage(module: ModuleType) -> "Iterator[ModuleType]":
    yield module
    for parent in _parents_of(module):
        yield from _lineage(parent)


def _ready(module: ModuleType, text: str) -> object:
    from .pending import is_pending

    for each in _lineage(module):
        if (found := _instances_in(each).get(text.replace(" ", ""))) is not None:
            return found
    found = _find_type(module, text)
    native = getattr(found, "_ferrule_native", found)
    return None if found is None or is_pending(native) else found


@cache
def _instances_in(module: ModuleType) -> dict[str, object]:
    instances = vars(module).get("__ferrule_instances__", {})
    return {text.replace(" ", ""): each for text, each in instances.items()}


def _note_use(module: ModuleType, text: str, found: object) -> None:
    if folder := os.environ.get(USED_VARIABLE):
        kind = "function" if isinstance(found, Template) and found._ferrule_name else "other"
        with open(os.path.join(folder, str(os.getpid())), "a", encoding="utf-8") as file:
            file.write(f"{module.__name__} {' '.join(text.split())} {kind}\n")


def _home(module: ModuleType, speller: Speller) -> ModuleType:
    """The module whose headers declare all these types: the template's, or an heir of that."""
    module = _host_of(module)
    for each in (module, *(home for _, _, home in speller.types)):
        if module in _lineage(each) and all(
            (known := _find_type(each, key)) and issubclass(cls, known)
            for key, cls, _ in speller.types
        ):
            return each
    names = ", ".join(dict.fromkeys(key for key, _, home in speller.types if home is not module))
    raise Unspellable(f"no one module has both {names} and the templates of {module.__name__}")


def subscript(module: ModuleType, template: str, key: object) -> object:
    speller = Speller()
    try:
        text = f"{template}<{speller.in_brackets(key)}>"
        home = _home(module, speller)
    except Unspellable as error:
        raise MismatchError(f"{template}: {error}") from None
    return required_instance(home, text)


def deduce(
    module: ModuleType,
    template: str,
    name: str,
    has_overloads: bool,
    self: object,
    values: tuple[object, ...],
    keywords: tuple[str, ...],
) -> object:
    """The instance for a call that no overload takes, or an `Error`.

    `None` leaves it to the overloads to say what is wrong.
    """
    is_operator = name.startswith("__") and name != "__init__"
    if (has_overloads or is_operator) and any(each is None for each in values):
        return None
    try:
        refusals = []
        for text, speller in spell_call(template, name, self, values, keywords):
            if not isinstance(found := instance(_home(module, speller), text), Error):
                return found
            refusals.append(found)
        # An operator's usual spelling comes first, and that of `Class.method(x)` last.
        found = refusals[0 if is_operator else -1]
        if speller.gap is None:
            return found
        reason = f"{speller.gap}. Give the template's arguments in brackets\n{found}"
        return None if has_overloads else Error(f"{template}: {reason}")
    except Unspellable as error:
        return None if has_overloads else Error(f"{template}: {error}")
    except BuildError as error:
        if not (has_overloads or is_operator):
            raise
        return error  # What was wrong without the template is wrong still.


def find_call(
    module: ModuleType,
    template: str,
    name: str,
    has_overloads: bool,
    self: object,
    values: tuple[object, ...],
    keywords: tuple[str, ...],
) -> object:
    """The instance that a rule has made for just this call, or `None`."""
    with suppress(Unspellable):
        for text, _ in spell_call(template, name, self, values, keywords):
            if _ready(module, text):
                return instance(module, text)
    return None


def mismatch(reason: Error, overloads: TypeError | None) -> MismatchError:
    return MismatchError(
        f"{overloads}\nNor does a template: {reason}" if overloads else str(reason)
    )
