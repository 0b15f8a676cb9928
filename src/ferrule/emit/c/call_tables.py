"""The tables that describe calls."""

from collections.abc import Iterator

from ...plan import Plan
from ...plan.abi import FunctionFlag, Role
from ...plan.bindings import CheckPlan, FunctionPlan, ParameterPlan, SignaturePlan
from ..python.docs import function_doc
from ..text import c_string
from .initializers import (
    address,
    array,
    bits,
    expression,
    extras,
    fields_of,
    flags,
    index,
    initializer,
    raisings,
    tie,
)
from .types import TypeTable

_SIGNATURES = "FerruleSignature *const"


class CallTables:
    def __init__(self, plan: Plan, types: TypeTable) -> None:
        self._plan = plan
        self._types = types
        self._fields = {each.symbol: [field.name for field in each.fields] for each in plan.classes}

    def lines(self) -> Iterator[str]:
        plan = self._plan
        for signature in plan.signatures:
            value = self._signature(signature)
            yield f"FERRULE_HIDDEN FerruleSignature {signature.symbol} = {value};"
        for handle in plan.handles:
            steps = array(_SIGNATURES, (f"&{step}" for step in handle.steps))
            value = initializer(count=len(handle.steps), steps=steps, retain=address(handle.retain))
            yield f"FERRULE_HIDDEN const FerruleHandle {handle.symbol} = {value};"
        for status in plan.statuses:
            value = initializer(
                create=address(status.create),
                destroy=address(status.destroy),
                code=address(status.code),
                message=address(status.message),
                ok=status.ok,
            )
            yield f"FERRULE_HIDDEN const FerruleStatus {status.symbol} = {value};"
        for callback in plan.callbacks:
            value = initializer(signature=address(callback.signature.symbol), thunk=callback.thunk)
            yield f"FERRULE_HIDDEN FerruleCallbackType {callback.symbol} = {value};"
        for function in plan.functions:
            yield from _function(function)

    def _signature(self, signature: SignaturePlan) -> str:
        return initializer(
            name=c_string(signature.name),
            prototype=c_string(signature.prototype),
            symbol=signature.library_symbol and c_string(signature.library_symbol),
            invoke=signature.invoke,
            invoke_direct=signature.invoke_direct,
            flags=flags(signature.flags),
            count=len(signature.parameters),
            required=signature.required,
            result=self._types.address(signature.result),
            result_length=index(signature.result_length),
            result_handle=address(signature.result_handle),
            status=address(signature.status),
            check=signature.check and _check(signature.check),
            parameters=array("const FerruleParameter", map(self._parameter, signature.parameters)),
            on_error=signature.on_error,
            requirements=raisings(signature.requirements),
            result_bound=expression(signature.result_bound),
            place=signature.place and _place(*signature.place),
            parameter_extras=extras("FerruleParameterExtra", map(_extra, signature.parameters)),
        )

    def _parameter(self, parameter: ParameterPlan) -> str:
        length_field = None
        if parameter.length_field:
            owner, name = parameter.length_field
            length_field = f"&{fields_of(owner)}[{self._fields[owner].index(name)}]"
        return initializer(
            name=c_string(parameter.name),
            type=self._types.address(parameter.converter),
            role=parameter.role != Role.ARGUMENT and parameter.role.c_name,
            flags=flags(parameter.flags),
            length=index(parameter.length),
            keeper=index(parameter.keeper),
            length_field=length_field,
            none_count=parameter.none_count,
            extent=parameter.extent,
            handle=address(parameter.handle),
            default_literal=parameter.default_literal and c_string(parameter.default_literal),
            default_maker=address(parameter.default_maker),
        )


def _place(table: str, offset: str) -> str:
    return f"&(const FerrulePlace){{&{table}, (const void *)&{offset}}}"


def _extra(parameter: ParameterPlan) -> str:
    return initializer(
        length=expression(parameter.length_expression),
        bound=expression(parameter.bound),
        row_length=expression(parameter.row_length),
        tie=tie(parameter.tie),
        may_be_absent=parameter.may_be_absent,
        is_read_by_rule=parameter.is_read_by_rule,
        conversion=address(parameter.conversion),
    )


def _check(check: CheckPlan) -> str:
    return "&(const FerruleCheck)" + initializer(
        success=check.success.c_name,
        count=len(check.codes),
        codes=array("const long long", (f"(long long){bits(code)}" for code in check.codes)),
        drops_result=check.drops_result,
        uses_errno=check.uses_errno,
        message=address(check.message),
        message_argument=index(check.message_argument),
        condition=expression(check.condition),
        text=expression(check.text),
        code=expression(check.code),
        code_function=address(check.code_function),
        errors=raisings(check.errors),
    )


def _function(function: FunctionPlan) -> Iterator[str]:
    is_open = function.template is not None
    marks = {
        FunctionFlag.OPERATOR: function.is_operator,
        FunctionFlag.OPEN: is_open,
        FunctionFlag.HAS_CALLS: function.has_calls,
    }
    if function.is_method:
        yield f"FERRULE_METHOD_STUB({function.symbol})"
    value = initializer(
        name=c_string(function.name),
        doc=c_string(function_doc(function)),
        flags=flags(flag for flag, is_set in marks.items() if is_set),
        stub=function.is_method and f"{function.symbol}_stub",
        count=len(function.overloads),
        overloads=array(_SIGNATURES, (f"&{each.symbol}" for each in function.overloads)),
        template_name=function.template and c_string(function.template),
        module=is_open and "&ferrule_module",
        compared=bool(function.compared) and c_string("\n".join(function.compared)),
    )
    yield f"FERRULE_HIDDEN FerruleFunction {function.symbol} = {value};"
