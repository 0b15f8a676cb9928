"""The table of types."""

from ...plan.abi import Kind
from ...plan.converters.base import Converter
from ..text import c_string
from .initializers import address, array, flags, initializer

_ADDRESSES = (Kind.STRING, Kind.POINTER, Kind.FUNCTION)


class TypeTable:
    """Equal types share one entry, so the runtime can compare them by address."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._by_converter: dict[Converter, str] = {}
        self._by_text: dict[str, str] = {}

    def address(self, converter: Converter | None) -> str | None:
        if converter is None:
            return None
        if converter not in self._by_converter:
            self._by_converter[converter] = self._entry(converter)
        return self._by_converter[converter]

    def _entry(self, converter: Converter) -> str:
        held = [str(self.address(each)) for each in converter.arguments]
        text = initializer(
            kind=converter.kind.c_name,
            flags=flags(converter.flags),
            name=c_string(converter.name),
            size="sizeof(void *)" if converter.kind in _ADDRESSES else converter.size,
            target=self.address(converter.target),
            detail=converter.detail and f"(void *){address(converter.detail)}",
            count=converter.count,
            arguments=array("const FerruleType *const", held),
        )
        if text not in self._by_text:
            name = f"type{len(self._by_text)}"
            self._by_text[text] = f"&{name}"
            self.lines.append(f"static FerruleType {name} = {text};")
        return self._by_text[text]
