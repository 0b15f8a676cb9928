"""Copies of containers that C++ gave by writable reference. A change to one would be lost."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def _sealed(base: type, changes: str) -> type:
    name = base.__name__

    def refuse(self: object, *args: object, **kwargs: object) -> "NoReturn":
        raise TypeError(
            f"this {name} is a copy of a C++ container, which a change would not reach: assign"
            f" the field or call a setter, or use {name}(x) for a {name} of your own"
        )

    members: dict[str, Any] = {
        **dict.fromkeys(changes.split(), refuse),
        "__slots__": (),
        "__reduce__": lambda self: (base, (base(self),)),
        "__repr__": lambda self: repr(base(self)),
    }
    return type(name, (base,), members)


def classes() -> tuple[type, type, type]:
    both = "clear pop __setitem__ __delitem__"
    return (
        _sealed(list, f"{both} append extend insert remove reverse sort __iadd__ __imul__"),
        _sealed(dict, f"{both} popitem setdefault update __ior__"),
        _sealed(
            set,
            "clear pop add discard remove update difference_update intersection_update"
            " symmetric_difference_update __iand__ __ior__ __isub__ __ixor__",
        ),
    )
