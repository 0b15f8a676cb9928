import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from types import GenericAlias, ModuleType
from typing import (
    Any,
    Generic,
    NoReturn,
    ParamSpec,
    Self,
    SupportsFloat,
    SupportsIndex,
    TypeAlias,
    TypeVar,
    final,
    overload,
    type_check_only,
)

from typing_extensions import CapsuleType, disjoint_base

from ._hints import Buffer

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Read = TypeVar("_Read")
_Written = TypeVar("_Written")
_Pointer = TypeVar("_Pointer", bound=Pointer)
_Block = TypeVar("_Block", bound=Buffer)
_Address: TypeAlias = Buffer | str | PathLike[str] | None

api: CapsuleType

@disjoint_base
class PointerMeta(type): ...

@disjoint_base
class Pointer(metaclass=PointerMeta):
    """Native memory, with its bounds and its owner. The base of every bound type."""

    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
    @classmethod
    def from_pointer(cls, pointer: Pointer | None, /) -> Self:
        """Reinterpret a pointer. The result borrows from it, with rescaled bounds."""
    @classmethod
    def from_address(cls, address: SupportsIndex, /) -> Self:
        """A pointer with no owner and no known bounds."""
    @classmethod
    def from_buffer(cls, buffer: Buffer, /) -> Self:
        """View a contiguous buffer, without a copy."""
    @classmethod
    def new_array(cls, count: SupportsIndex, /) -> Self:
        """An owned array of default elements."""
    @property
    def address(self) -> int:
        """The address at position 0."""
    position: int
    limit: int | None
    capacity: int | None
    @property
    def is_null(self) -> bool:
        """Whether it is null, or closed."""
    @property
    def closed(self) -> bool:
        """Whether it, or what it borrows from, is closed."""
    @property
    def reference_count(self) -> int | None:
        """How often it is retained; None if not owned."""
    @property
    def deallocator(self) -> Callable[[Self], object] | None:
        """A callable that frees it; None if not owned."""
    @overload
    def get_pointer(self, i: SupportsIndex = 0, type: None = None) -> Self:
        """A view `i` elements on, after casting to `type` if it is given."""
    @overload
    def get_pointer(self, i: SupportsIndex, type: builtins.type[_Pointer]) -> _Pointer: ...
    @overload
    def get_pointer(self, *, type: builtins.type[_Pointer]) -> _Pointer: ...
    def put(self, source: Buffer | Iterable[Any], /) -> Self:
        """Copy the source's elements to the position."""
    def fill(self, byte: SupportsIndex, /) -> Self:
        """Set every byte from position to limit."""
    def zero(self) -> Self:
        """Clear every byte from position to limit."""
    def string(self) -> str:
        """The UTF-8 text up to the first NUL, or the limit."""
    def as_buffer(self) -> memoryview[Any]:
        """A memoryview of the elements."""
    def as_byte_buffer(self) -> memoryview:
        """A memoryview of the bytes."""
    def set_null(self) -> None:
        """Point at nothing. An owner stays one."""
    def close(self) -> None:
        """Release one reference, or close this view."""
    def deallocate(self) -> None:
        """Free it, whatever its reference count."""
    def disown(self) -> Self:
        """Give up ownership without freeing."""
    def with_deallocator(self, f: Callable[[Self], object] | None = None) -> Self:
        """Take ownership: `f` will free it, or by default the type's Handle rule."""
    def retain_reference(self) -> Self:
        """Add one reference."""
    def release_reference(self) -> bool:
        """Take one reference away. True if that freed it."""
    def __enter__(self) -> Self: ...
    def __exit__(self, *args: object) -> None: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    if sys.version_info >= (3, 12):
        def __release_buffer__(self, buffer: memoryview, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __reversed__(self) -> Iterator[Any]: ...
    def __contains__(self, value: object, /) -> bool: ...
    def __getitem__(self, key: SupportsIndex | slice, /) -> Any: ...
    def __setitem__(self, key: SupportsIndex | slice, value: Any, /) -> None: ...
    def __delitem__(self, key: object, /) -> NoReturn: ...
    def __bool__(self) -> bool: ...
    def __int__(self) -> int: ...
    def __add__(self, count: SupportsIndex, /) -> Self: ...
    def __radd__(self, count: SupportsIndex, /) -> Self: ...
    @overload
    def __sub__(self, other: SupportsIndex, /) -> Self: ...
    @overload
    def __sub__(self, other: Self, /) -> int: ...
    def __rsub__(self, other: Self, /) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@type_check_only
class _Typed(Pointer, Generic[_Read, _Written]):
    def __init__(
        self, values: SupportsIndex | Iterable[_Written] | Buffer | None = None, /
    ) -> None:
        """A count gives that many zeros, a sequence or a buffer a copy, and nothing null."""
    def __iter__(self) -> Iterator[_Read]: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> _Read: ...
    @overload
    def __getitem__(self, key: slice, /) -> Self: ...
    @overload
    def __setitem__(self, key: SupportsIndex, value: _Written, /) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[_Written] | Buffer, /) -> None: ...

class BytePointer(_Typed[int, SupportsIndex | str | bytes]): ...

class UBytePointer(_Typed[int, SupportsIndex]):
    def __init__(
        self, values: SupportsIndex | Iterable[SupportsIndex] | Buffer | str | None = None, /
    ) -> None: ...

class ShortPointer(_Typed[int, SupportsIndex]): ...
class UShortPointer(_Typed[int, SupportsIndex]): ...
class IntPointer(_Typed[int, SupportsIndex]): ...
class UIntPointer(_Typed[int, SupportsIndex]): ...
class LongPointer(_Typed[int, SupportsIndex]): ...
class ULongPointer(_Typed[int, SupportsIndex]): ...
class SizeTPointer(_Typed[int, SupportsIndex]): ...
class FloatPointer(_Typed[float, SupportsFloat]): ...
class DoublePointer(_Typed[float, SupportsFloat]): ...
class BoolPointer(_Typed[bool, bool]): ...
class PointerPointer(_Typed[Any, _Address | Callable[..., object] | Iterable[object]]): ...

