"""Adds the functions that exist only once something calls them, and what iteration yields."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...errors import BuildError
from ...model import Function, Instance, RecordType, Reference, Unsupported
from ...rules import Instantiate
from ..clang.frontend import Answer
from ..clang.kinds import Kind, TypeKind
from ..clang.libclang import Cursor
from ..context import Context
from ..declarations.functions import import_function
from ..declarations.linkage import is_instantiated
from ..declarations.records import Contents, signature_of
from ..select.index import is_standard
from ..select.needed_types import BARE, USED, Closure
from ..types.conversion import UNDEDUCED, tag_keys
from ..types.naming import join
from ..types.spelling import spell, template_parameters
from .call_probes import (
    call_probe,
    chosen,
    has_default,
    method_probe,
    template_probe,
    value,
)
from .instantiate_rule import Resolved, resolve
from .members import CONSTRUCTOR, Member, declared_in
from .offers import (
    generic_operands,
    is_operator,
    offer_generic,
    offer_operators,
    offer_template,
    omit_template,
)
from .requested_calls import is_call, read_call

Question = tuple[str, Callable[[Answer], None]]
"""A probe, and what to do with its answer."""

_RANGE = ("begin", "end")
_ARITHMETIC = re.compile(r"operator(?:[-+*/]=?|[=!]=)")
_ONLY_BINARY = re.compile(r"operator(?:\W+=|[/%^|<>]|<<|>>|&&|\|\|)")
_PYTHON_NUMBERS = ("long", "double")
_PYTHON_VALUES = ("bool", *_PYTHON_NUMBERS, "std::string")


class Templates:
    def __init__(
        self, context: Context, closure: Closure, add_function: Callable[[Function, int], None]
    ) -> None:
        self._context = context
        self._closure = closure
        self._add_function = add_function
        self._questions: list[Question] = []
        self._labels = map(str, range(1 << 62))
        self._requested: list[tuple[str, Resolved]] = []
        self._offered: set[str] = set()
        self._operators: dict[str, list[Cursor]] = {}
        self._generic: dict[str, list[tuple[Cursor, list[str | None]]]] = {}
        self.instances: dict[str, Instance] = {}

    def resolve_rules(self) -> None:
        context, closure = self._context, self._closure
        for entry in context.index.entries:
            if entry.cursor.kind == Kind.FUNCTION_TEMPLATE and is_operator(entry.name):
                self._operators.setdefault(entry.parent, []).append(entry.cursor)
                if not is_standard(entry.parent) and (operands := generic_operands(entry.cursor)):
                    self._generic.setdefault(entry.parent, []).append((entry.cursor, operands))
        rules = [rule for rule in context.request.rules if isinstance(rule, Instantiate)]
        if rules and not context.is_cpp:
            raise BuildError(f"{rules[0]!r}: C has no templates", hint='Pass language="c++".')
        calls = [rule for rule in rules if is_call(rule.template)]
        for rule in calls:
            self._add_instance(rule, read_call(context, closure.bodies, rule))
        named = [rule for rule in rules if rule not in calls]
        for resolved in resolve(context, closure.bodies, named, calls):
            if resolved.functions is not None:
                scope = resolved.type
                owner = context.types.register(scope.declaration()) if scope else None
                made = (self._requested_function(c, owner, resolved) for c in resolved.functions)
                functions = tuple({each.identity: each for each in made}.values())
                self._add_instance(resolved.rule, Instance(functions=functions))
                if context.request.host:
                    continue  # Only brackets reach these, so their scope stays as it is.
                for function in functions if resolved.type is None else ():
                    self._add_function(function, USED)
            if resolved.type is None:
                continue
            type = context.types.convert(resolved.type)
            if isinstance(type, Unsupported):
                raise BuildError(f"{resolved.rule!r}: {type.reason}")
            if not isinstance(type, RecordType):
                raise BuildError(
                    f"{resolved.rule!r}: Python already sees this type as a value of its own",
                    hint="Remove the rule.",
                )
            self._requested.append((closure.ask(resolved.type.declaration()), resolved))
            if resolved.functions is None:
                self.instances[resolved.rule.template] = Instance(key=type.key)

    def _add_instance(self, rule: Instantiate, instance: Instance) -> None:
        self.instances[rule.template] = instance
        for function in instance.functions:
            self._closure.use(function.type, BARE if instance.is_call else USED)
            if function.parent in self._context.types.tags:
                self._closure.use(RecordType(function.parent), BARE)

    def offer(self, cursor: Cursor, name: str, parent: str) -> None:
        """Report a template at namespace scope, or instantiate it if it needs no arguments."""
        if cursor.usr() in self._offered or name.startswith("<deduction guide"):
            return
        self._offered.add(cursor.usr())
        if is_standard(parent):
            return
        offer_template(self._context, cursor, name, parent)
        if _needs_no_arguments(cursor):
            text = template_probe(self._context, cursor, None, [], next(self._labels))
            self._questions.append((text, partial(self._add_default, cursor, name, parent, None)))
        else:
            omit_template(self._context, cursor, name, parent)

    def advance(self, fresh: list[Contents]) -> bool:
        """Complete the records that have just got their members. Say whether anything was added."""
        for key, resolved in self._requested:
            self._apply(key, resolved)
        requested, self._requested = self._requested, []
        for contents in fresh if self._context.is_cpp else ():
            self._questions += self._member_templates(contents)
            self._questions += self._deduced_results(contents)
            self._questions += self._element(contents)
            self._questions += self._free_operators(contents)
            self._questions += self._generic_operators(contents)
        questions, self._questions = self._questions, []
        answers = self._context.frontend.probe([text for text, _ in questions])
        for (_, finish), answer in zip(questions, answers, strict=True):
            finish(answer)
        return bool(questions or requested)

    def _apply(self, key: str, resolved: Resolved) -> None:
        body, contents = self._closure.bodies.get(key), self._closure.contents[key]
        if body is not None and body.error:
            raise BuildError(
                f"{resolved.rule!r}: {body.error}",
                hint="Check that the template accepts these arguments, and that its definition "
                "is in the headers.",
            )
        if resolved.functions is None:
            contents.record = replace(contents.record, requested_as=resolved.rule.template)
        for cursor in resolved.functions or ():
            self._add_method(key, cursor, self._requested_function(cursor, key, resolved))

    def _requested_function(self, cursor: Cursor, key: str | None, resolved: Resolved) -> Function:
        function = import_function(self._context, cursor, key or self._context.names.parent(cursor))
        arguments = resolved.arguments if function.template_arguments else ""
        return replace(function, template_arguments=arguments, requested_as=resolved.rule.template)

    def _add_method(self, key: str, cursor: Cursor, method: Function) -> None:
        contents = self._closure.contents[key]
        record = contents.record
        if method.kind == "constructor":
            method = replace(method, name=record.name)
        methods = list(record.methods)
        same = [i for i, each in enumerate(methods) if signature_of(each) == signature_of(method)]
        if not same:
            methods.append(method)
            contents.methods[signature_of(method)] = cursor
        elif method.requested_as:
            methods[same[0]] = method
        contents.record = replace(record, methods=tuple(methods))
        self._closure.use(method.type, USED if method.requested_as else self._closure.onward(key))

    def _member_templates(self, contents: Contents) -> Iterator[Question]:
        context, record = self._context, contents.record
        for member in contents.templates:
            name = record.name if member.name == CONSTRUCTOR else member.name
            is_complete = _needs_no_arguments(member.cursor)
            offer_template(context, member.cursor, name, record.key)
            if not is_complete:
                omit_template(context, member.cursor, name, record.key)
            for arguments in [[]] if is_complete else self._guesses(record.key, member):
                label = next(self._labels)
                text = template_probe(
                    context, member.cursor, record.key, arguments, label, deduce=not is_complete
                )
                yield text, partial(self._add_default, member.cursor, name, record.key, record.key)

    def _guesses(self, key: str, member: Member) -> Iterator[list[str]]:
        """Arguments that a user of an instance would expect to work without a rule of their own."""
        cursor = member.cursor
        if cursor.kind != Kind.FUNCTION_TEMPLATE:
            return
        names = [each.name() for each in template_parameters(cursor) if not has_default(each)]
        types = [each.spelling() for each in cursor.type().parameters()]
        plain = [re.sub(r"^const | ?&+$", "", type) for type in types]
        record = self._closure.contents[key].record
        if member.name == CONSTRUCTOR and len(names) == 1 and plain:
            if plain[0] == names[0] and _is_constrained(cursor) and not is_standard(key):
                yield from ([type] for type in _PYTHON_VALUES)
                return
            if len(plain) == 1 and plain[0].endswith(f"{record.name}<{names[0]}>"):
                yield from self._derived_targets(key)
        if not (record.template_arguments and self._closure.is_named(key)):
            return
        # A constructor that takes any values at all is given Python's numbers.
        is_deliberate = len(types) > 1 or cursor.printed().count("explicit ") > 0
        if member.name == CONSTRUCTOR and plain == names and is_deliberate:
            yield from ([number] * len(names) for number in _PYTHON_NUMBERS)
        # An operator is given the instance itself, or else the instance's element type.
        elif _ARITHMETIC.fullmatch(member.name) and len(names) == len(plain) == 1:
            element = self._context.types.tags[key].type().template_arguments()[0]
            if plain[0].endswith(f"<{names[0]}>"):
                yield [key]
            elif plain == names and element.kind != TypeKind.INVALID:
                yield [spell(element)]

    def _derived_targets(self, key: str) -> Iterator[list[str]]:
        """For `Ptr<Base>`, each `Derived` of which the library uses a `Ptr<Derived>`."""
        prefix = key.partition("<")[0] + "<"
        for other in self._context.types.tags:
            if other != key and other.startswith(prefix):
                target = other[len(prefix) : -1]
                if self._closure.bodies.derives(target, key[len(prefix) : -1]):
                    yield [target]

    def _add_default(
        self, template: Cursor, name: str, parent: str, key: str | None, answer: Answer
    ) -> None:
        cursor = chosen(answer)
        if cursor is None:
            omit_template(self._context, template, name, parent)
        elif key is None:
            self._add_function(import_function(self._context, cursor, parent), USED)
        elif cursor.access() == "public":
            method = import_function(self._context, cursor, key)
            if self._waits(method, key):
                return
            if _needs_no_arguments(template):
                self._add_method(key, cursor, method)
            elif method.kind == "constructor" or self._is_useful_operator(key, method):
                self._add_method(key, cursor, replace(method, template_arguments=""))

    def _waits(self, function: Function, owner: str) -> bool:
        """Whether a guess at a template is better left until a program makes the call."""
        host = self._context.request.host
        return host is not None and self._closure.brings_instance(function, owner, host)

    def _is_useful_operator(self, key: str, method: Function) -> bool:
        """Whether it takes a plain value, or is the first of its name to take the record."""

        def takes_record(function: Function) -> bool:
            operands = (k for each in function.type.parameters for k in tag_keys(each.type))
            return any(self._closure.bodies.derives(key, operand) for operand in operands)

        if not takes_record(method):
            return not any(any(tag_keys(each.type)) for each in method.type.parameters)
        others = self._closure.contents[key].record.methods
        return not any(other.name == method.name and takes_record(other) for other in others)

    def _deduced_results(self, contents: Contents) -> Iterator[Question]:
        def finish(position: int, answer: Answer) -> None:
            if cursor := chosen(answer):
                methods = list(contents.record.methods)
                result = self._context.types.convert(cursor.type().result().canonical())
                type = replace(methods[position].type, result=result)
                methods[position] = replace(methods[position], type=type)
                contents.record = replace(contents.record, methods=tuple(methods))
                self._closure.use(result, self._closure.onward(key))

        key = contents.record.key
        for position, cursor in enumerate(contents.methods.values()):
            result = contents.record.methods[position].type.result
            while (target := getattr(result, "target", None)) is not None:
                result = target
            if isinstance(result, Unsupported) and result.reason == UNDEDUCED:
                yield method_probe(cursor, key, next(self._labels)), partial(finish, position)

    def _element(self, contents: Contents) -> Iterator[Question]:
        def finish(answer: Answer) -> None:
            if not answer.error and (typedef := next(declared_in(answer), None)):
                element = self._context.types.convert(typedef.underlying().canonical())
                contents.record = replace(contents.record, element=element)
                target = element.target if isinstance(element, Reference) else element
                self._closure.use(target, self._closure.onward(key))

        key = contents.record.key
        cursor = self._context.types.tags[key]
        this, parent = value(f"{contents.record.spelling} &"), contents.record.parent
        friends = {friend.name() for friend in contents.friends}
        if all(any(self._closure.bodies.lookup(cursor, name)) for name in _RANGE):
            yield call_probe(f"*{this}.begin()", next(self._labels)), finish
        elif all(
            name in friends or self._context.index.named(join(parent, name)) for name in _RANGE
        ):
            yield call_probe(f"(void)end({this}), *begin({this})", next(self._labels)), finish

    def _free_operators(self, contents: Contents) -> Iterator[Question]:
        """Friends of an instance, and operator templates, are found by trying likely operands."""
        record = contents.record
        type = self._context.types.tags[record.key].type().canonical()
        templates = self._operators.get(record.parent, [])
        friends = [friend for friend in contents.friends if self.is_dependent(friend)]
        offer_operators(self._context, self._closure.bodies, record.key, [*templates, *friends])
        beside = {each.name() for each in templates if record.template_arguments}
        names = {friend.name() for friend in friends}
        if self._closure.is_named(record.key) and not self._context.request.host:
            names |= beside
        arguments = [each for each in type.template_arguments() if each.kind != TypeKind.INVALID]
        # An operator over `bool` would take Python's other numbers, and give the wrong answer.
        likely = [*arguments[:1], *(each for each in arguments[1:2] if each.kind != TypeKind.BOOL)]
        others = list(dict.fromkeys(f"const {spell(each)} &" for each in likely))
        this = f"{record.key} &"
        if "operator==" in beside - names:  # Without it, `==` would compare addresses.
            text = call_probe(f"operator==({value(this)}, {value(this)})", next(self._labels))
            yield text, self._add_operator
        for name in sorted(filter(str.isprintable, names)):
            shapes = [[this], [this, this], *([this, other] for other in others)]
            shapes += [[other, this] for other in others]
            if _ONLY_BINARY.fullmatch(name):
                shapes.remove([this])
            if name == "operator<<":
                shapes.append(["std::ostream &", this])
            for shape in shapes:
                text = call_probe(f"{name}({', '.join(map(value, shape))})", next(self._labels))
                yield text, self._add_operator

    def _generic_operators(self, contents: Contents) -> Iterator[Question]:
        key = contents.record.key
        for cursor, operands in self._generic.get(contents.record.parent, ()):
            shapes = [[each or f"{key} &" for each in operands]]
            if operands == [None, None]:
                shapes += [[f"{key} &", "int"], ["int", f"{key} &"]]
            for shape in shapes:
                call = f"{cursor.name()}({', '.join(map(value, shape))})"
                finish = partial(offer_generic, self._context, cursor, key)
                yield call_probe(call, next(self._labels)), finish

    def _add_operator(self, answer: Answer) -> None:
        cursor = chosen(answer)
        if cursor is None or cursor.kind != Kind.FUNCTION:
            return
        parent = self._context.names.parent(cursor)
        if not is_standard(parent):
            function = import_function(self._context, cursor, parent)
            if is_instantiated(cursor) or function.hidden_friend:
                # The call that found it is the one way that is sure to find it again.
                function = replace(function, template_arguments="", hidden_friend=True)
            if not self._waits(function, ""):
                self._add_function(function, BARE)

    def is_dependent(self, friend: Cursor) -> bool:
        """Whether a friend function is a template, or is declared by one."""
        if friend.kind == Kind.FUNCTION_TEMPLATE:
            return is_operator(friend.name())
        scope = friend.lexical_parent()
        is_template = scope.kind in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION)
        return friend.kind == Kind.FUNCTION and is_template


def _is_constrained(cursor: Cursor) -> bool:
    """Whether a template of one argument says which it takes, so that trying some is no guess."""
    parameters, text = template_parameters(cursor), cursor.printed()
    has_concept = not re.match(r"(?:class|typename)\b", parameters[0].printed())
    return len(parameters) > 1 or has_concept or bool(re.search(r"\brequires\b|enable_if", text))


def _needs_no_arguments(cursor: Cursor) -> bool:
    return cursor.kind == Kind.FUNCTION_TEMPLATE and all(
        map(has_default, template_parameters(cursor))
    )
