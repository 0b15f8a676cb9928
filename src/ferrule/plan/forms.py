"""How a signature looks from Python."""

from dataclasses import replace

from .bindings import (
    Argument,
    ClassPlan,
    FieldPlan,
    Form,
    FunctionPlan,
    ParameterPlan,
    SignaturePlan,
)
from .converters.base import Converter, sequence_of, union


def finish(function: FunctionPlan) -> None:
    """Puts the overloads in the order that settles ties, and lists the distinct ways to call."""
    if function.name in ("__int__", "__float__"):
        function.overloads.sort(key=_loss)
    elif len(function.overloads) > 1:
        function.overloads.sort(key=_preference)
    by_arguments: dict[tuple[tuple[str, bool], ...], Form] = {}
    for overload in function.overloads:
        if "DELETED" not in overload.flags:
            each = form(overload)
            key = tuple((one.annotation, one.default is None) for one in each.arguments)
            by_arguments.setdefault(key, each)
    function.forms = list(by_arguments.values())


def form(signature: SignaturePlan) -> Form:
    arguments = tuple(
        Argument(
            each.name, _accepts(each), each.default_literal or "..." if each.optional else None
        )
        for each in signature.parameters
        if each.is_passed
    )
    return Form(arguments, _returns(signature), signature.doc)


def callable_annotations(signature: SignaturePlan) -> tuple[str, str]:
    """For a Python function that native code calls, and for a native one that Python calls."""
    passed = [each for each in signature.parameters if each.is_passed]
    given = ", ".join(_received(each.converter) for each in passed)
    taken = ", ".join(_accepts(each) for each in passed)
    result = signature.result
    expected = "builtins.object" if result.is_void else result.accepts_any
    return (
        union(f"collections.abc.Callable[[{given}], {expected}]", "ferrule._hints.AnyCallback"),
        f"collections.abc.Callable[[{taken}], {result.gives_any}]",
    )


def field_annotations(field: FieldPlan) -> tuple[str, str | None]:
    """What reading gives, and what writing takes if it is allowed."""
    converter = field.converter
    gives = _frozen(converter.gives_any) if converter.kind == "STANDARD" else converter.gives_any
    if "READ_ONLY" in field.flags:
        return gives, None
    if field.length and converter.target and not converter.target.is_void:
        return gives, union(converter.accepts_any, sequence_of(converter.target.accepts_any))
    return gives, converter.accepts_any


def constructor_forms(plan: ClassPlan) -> list[Form]:
    if plan.constructors and plan.constructors.forms:
        return [replace(each, returns="None") for each in plan.constructors.forms]
    fields = [*_all_fields(plan).values()] if "AGGREGATE" in plan.flags else []
    arguments = (
        Argument(field.name, field_annotations(field)[1] or field.converter.accepts_any, "...")
        for field in fields
    )
    return [Form(tuple(arguments), "None", keywords_only=bool(plan.bases and fields))]


def _all_fields(plan: ClassPlan) -> dict[str, FieldPlan]:
    inherited = [field for base, _ in plan.bases for field in _all_fields(base).values()]
    return {field.name: field for field in (*inherited, *plan.fields)}


def element_forms(plan: ClassPlan) -> dict[str, list[Form]]:
    """`Pointer`'s indexing and iteration with this class's types, where no native member wins."""
    found = {}
    if plan.element or not plan.bases:
        element = plan.element.gives_any if plan.element else "typing.Self"
        found["__iter__"] = [Form((), f"collections.abc.Iterator[{element}]")]
    if not plan.bases:
        index = Argument("index", "typing.SupportsIndex | builtins.slice")
        found["__getitem__"] = [Form((index,), "typing.Self")]
    return {name: forms for name, forms in found.items() if name not in plan.attributes}


def _received(converter: Converter) -> str:
    """A callback gets a pointer to a number that it may set through a reference."""
    is_writable = "REFERENCE" in converter.flags and not {"CONST", "RVALUE"} & set(converter.flags)
    if is_writable and converter.target and converter.target.kind != "STANDARD":
        return converter.target.pointer_class
    return converter.gives


def _frozen(annotation: str) -> str:
    """A container in a field reads as an immutable copy."""
    for mutable, immutable in [
        ("builtins.list[", "collections.abc.Sequence["),
        ("builtins.dict[", "collections.abc.Mapping["),
        ("builtins.set[", "builtins.frozenset["),
    ]:
        annotation = annotation.replace(mutable, immutable)
    return annotation


def _preference(signature: SignaturePlan) -> tuple[list[int], list[int]]:
    passed = [each.converter.preference.value for each in signature.parameters if each.is_passed]
    objects = [
        each.converter.preference.value for each in signature.parameters if each.role == "SELF"
    ]
    return passed, objects


def _loss(conversion: SignaturePlan) -> tuple[int, bool]:
    """Of several conversion operators, the widest keeps most of the value."""
    result = conversion.result
    value = result.target if "REFERENCE" in result.flags and result.target else result
    return -value.size if isinstance(value.size, int) else 0, value.kind == "UNSIGNED"


def _accepts(parameter: ParameterPlan) -> str:
    converter = parameter.converter
    if parameter.role == "CAPACITY":
        return "builtins.int"
    annotation = converter.accepts
    if parameter.length is not None and converter.kind == "STRING":
        annotation = union(annotation, "ferrule._hints.Buffer")
    elif parameter.length is not None and converter.target and converter.target.kind == "RECORD":
        annotation = union(annotation, sequence_of(converter.target.gives))
    takes_none = converter.nullable and "NONNULL" not in parameter.flags
    return union(annotation, "None") if takes_none else annotation


def _returns(signature: SignaturePlan) -> str:
    if "RETURNS_SELF" in signature.flags:
        return "typing.Self"
    # A call that reports its failures gives no null handle.
    checked = bool(signature.status or signature.check)
    outputs = []
    if not (signature.result.is_void or (signature.check and signature.check.drops_result)):
        never_null = bool(signature.check) or (checked and bool(signature.result_handle))
        outputs.append(signature.result.gives if never_null else signature.result.gives_any)
    for parameter in signature.parameters:
        if parameter.role == "OUT" and parameter.converter.target:
            value = parameter.converter.target
            outputs.append(_output(signature, parameter, value, checked and bool(parameter.handle)))
    if len(outputs) > 1:
        return f"builtins.tuple[{', '.join(outputs)}]"
    return outputs[0] if outputs else "None"


def _output(
    signature: SignaturePlan, parameter: ParameterPlan, value: Converter, never_null: bool
) -> str:
    annotation = value.gives if never_null else value.gives_any
    counter = None if parameter.length is None else signature.parameters[parameter.length]
    if not parameter.extent and (counter is None or counter.role in ("OUT", "OUT_COUNT")):
        return annotation
    is_bytes = value.is_void or (value.is_integer and value.size == 1)
    return "builtins.bytes" if is_bytes else f"builtins.list[{annotation}]"
