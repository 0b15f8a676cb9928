"""Quoting, so that text from a header stays text."""

import os
import re
from functools import lru_cache

from ..model import Location

_C_ESCAPES = {
    **{byte: f"\\{byte:03o}" for byte in (*range(32), *range(127, 256))},
    **{ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"},
}
_ESCAPED = re.compile(f"[{re.escape(''.join(map(chr, _C_ESCAPES)))}]")


def c_string(text: str | None) -> str:
    if text is None:
        return "0"
    encoded = text.replace("\0", " ").encode(errors="replace").decode("latin-1")
    return f'"{_ESCAPED.sub(lambda match: _C_ESCAPES[ord(match[0])], encoded)}"'


def c_comment(location: Location) -> str:
    """Just the file's name, since a wheel must hold no path of the machine that built it."""
    return f"/* {_file_name(location.file)}:{location.line} */"


@lru_cache(256)
def _file_name(path: str) -> str:
    return re.sub(r"[^\w.+ -]", "_", os.path.basename(path), flags=re.ASCII)


def printable(text: str) -> str:
    """Without control characters, which could drive a terminal or end a line of code."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def docstring(text: str) -> list[str]:
    escaped = printable(text).strip().replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    first, *rest = escaped.split("\n")
    if rest or first.endswith('"'):
        return [f'"""{first}', *(line.rstrip() for line in rest), '"""']
    return [f'"""{first}"""']
