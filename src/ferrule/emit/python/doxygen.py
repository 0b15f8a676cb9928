"""Doxygen's markup as plain text. What is not known to be markup stays as it was written."""

import re
import textwrap
from functools import lru_cache

_MARK = r"(?<![\w@\\])[@\\]"
_BLOCK = re.compile(
    rf"[ ]*{_MARK}(code|verbatim)\b(?:\{{[.\w+]*\}})?(.*?)[@\\]end\1\b[ ]*"
    rf"|[ ]*{_MARK}f(\[)(.*?)[@\\]f\][ ]*",
    re.DOTALL,
)
_LISTS = {"param": "Parameters", "tparam": "Template parameters", "retval": "Return values"}
_LISTS |= dict.fromkeys(["throw", "throws", "exception"], "Throws")
_LABELS = {
    **dict.fromkeys(["return", "returns", "result"], "Returns"),
    **dict.fromkeys(["see", "sa"], "See also"),
    **dict.fromkeys(["remark", "remarks"], "Remarks"),
    **dict.fromkeys(["author", "authors"], "Author"),
    **{"pre": "Precondition", "post": "Postcondition", "todo": "To do"},
    **{"copydoc": "See", "copybrief": "See", "copydetails": "See"},
    **{
        word: word.capitalize()
        for word in ("note", "warning", "attention", "deprecated", "since", "bug", "invariant")
    },
}
_ITEM = re.compile(
    rf"[ ]*[@\\]({'|'.join(_LISTS)})\b[ ]*(?:\[([a-z, ]+)\])?[ ]*([^\s:]\S*)[ ]*(.*)"
)
_LABEL = re.compile(rf"[ ]*[@\\]({'|'.join(_LABELS)})\b:?[ ]*(.*)")
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # These arrange Doxygen's own pages.
        (
            r"(?m)^[ ]*[@\\](?:(?:ingroup|class|struct|union|enum|fn|def|typedef|var|relates|anchor"
            r"|relatesalso|memberof|headerfile|snippet|example|image)\b.*|[{}][ ]*)\n?",
            "",
        ),
        (rf"{_MARK}(?:brief|short|details|internal|overload|endlink|link)\b:?[ ]*", ""),
        (r"(?m)^([ ]*)[@\\](?:li|arg)[ ]+", r"\1- "),
        (r"(?m)^[ ]*[@\\]par[ ]+(.*?):?$", r"\1:"),
        (r"(?m)^[ ]*[@\\](?:sub)*section[ ]+\S+[ ]*", ""),
        (rf"{_MARK}f\$[ ]*([^$]*?)[ ]*[@\\]f\$", r"\1"),
        (rf'{_MARK}ref[ ]+\S+[ ]+"([^"\n]*)"', r"\1"),
        (rf"{_MARK}(?:a|b|c|e|em|p|ref|cite|include|verbinclude)[ ]+(?=[^\s,.;])", ""),
        (r"<(b|i|em|strong|tt|code)>([^<]*)</\1>", r"\2"),
        (r'<a href="([^"]*)">([^<]*)</a>', r"\2 (\1)"),
        (r"(?m)[ ]*<br ?/?>$", ""),
        (r"(?<![\w\\])\\([@&$#<>%])", r"\1"),
    )
]


@lru_cache(4096)  # Tables and stubs show the same text, as do the instances of a template.
def plain_text(doc: str) -> str:
    if not any(mark in doc for mark in "@\\<"):
        return doc
    parts, start = [], 0
    for block in _BLOCK.finditer(doc):
        code = textwrap.dedent(block[2] or block[4] or "").strip("\n").rstrip()
        parts += [_prose(doc[start : block.start()]), textwrap.indent(code, "    ")]
        start = block.end()
    return "\n\n".join(filter(None, [*parts, _prose(doc[start:])]))


def _prose(text: str) -> str:
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    lines: list[str] = []
    heading = indent = ""
    for line in text.split("\n"):
        if item := _ITEM.match(line):
            command, direction, name, rest = item.groups()
            if heading != _LISTS[command]:
                heading = _LISTS[command]
                lines += ["", f"{heading}:"]
            name = name.removesuffix(":") + (f" ({direction})" if direction else "")
            line, indent = f"    {name}: {rest.removeprefix('- ')}", " " * 8
        elif label := _LABEL.match(line):
            lines.append("")
            line, heading, indent = f"{_LABELS[label[1]]}: {label[2]}", "", " " * 4
        elif not line.strip():
            indent = ""
        elif indent:
            line = indent + line.lstrip()
        else:
            heading = ""
        lines.append(line.rstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
