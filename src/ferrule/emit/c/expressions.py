"""Expressions as C or C++."""

from collections.abc import Sequence

from ...model import Function, Macro, Pointer, RecordType, Variable
from ...model.spelling import Speller, unqualified
from ...plan.code.expressions import (
    ArrayPart,
    AsLength,
    AsTypeOf,
    Called,
    CalledThrough,
    CheckedIndex,
    Converted,
    CopiedText,
    Default,
    Exact,
    Expression,
    Hash,
    Implicit,
    InInstance,
    Member,
    Narrowed,
    Number,
    Operation,
    Ordered,
    Present,
    Printed,
    ProtectedMember,
    Slot,
    Truth,
    TupleItem,
    Widened,
    Written,
)
from ..text import c_string
from .passing import load, slot


def reference(spell: Speller, source: Macro | Variable) -> str:
    if isinstance(source, Macro) or not spell.is_cpp:
        return source.name
    if source.parent in spell.api.records:
        return f"::ferrule::Same<{spell.code(RecordType(source.parent))}>::{source.name}"
    return f"::{source.qualified_name}"


class ExpressionWriter:
    """Serves one fragment, and gathers what has to come before its expressions."""

    def __init__(self, spell: Speller) -> None:
        self.spell = spell
        self.includes: set[str] = set()
        self.setup: list[str] = []
        self.is_from_rule = False

    def text(self, expression: Expression) -> str:
        text, code = self.text, self.spell.code
        match expression:
            case Slot(index, passing):
                return load(self.spell, passing, index)
            case Called(function, arguments, dispatched):
                return self.call(function, [*map(text, arguments)], dispatched)
            case CalledThrough(type, arguments):
                cast = f"({code(type)})" if isinstance(type, Pointer) else f"*({code(type)} *)"
                callee = f"{cast}{slot(len(arguments) + 1)}.as_pointer"
                return f"({callee})({', '.join(map(text, arguments))})"
            case Number(value):
                return str(value)
            case Converted(type, operand):
                return f"({code(unqualified(type))})({text(operand)})"
            case Implicit(type, operand):
                return f"[&]() -> {code(type)} {{ return {text(operand)}; }}()"
            case Operation(mark, [operand]):
                return f"{mark}{text(operand)}"
            case Operation("=", [target, value]):
                return f"({text(target)} = {text(value)})"
            case Operation(mark, [left, right]):
                return f"(({text(left)}) {mark} ({text(right)}))"
            case Member(owner, field):
                return f"(({code(owner)} *){slot(1)}.as_pointer)->{field.name}"
            case AsTypeOf(member, operand):
                return f"(decltype({text(member)}))({text(operand)})"
            case ProtectedMember(this, field):
                return f"::ferrule::as_subclass<ferrule_access>({text(this)}).{field.name}"
            case TupleItem(index, operand):
                self.includes.add("tuple")
                return f"::std::get<{index}>({text(operand)})"
            case Hash(operand):
                self.includes.add("ferrule/hash.hpp")
                return f"::ferrule::hash({text(operand)})"
            case CheckedIndex(container, index, element, by_iterators):
                self.includes.add("ferrule/index.hpp")
                check = f"::ferrule::checked_by_{'iterators' if by_iterators else 'size'}"
                return f"{check}<{code(element)}>({text(container)}, {text(index)})"
            case Truth(operand):
                return f"static_cast<bool>({text(operand)})"
            case Printed(function, operand):
                self.includes.add("sstream")
                stream = "static_cast<::std::ostream &>(ferrule_text)"
                write = self.call(function, [stream, text(operand)])
                body = f"::std::ostringstream ferrule_text; {write}; return ferrule_text.str();"
                return f"[&] {{ {body} }}()"
            case Default(source, type, namespaces):
                self.setup += [f"using namespace ::{name};" for name in namespaces]
                self.setup.append(f"using ferrule_default = {code(type)};")
                # The source may end in a comment.
                return f"[]() -> ferrule_default {{ return {source}\n; }}()"
        return self._from_rule(expression)

    def _from_rule(self, expression: Expression) -> str:
        def text(operand: Expression) -> str:
            return f"({self.text(operand)})"

        self.includes.add("ferrule/expressions.h")
        self.is_from_rule = True
        match expression:
            case Written(parts):
                written = (each if isinstance(each, str) else self.text(each) for each in parts)
                return " ".join(filter(None, written))
            case InInstance(type, arguments, operand):
                self.setup.append(f"using Self [[maybe_unused]] = {self.spell.code(type)};")
                self.setup += [each.declaration for each in arguments]
                return self.text(operand)
            case ArrayPart(name, arguments):
                self.includes.add("ferrule/arrays.hpp")
                callee = f"FERRULE_{name}" if name.isupper() else f"::ferrule::arrays::{name}"
                return f"{callee}({', '.join(map(text, arguments))})"
            case Present(operand, shown):
                return f"FERRULE_PRESENT({text(operand)}, {c_string(f'{shown} is null')})"
            case Ordered(name):
                self.setup.append(f"FERRULE_NO_FUNCTION({name});")
                return name
            case Widened(operand):
                return f"FERRULE_WIDE({text(operand)})"
            case Exact(mark, left, right):
                return f"FERRULE_EXACT({text(left)}, {mark}, {text(right)})"
            case Narrowed(exact, plain):
                return f"FERRULE_NARROWED({text(exact)}, {text(plain)})"
            case AsLength(operand):
                return f"ferrule_length({self.text(operand)})"
            case CopiedText(operand):
                return f"FERRULE_COPY_TEXT({text(operand)})"
        raise NotImplementedError(expression)

    def call(self, function: Function, arguments: Sequence[str], dispatched: bool = True) -> str:
        """The name is in parentheses, so that a function-like macro cannot take the call over."""
        if function.is_macro:
            return function.usage.format(name=function.name, arguments=", ".join(arguments))
        name = function.name + function.template_arguments
        if function.name.endswith("<"):
            name = f"{function.name} {function.template_arguments}"
        if function.kind == "static" or function.virtual:
            owner = self.spell.code(RecordType(function.parent))
            self.setup.append(f"using ferrule_self [[maybe_unused]] = {owner};")
        if function.kind == "conversion" and dispatched:
            self.setup.append(f"using ferrule_result = {self.spell.code(function.type.result)};")
            return f"({arguments[0]}).operator ferrule_result()"
        if function.kind == "constructor":
            return ", ".join(arguments)
        if function.kind in ("method", "conversion"):
            this, *arguments = arguments
            if function.access != "public":
                this = f"::ferrule::as_subclass<ferrule_access>({this})"
            callee = f"(({this}).{name if dispatched else f'ferrule_self::{function.name}'})"
        elif function.kind == "static":
            callee = f"(ferrule_self::{name})"
        elif function.hidden_friend:
            callee = name
        elif self.spell.is_cpp:
            callee = f"({'::' * bool(function.parent)}{function.parent}::{name})"
        else:
            callee = f"({name})"
        return f"{callee}({', '.join(arguments)})"
