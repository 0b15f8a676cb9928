"""How a signature looks from Python."""

from dataclasses import replace

from ..abi import ClassFlag, FieldFlag, Kind, ParameterFlag, Role, SignatureFlag, TypeFlag
from ..bindings import (
    Argument,
    CheckPlan,
    ClassPlan,
    FieldPlan,
    Form,
    FunctionPlan,
    ParameterPlan,
    SignaturePlan,
)
from ..converters.base import Converter
from .annotations import (
    ANY,
    ANY_CALLBACK,
    BUFFER,
    BYTES,
    CALLABLE,
    ELLIPSIS,
    INTEGER_HANDLE,
    ITERATOR,
    LIST,
    NONE,
    OBJECT,
    POINTER_POINTER,
    SELF,
    SEQUENCE,
    SLICE,
    TUPLE,
    Annotation,
    Bracketed,
    Name,
    from_ferrule,
    immutable,
    union,
)


def finish(function: FunctionPlan) -> None:
    """Puts the overloads in the order that settles ties, and lists the distinct ways to call."""
    if function.name in ("__int__", "__float__"):
        function.overloads.sort(key=_loss)
    elif len(function.overloads) > 1:
        function.overloads.sort(key=_preference)
    by_arguments: dict[tuple[tuple[Annotation, bool], ...], Form] = {}
    for overload in function.overloads:
        if SignatureFlag.DELETED not in overload.flags:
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
    # Only the prototype can show a default that is no Python literal.
    hides_default = any(each.default == "..." for each in arguments)
    doc = f"{signature.prototype}\n\n{signature.doc}" if hides_default else signature.doc
    return Form(arguments, _returns(signature), doc)


def callable_annotations(signature: SignaturePlan) -> tuple[Annotation, Annotation]:
    """For a Python function that native code calls, and for a native one that Python calls."""
    passed = [each for each in signature.parameters if each.is_passed]
    given = Bracketed(tuple(_received(each.converter) for each in passed))
    taken = Bracketed(tuple(map(_accepts, passed)))
    result = signature.result
    expected = OBJECT if result.is_void else result.accepts_any
    return CALLABLE[given, expected] | ANY_CALLBACK, CALLABLE[taken, result.gives_any]


def field_annotations(field: FieldPlan) -> tuple[Annotation, Annotation | None]:
    """What reading gives, and what writing takes if it is allowed."""
    converter = field.converter
    # A container in a field reads as an immutable copy.
    gives = (
        immutable(converter.gives_any) if converter.kind == Kind.STANDARD else converter.gives_any
    )
    if field.call:
        gives = _callable(field.call.forms)
    if FieldFlag.READ_ONLY in field.flags:
        return gives, None
    if field.length and converter.target and not converter.target.is_void:
        return gives, converter.accepts_any | SEQUENCE[converter.target.accepts_any]
    return gives, converter.accepts_any


def _callable(forms: list[Form]) -> Annotation:
    if len(forms) > 1:
        return CALLABLE[ELLIPSIS, union(*(each.returns for each in forms))]
    taken = Bracketed(tuple(each.annotation for each in forms[0].arguments))
    return CALLABLE[taken, forms[0].returns]


def constructor_forms(plan: ClassPlan) -> list[Form]:
    if plan.refusal and not plan.subclass:
        return [Form((Argument("refused", Name("typing", "Never")),), NONE, plan.refusal)]
    if plan.constructors and plan.constructors.forms:
        return [replace(each, returns=NONE) for each in plan.constructors.forms]
    fields = [*_all_fields(plan).values()] if ClassFlag.AGGREGATE in plan.flags else []
    arguments = (
        Argument(field.name, field_annotations(field)[1] or field.converter.accepts_any, "...")
        for field in fields
    )
    return [Form(tuple(arguments), NONE, keywords_only=bool(plan.bases and fields))]


def _all_fields(plan: ClassPlan) -> dict[str, FieldPlan]:
    inherited = [field for base, _ in plan.bases for field in _all_fields(base).values()]
    return {field.name: field for field in (*inherited, *plan.fields)}