@disjoint_base
class PointerScope:
    """Retains what becomes owned inside its `with` block, and releases it at the end."""

    def __new__(cls, *types: type[Pointer]) -> Self: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *args: object) -> None: ...
    def close(self) -> None:
        """Release every pointer, newest first, as the end of `with` does."""
    def attach(self, pointer: Pointer, /) -> Self:
        """Retain a pointer until the scope closes."""
    def detach(self, pointer: Pointer, /) -> Self:
        """Let a pointer outlive the scope."""
    def extend(self) -> Self:
        """Keep the pointers past the next close, until the one after."""
    def deallocate(self) -> None:
        """Free every pointer now, whatever its reference count."""

@final
class Callback(Generic[_Arguments, _Result]):
    """A function to pass to native code, which close() takes back."""

    def __new__(cls, function: Callable[_Arguments, _Result], /) -> Self: ...
    def __class_getitem__(cls, item: Any, /) -> GenericAlias: ...
    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *args: object) -> None: ...
    def close(self) -> None:
        """Release the function. Later native calls to it return zero."""
    @property
    def closed(self) -> bool: ...

@final
class NativeFunction:
    """A native function pointer. It can be called, and passed on; int() gives its address."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    def __int__(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@disjoint_base
class SpanBase:
    @property
    def pointer(self) -> Pointer:
        """The same elements, as a Pointer."""
    def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class IntegerHandle:
    """An integer that a Handle rule owns. It passes wherever an int does."""

    def __index__(self) -> int: ...
    def __int__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: SupportsIndex, /) -> bool: ...
    def __le__(self, other: SupportsIndex, /) -> bool: ...
    def __gt__(self, other: SupportsIndex, /) -> bool: ...
    def __ge__(self, other: SupportsIndex, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *args: object) -> None: ...
    def close(self) -> None:
        """Destroy it, once no call uses it and nothing keeps it."""
    def disown(self) -> int:
        """Give up ownership without destroying it, and return the number."""
    @property
    def closed(self) -> bool: ...

def addressof(obj: Pointer, field: str, /) -> Any:
    """A pointer to the field, as `&obj->field` is in C. Its class depends on the field."""

NULL: Any
"""A null pointer of any type, given on purpose. A strict module takes it in place of `None`."""

@final
class Template:
    """A function or a class template: `twice(4)`, `twice[float](4)`, `Box[int]`."""

    _ferrule_name: str | None
    _ferrule_compared: str

    def __call__(self, *args: Any, **keywords: Any) -> Any: ...
    def __getitem__(self, arguments: object, /) -> Any: ...

def _call_in_turn(function: Callable[..., _Result], /, *args: object) -> _Result: ...
def _enum_key(module: ModuleType, enum: type, /) -> str | None: ...
def _find_type(module: ModuleType, key: str, /) -> Any: ...
def _native_type(pointer: object, /) -> tuple[str, ModuleType | None, int] | None: ...
def _parents_of(module: ModuleType, /) -> tuple[ModuleType, ...]: ...
def _native_copy(object: Pointer, /) -> Pointer: ...
def _stored_field(object: Pointer, name: str, value: object = ..., /) -> Any: ...
def _value_layout(type: builtins.type[Pointer], /) -> tuple[bool, tuple[tuple[Any, ...], ...]]: ...
def sizeof(type: builtins.type[Pointer] | Pointer, /) -> int:
    """The bytes in one element of a Pointer class or instance."""

def offsetof(type: builtins.type[Pointer] | Pointer, field: str, /) -> int:
    """Where a field starts, in bytes."""

def malloc(size: SupportsIndex, /) -> BytePointer:
    """Owned, uninitialised bytes."""

def calloc(count: SupportsIndex, size: SupportsIndex, /) -> BytePointer:
    """Owned zeros."""

def realloc(pointer: Pointer | None, size: SupportsIndex, /) -> BytePointer:
    """Resize a block. The old pointer closes."""

def free(pointer: Pointer | None, /) -> None:
    """Free a block, once nothing pins it."""

def memcpy(destination: _Block, source: Buffer, size: SupportsIndex, /) -> _Block:
    """Copy bytes, and return the destination."""

def memmove(destination: _Block, source: Buffer, size: SupportsIndex, /) -> _Block:
    """Copy bytes, and return the destination."""

def memset(destination: _Block, byte: SupportsIndex, size: SupportsIndex, /) -> _Block:
    """Set bytes, and return the destination."""

def memcmp(first: Buffer, second: Buffer, size: SupportsIndex, /) -> int:
    """Compare bytes: -1, 0 or 1."""

def memchr(block: Buffer, byte: SupportsIndex, size: SupportsIndex, /) -> BytePointer | None:
    """A view from the first such byte on, or None."""

def buffer_address(buffer: Buffer, /) -> int:
    """The address of a buffer's first element."""

def trim_memory() -> bool:
    """Return the C allocator's free memory to the system. True if there was any."""

def read_spans(spans: Buffer, into: Buffer, /) -> None:
    """Fill an array of objects with the bytes at each address and size."""

def _write_spans(strings: Iterable[str | bytes], table: bytearray, /) -> list[str | bytes]: ...
def _totals() -> tuple[int, int]: ...
def _limits() -> tuple[int, int]: ...
def _set_limits(owned: int, physical: int, /) -> None: ...
def _release_queued() -> None: ...
