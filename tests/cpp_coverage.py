"""Counts a C++ library's methods with libclang alone, so Ferrule does not mark its own work."""

import subprocess
from collections import Counter

from clang import cindex

from support import report_of

_KINDS = cindex.CursorKind
_METHODS = (_KINDS.CXX_METHOD, _KINDS.CONSTRUCTOR, _KINDS.CONVERSION_FUNCTION)
_CLASSES = (_KINDS.CLASS_DECL, _KINDS.STRUCT_DECL, _KINDS.UNION_DECL)


def _public_methods(cursor, folder):
    for child in cursor.get_children():
        if not child.location.file or folder not in child.location.file.name:
            continue
        if child.kind == _KINDS.NAMESPACE:
            yield from _public_methods(child, folder)
        elif child.access_specifier.name not in ("PUBLIC", "INVALID"):
            continue
        elif child.kind in _CLASSES:
            yield from _public_methods(child, folder)
        elif child.kind in _METHODS and cursor.kind in _CLASSES and not child.is_deleted_method():
            yield child.location.file.name.rpartition("/")[2], child.location.line


def bound_share(module, header, folder):
    """The share of the public, non-template methods declared under `folder` that are bound."""
    builtin = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    unit = cindex.Index.create().parse(
        "count.cpp",
        ["-std=c++17", "-isystem", builtin],
        [("count.cpp", f"#include <{header}>")],
        cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    declared = Counter(_public_methods(unit.cursor, folder))
    bound = Counter(
        (row["file"].rpartition("/")[2], row["line"])
        for row in report_of(module)["bound"]
        if row["kind"] == "method"
    )
    assert declared.total() > 100
    return (declared & bound).total() / declared.total()
