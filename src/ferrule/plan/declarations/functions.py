"""Gives each function, method and constructor its Python names."""

from dataclasses import replace

from ... import model
from ...model import Function
from ...rules import Rename, Variadic
from ..abi import ClassFlag, SignatureFlag
from ..bindings import FunctionPlan, SignaturePlan
from ..context import Context
from ..failure import Unbindable
from ..naming.names import instance_name, python_name, symbol, unique
from ..rules.ownership.lifetimes import has_unowned_result
from . import operators
from .calls import Call, call_key, with_types
from .signatures import plan_signature
from .wrappers import noting_wrapper


def bind_function(context: Context, function: Function) -> None:
    """Binds a declaration and reports on it."""
    kind = {"function": "function", "macro": "macro"}.get(function.kind, "method")
    if context.is_left_out(kind, function):
        return
    try:
        with noting_wrapper(context, function):
            confirm(context, function)
            signature = _bind(context, function)
    except Unbindable as reason:
        if not function.deleted:
            context.skipped(kind, function, str(reason))
            context.refusals.append((function, str(reason)))
    else:
        if not function.deleted:
            context.bound_instances.add(function.requested_as)
            context.bound(kind, function, signature.library_symbol, has_unowned_result(signature))


def confirm(context: Context, function: Function) -> None:
    # A macro's parameters have their types from the functions that it calls.
    for name in function.callees:
        for callee in context.lookup.functions.get(name, ()):
            if not callee.is_macro:
                confirm(context, callee)
    if function.kind == "entry":
        return  # Its type is confirmed as a field's.
    rivals = context.lookup.functions.get(function.qualified_name, ())
    context.beliefs.confirm_function(function, call_key(context, function), rivals)


def drop_deleted(context: Context) -> None:
    """A deleted overload only serves to stop the others from converting its arguments."""
    for scope in [
        context.scopes.module,
        *context.scopes.namespaces.values(),
        *context.classes.values(),
    ]:
        for name, attribute in list(scope.attributes.items()):
            entry = attribute.entry
            if isinstance(entry, FunctionPlan) and all(
                SignatureFlag.DELETED in o.flags for o in entry.overloads
            ):
                del scope.attributes[name]


def _bind(context: Context, function: Function) -> SignaturePlan:
    if function.kind == "constructor":
        return add_constructor(context, Call(function, "__init__"))
    renames = context.rules.find(Rename, context.lookup.contract_names(function))
    requested = context.instance_names.get(function.requested_as or "")
    chosen = renames[0].rule.name if renames else requested
    if operators.is_operator(context, function) and not chosen:
        return _bind_operator(context, function)
    name = chosen or _plain_name(context, function)
    if not name.isidentifier():
        raise Unbindable("Python has no form for this operator")
    signature = plan_signature(context, Call(function, name))
    shapes = variadic_shapes(context, function, name, signature)
    # An `Out` rule can leave a shape with just the fixed arguments, and then the shape is meant.
    if all(shape.arity != signature.arity for shape_name, shape in shapes if shape_name == name):
        context.scopes.add_overload(function.parent, name, signature)
    context.signatures_by_name[function.qualified_name].append(signature)
    if function.requested_as and not chosen:
        # Instances that differ only in their result cannot be told apart as overloads.
        alone = instance_name(function.name, function.template_arguments)
        context.scopes.add_overload(function.parent, alone, signature)
    elif requested and function.kind == "function":
        context.scopes.add_overload("", requested, signature)
    for match in renames:
        match.satisfied = True
    return signature


def _plain_name(context: Context, function: Function) -> str:
    """`lambda` must not become an overload of a function that is really called `lambda_`."""
    name = python_name(function.name)
    while name != function.name and (
        replace(function, name=name).qualified_name in context.lookup.functions
    ):
        name += "_"
    return name


def _operator_name(context: Context, owner: str, name: str) -> str:
    """A name such as `increment` gives way to a member. `assign` means the same either way."""
    record = context.api.records.get(owner)
    if record is None or name.startswith("__"):
        return name
    methods = () if name == "assign" else record.methods
    return unique(name, {each.name for each in (*record.fields, *record.variables, *methods)})


def add_constructor(context: Context, call: Call) -> SignaturePlan:
    owner = context.classes[call.function.parent]
    if ClassFlag.ABSTRACT in owner.flags and not owner.subclass:
        raise Unbindable("the class is abstract; a Virtual rule lets Python subclass it")
    signature = plan_signature(context, call)
    if owner.constructors is None:
        owner.constructors = FunctionPlan(symbol("constructors", owner.key), "__init__")
    if all(overload is not signature for overload in owner.constructors.overloads):
        owner.constructors.overloads.append(signature)
    return signature


def _bind_operator(context: Context, function: Function) -> SignaturePlan:
    signatures = []
    for method in operators.methods(context, function):
        call = replace(method.call, name=_operator_name(context, method.owner, method.call.name))
        if method.returns_self:
            call = replace(call, function=with_types(call.function, result=model.Void()))
        try:
            signature = plan_signature(context, call)
            signature.name = context.scopes.of(method.owner).qualify(call.name)
            context.scopes.add_overload(method.owner, call.name, signature, method.is_binary)
        except Unbindable:
            if not method.is_derived:
                raise
            continue
        if method.returns_self:
            signature.flags.add(SignatureFlag.RETURNS_SELF)
        signature.is_free_operator = function.kind == "function"
        signatures.append(signature)
    return signatures[0]


def variadic_shapes(
    context: Context, function: Function, name: str, fixed: SignaturePlan
) -> list[tuple[str, SignaturePlan]]:
    """Applies `Variadic` rules, and gives each shape with its name."""
    shapes = []
    for match in context.rules.find(Variadic, context.lookup.names(function)):
        rule = match.rule
        if not function.type.variadic:
            match.refuse(f"{fixed.prototype} is not variadic.")
            continue
        types = [rule.types] if isinstance(rule.types, str) else rule.types
        extra = [model.Parameter("", context.api.named_types[text]) for text in types]
        shaped = with_types(function, [*function.type.parameters, *extra])
        call = Call(shaped, rule.name or name, f"({', '.join(types)}){rule.name or ''}")
        try:
            shape = plan_signature(context, call)
            if function.kind != "entry":
                context.scopes.add_overload(function.parent, call.name, shape)
        except Unbindable as reason:
            match.refuse(str(reason))
        else:
            match.satisfied = True
            shapes.append((call.name, shape))
    return shapes
