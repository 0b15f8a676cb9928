"""The table of types."""

from ..plan.converters.base import Converter
from .initializers import address, array, flags, initializer
from .text import c_string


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
            kind=f"FERRULE_{converter.kind}",
            flags=flags(converter.flags),
            name=c_string(converter.name),
            size=converter.size,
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
