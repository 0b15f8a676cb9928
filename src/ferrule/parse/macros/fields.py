"""Imports macros that give a field its documented name, as `st_mtime` does `st_mtim.tv_sec`."""

import re
from collections import defaultdict
from dataclasses import replace

from ...model import Field
from ..clang.kinds import Kind
from ..context import Context
from ..select.needed_types import Closure
from .table import Definition, MacroTable

_PATH = re.compile(r"\w+(?:\.\w+|\[\d+\])*")


def add_field_macros(context: Context, closure: Closure, table: MacroTable) -> set[str]:
    """Add such macros to the records of the same file as fields, and return their names."""
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, contents in closure.contents.items():
        for member in contents.record.fields:
            holders[member.location.file, member.name].append(key)
    files = {file for file, _ in holders}
    pairs: list[tuple[Definition, str]] = []
    for name, file in context.index.macro_files.items():
        if file.name not in files or (file.name, name) in holders:
            continue
        macro = table[name]
        keys = holders.get((file.name, macro.body[0]), ()) if macro.body else ()
        if keys and macro.parameters is None and _PATH.fullmatch("".join(macro.body)):
            is_something_else = len(macro.body) == 1 and context.index.named(macro.body[0])
            pairs += [] if is_something_else else [(macro, key) for key in keys]
    probes = []
    for number, (macro, key) in enumerate(pairs):
        record = closure.contents[key].record.spelling
        probes.append(
            f"typedef __typeof__((({record} *)0)->{macro.name}) ferrule_{number}; "
            f"enum {{ ferrule_offset_{number} = __builtin_offsetof({record}, {macro.name}) }};"
        )
    added = set()
    for (macro, key), answer in zip(pairs, context.frontend.probe(probes), strict=True):
        if answer.error or answer.cursors[0].kind != Kind.TYPEDEF:
            continue
        type = context.types.convert(answer.cursors[0].underlying().canonical())
        described = context.describe(macro.cursor, macro.name, key)
        contents = closure.contents[key]
        fields = (*contents.record.fields, Field(**described, type=type, overlaps=True))
        contents.record = replace(contents.record, fields=fields)
        closure.use(type)
        context.omissions.pop(("", macro.name, described["location"]), None)
        added.add(macro.name)
    return added