def element_forms(plan: ClassPlan) -> dict[str, list[Form]]:
    """`Pointer`'s indexing and iteration with this class's types, where no native member wins."""
    found = {}
    if plan.element or not plan.bases:
        element = plan.element.gives_any if plan.element else ANY if plan.array else SELF
        found["__iter__"] = [Form((), ITERATOR[element])]
    if not plan.bases:
        index = Argument("index", Name("typing", "SupportsIndex") | SLICE)
        by_numpy = Form((Argument("index", ANY),), ANY)
        found["__getitem__"] = [by_numpy if plan.array else Form((index,), SELF)]
    return {name: forms for name, forms in found.items() if name not in plan.attributes}


def _received(converter: Converter) -> Annotation:
    """A callback gets a pointer to a number that it may set through a reference."""
    is_writable = TypeFlag.REFERENCE in converter.flags and not {
        TypeFlag.CONST,
        TypeFlag.RVALUE,
    } & set(converter.flags)
    if is_writable and converter.target and converter.target.kind != Kind.STANDARD:
        return converter.target.pointer_class
    return converter.gives


def _preference(signature: SignaturePlan) -> tuple[list[int], list[int]]:
    passed = [each.converter.preference.value for each in signature.parameters if each.is_passed]
    objects = [
        each.converter.preference.value for each in signature.parameters if each.role == Role.SELF
    ]
    return passed, objects


def _loss(conversion: SignaturePlan) -> tuple[int, bool]:
    """Of several conversion operators, the widest keeps most of the value."""
    result = conversion.result
    value = result.target if TypeFlag.REFERENCE in result.flags and result.target else result
    return -value.size, value.kind == Kind.UNSIGNED


def _accepts(parameter: ParameterPlan) -> Annotation:
    converter = parameter.converter
    if parameter.role == Role.CAPACITY and converter.target:
        return converter.target.accepts
    annotation = converter.accepts
    if ParameterFlag.IN_OUT in parameter.flags and converter.target:
        annotation = converter.target.gives | POINTER_POINTER
        if converter.target.kind == Kind.STRING:
            annotation = from_ferrule("BytePointer") | POINTER_POINTER
    is_counted = parameter.length is not None or parameter.length_expression
    if is_counted and converter.kind == Kind.STRING:
        annotation |= BUFFER
    elif is_counted and converter.target and converter.target.kind == Kind.RECORD:
        annotation |= SEQUENCE[converter.target.gives]
    takes_none = converter.takes_none and ParameterFlag.NONNULL not in parameter.flags
    return annotation | NONE if takes_none else annotation


def _returns(signature: SignaturePlan) -> Annotation:
    if SignatureFlag.RETURNS_SELF in signature.flags:
        return SELF
    # A call that reports its failures gives no null handle.
    checked = bool(signature.status or signature.check)
    outputs = []
    if not (signature.result.is_void or (signature.check and signature.check.drops_result)):
        never_null = checked and bool(signature.result_handle)
        if signature.check:
            never_null = _excludes_null(signature.check)
        outputs.append(_given(signature.result, signature.result_handle, never_null))
    for parameter in signature.parameters:
        if parameter.is_returned and parameter.converter.target:
            value = parameter.converter.target
            outputs.append(_output(signature, parameter, value, checked and bool(parameter.handle)))
    if len(outputs) > 1:
        return TUPLE[tuple(outputs)]
    return outputs[0] if outputs else NONE


def _given(value: Converter, handle: str | None, never_null: bool) -> Annotation:
    if handle and value.is_handle:
        return INTEGER_HANDLE
    return value.gives if never_null else value.gives_any


def _excludes_null(check: CheckPlan) -> bool:
    if check.condition is None:
        return True
    return check.condition.text in ("result", "result != NULL", "result != nullptr", "result != 0")


def _output(
    signature: SignaturePlan, parameter: ParameterPlan, value: Converter, never_null: bool
) -> Annotation:
    annotation = _given(value, parameter.handle, never_null)
    counter = None if parameter.length is None else signature.parameters[parameter.length]
    is_sized = parameter.extent or parameter.length_expression
    if not is_sized and (counter is None or counter.role in (Role.OUT, Role.OUT_COUNT)):
        return annotation
    is_bytes = value.is_void or (value.is_integer and value.size == 1)
    return BYTES if is_bytes else LIST[annotation]
