"""The module's `.pyi`."""

from collections.abc import Collection, Iterator, Sequence

from ...plan import Plan
from ...plan.bindings import Argument
from ...plan.stubs.annotations import Annotation
from ...plan.stubs.outline import Class, Function, Member, Variable, outline
from ..text import docstring
from .annotations import Annotations
from .doxygen import plain_text


def stub(plan: Plan) -> str:
    module = outline(plan)
    annotations = Annotations(set(_all_names(module)))
    body = [line for member in module.members for line in _lines(member, annotations, ())]
    head = [f'# mypy: disable-error-code="{", ".join(module.ignored_errors)}"', *_doc(module)]
    sections = [head, annotations.imports, body, annotations.aliases]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _all_names(scope: Class) -> Iterator[str]:
    for member in scope.members:
        yield member.name
        if isinstance(member, Class):
            yield from _all_names(member)


def _lines(member: Member, annotations: Annotations, hidden: Collection[str]) -> list[str]:
    def text(annotation: Annotation | int) -> str:
        return (
            str(annotation) if isinstance(annotation, int) else annotations.text(annotation, hidden)
        )

    def parameter(each: Argument | str) -> str:
        if isinstance(each, str):
            return each
        return " = ".join(filter(None, [f"{each.name}: {text(each.annotation)}", each.default]))

    if isinstance(member, Variable):
        annotation = f": {text(member.annotation)}" if member.annotation else ""
        value = "" if member.value is None else f" = {text(member.value)}"
        return [f"{member.name}{annotation}{value}", *_doc(member)]
    decorators = [f"@{text(each)}" for each in member.decorators]
    if isinstance(member, Function):
        parameters = ", ".join(map(parameter, member.parameters))
        head = f"def {member.name}({parameters}) -> {text(member.returns)}"
        return decorators + _suite(head, _doc(member))
    names = {each.name for each in member.members}
    body = [line for each in member.members for line in _lines(each, annotations, names)]
    listed = [*map(text, member.bases)]
    if member.metaclass:
        listed.append(f"metaclass={text(member.metaclass)}")
    bases = f"({', '.join(listed)})" if listed else ""
    lines = _suite(f"class {member.name}{bases}", _doc(member) + body)
    if member.ignored_errors:
        lines[0] += f"  # type: ignore[{', '.join(member.ignored_errors)}]"
    return decorators + lines


def _doc(member: Member) -> list[str]:
    text = plain_text(member.doc)
    return docstring(text) if text.strip() else []


def _suite(head: str, body: Sequence[str]) -> list[str]:
    if not body:
        return [f"{head}: ..."]
    return [f"{head}:", *(f"    {line}".rstrip() for line in body)]
