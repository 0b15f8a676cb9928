"""The ways in which a value travels between generated code and the runtime."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Nothing:
    def load(self, slot: str) -> str:
        return ""

    def store(self, slot: str, value: str) -> str:
        return f"(void){value};"


@dataclass(frozen=True)
class InSlot:
    """A number or a pointer. C converts by itself; C++ needs the cast to choose the overload."""

    member: str
    cast: str | None
    widen: str = ""

    def load(self, slot: str) -> str:
        return f"({self.cast}){slot}.{self.member}" if self.cast else f"{slot}.{self.member}"

    def store(self, slot: str, value: str) -> str:
        return f"{slot}.{self.member} = {self.widen}{value};"


@dataclass(frozen=True)
class Referred:
    """A C++ reference."""

    pointer: str
    moved_as: str | None = None

    def load(self, slot: str) -> str:
        value = f"*({self.pointer}){slot}.as_pointer"
        return f"static_cast<{self.moved_as}>({value})" if self.moved_as else value

    def store(self, slot: str, value: str) -> str:
        return f"{slot}.as_pointer = ::ferrule::address({value});"


@dataclass(frozen=True)
class Copied:
    """A C value too large for a slot. Copying bytes also fills const members."""

    spelling: str

    def load(self, slot: str) -> str:
        return f"*({self.spelling} *){slot}.as_pointer"

    def store(self, slot: str, value: str) -> str:
        return f"FERRULE_STORE({slot}, {self.spelling}, {value});"


@dataclass(frozen=True)
class Constructed:
    """A C++ value. A result is built in place, so it need not be movable."""

    spelling: str
    temporary: bool = False
    """The argument is the runtime's own copy, which the callee may move from."""

    def load(self, slot: str) -> str:
        value = f"*({self.spelling} *){slot}.as_pointer"
        if self.temporary:
            return f"static_cast<{self.spelling} &&>({value})"
        return f"::ferrule::pass({value})"

    def store(self, slot: str, value: str) -> str:
        return f"::new ({slot}.as_pointer) {self.spelling}({value});"
