"""Lists the names that a program can make more of, by using them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from ... import model
from ...model import Function, Template
from ...model.spelling import is_char, referent
from ...model.standard import Family
from ..clang.frontend import Answer
from ..clang.kinds import Kind
from ..clang.libclang import Cursor
from ..context import Context
from ..select.index import is_standard
from ..types.naming import join
from ..types.spelling import spell, template_parameters
from .call_probes import chosen
from .members import Bodies

_Operand = Literal["", "only", "left", "right"]
_UNARY = re.compile(r"operator(?:[-+~]|\(\))")
_BINARY = re.compile(r"operator(?:(?:[-+*/%&|^<>=]|<<|>>)=?|!=|\(\)|\[\])")
_IMPLIED = {"operator==": ["!="], "operator<=>": ["<", "<=", ">", ">="]}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=", "<=>": "<=>"}
_PLAIN_OPERAND = re.compile(
    r"(?:(?:const|unsigned|bool|char|short|int|long|float|double|std::basic_ostream<char>) ?)+[*&]?"
)
_ANY_TYPE = re.compile(r"(?:const )?type-parameter-\d+-\d+ ?&*")


def is_operator(name: str) -> bool:
    return bool(re.match(r"operator[^\w\s\"]", name))


def omit_template(context: Context, cursor: Cursor, name: str, parent: str) -> None:
    """For the report, which tells what a wheel would lack."""
    reason = f'it is a template; bind an instance with Instantiate("{_head(cursor, name, parent)}")'
    context.omit(cursor, name, parent, "template", reason)


def offer_template(context: Context, cursor: Cursor, name: str, parent: str) -> None:
    """A class, alias or function template. A free operator goes to its operands' classes."""
    kind = cursor.templated_kind() if cursor.kind == Kind.FUNCTION_TEMPLATE else cursor.kind
    if kind == Kind.CONVERSION or (kind == Kind.FUNCTION and is_operator(name)):
        return
    if cursor.is_unavailable() or is_standard(parent):
        return
    operand = _member_operand(name, len(cursor.type().parameters()))
    if (parent, name, operand) not in context.templates:
        described = context.describe(cursor, name, parent)
        described["doc"] = f"{_head(cursor, name, parent)}\n\n{described['doc']}".strip()
        is_constructor = kind == Kind.CONSTRUCTOR
        _add(context, Template(**described, is_constructor=is_constructor, operand=operand))


def can_wait(method: Function) -> bool:
    """Whether a call that is deduced from its arguments does all that the bound method would."""
    taken = [each.type for each in method.type.parameters]
    if method.virtual or method.kind == "conversion" or not all(map(_is_deducible, taken)):
        return False
    if not is_operator(method.name):
        return True
    # An index is checked, and the element that it gives can be assigned.
    is_index = bool(taken) and all(isinstance(referent(each), model.Integer) for each in taken)
    gives_element = method.name == "operator()" and isinstance(method.type.result, model.Reference)
    if is_index and (gives_element or method.name == "operator[]"):
        return False
    return bool((_BINARY if taken else _UNARY).fullmatch(method.name))


def _is_deducible(parameter: model.Type) -> bool:
    """Numbers and text. A callback cannot be deduced from, nor a tuple that stands for a struct."""
    target = referent(parameter)
    if isinstance(parameter, model.Reference) and not (target.const or parameter.rvalue):
        return False
    if isinstance(target, model.Pointer):
        target = target.target
    elif is_char(target):
        return False
    if isinstance(target, model.Standard):
        return target.family in (Family.TEXT, Family.COMPLEX)
    return isinstance(target, model.Bool | model.Integer | model.Floating | model.EnumType)


def offer_instead(context: Context, method: Function, reason: str) -> None:
    """For a method that is no template itself, and would bring in a new instance of one."""
    context.omit_imported(method, "method", reason)
    offer_method(context, method)


def offer_method(context: Context, method: Function) -> None:
    """Lets C++ decide on the calls of its name that no bound overload takes."""
    if method.kind != "conversion" and method.access == "public" and not method.deleted:
        template = Template(
            name=method.name,
            parent=method.parent,
            location=method.location,
            doc=method.doc,
            is_constructor=method.kind == "constructor",
            operand=_member_operand(method.name, len(method.type.parameters)),
        )
        _add(context, template)


def offer_operators(context: Context, bodies: Bodies, key: str, free: Iterable[Cursor]) -> None:
    """Those of the operator templates in `free` that name the class, or a base, as an operand."""
    names = (body.cursor.name() for body in filter(None, map(bodies.get, bodies.ancestry(key))))
    own = {*filter(None, names)}
    for cursor in () if is_standard(key) else free:
        if cursor.id not in context.operands:
            context.operands[cursor.id] = cursor.name(), _operand_words(cursor)
        name, operands = context.operands[cursor.id]
        for side, words in zip(_sides(len(operands)), operands, strict=False):
            if not own.isdisjoint(words) and (key, name, side) not in context.templates:
                _add(context, Template(**context.describe(cursor, name, key), operand=side))


def _sides(operands: int) -> list[_Operand]:
    return ["only"] if operands == 1 else ["left", "right"]


def generic_operands(cursor: Cursor) -> list[str | None]:
    """The types of an operator template that names no class, with `None` where any will do.

    Only a trial shows which classes its constraints admit.
    """
    types = [each.canonical() for each in cursor.type().parameters()]
    operands = [None if _ANY_TYPE.fullmatch(each.spelling()) else spell(each) for each in types]
    is_plain = all(each is None or _PLAIN_OPERAND.fullmatch(each) for each in operands)
    return operands if is_plain and None in operands else []


def offer_generic(context: Context, cursor: Cursor, key: str, answer: Answer) -> None:
    """If the trial of the class `key` as an operand led to this template."""
    template = (function := chosen(answer)) and function.template()
    if template and template.usr() == cursor.usr():
        operands = generic_operands(cursor)
        for side, operand in zip(_sides(len(operands)), operands, strict=True):
            if operand is None:
                _add(
                    context, Template(**context.describe(cursor, cursor.name(), key), operand=side)
                )


def _operand_words(cursor: Cursor) -> list[list[str]]:
    """For each operand of an operator, the words of its type before any template arguments."""
    operands = cursor.type().parameters() if is_operator(cursor.name()) else []
    return [re.findall(r"\w+", each.canonical().spelling().partition("<")[0]) for each in operands]


def _add(context: Context, template: Template) -> None:
    mirrored = MIRRORED.get(template.name.removeprefix("operator"))
    if mirrored and template.operand == "right":  # Python has no reflected comparisons.
        template = replace(template, name=f"operator{mirrored}", operand="left")
    context.templates.setdefault((template.parent, template.name, template.operand), template)
    for mark in _IMPLIED.get(template.name, ()):
        _add(context, replace(template, name=f"operator{mark}"))


def _member_operand(name: str, parameters: int) -> _Operand:
    return "" if not is_operator(name) else "left" if parameters else "only"


def _head(cursor: Cursor, name: str, parent: str) -> str:
    parameters = ", ".join(each.name() or "..." for each in template_parameters(cursor))
    return f"{join(parent, name)}<{parameters}>"
