"""Classes that stand for another: through a conversion operator, or as a smart pointer."""

from ... import model
from ..bindings import FunctionPlan
from ..context import Context
from ..naming.lookup import is_conversion, tag_key
from ..naming.names import symbol
from .calls import call_key


def plan_stand_ins(context: Context) -> None:
    """Comes after the members are bound, since these use their signatures."""
    for key, plan in context.classes.items():
        methods = () if plan.imported else context.api.records[key].methods
        for method in filter(is_conversion, methods):
            signature = context.signatures.get(symbol("signature", call_key(context, method)))
            if signature is None or signature.arity:
                continue
            plan.conversions = plan.conversions or FunctionPlan(symbol("stand_ins", key), "")
            plan.conversions.overloads.append(signature)
            target = context.classes.get(tag_key(method.type.result) or "")
            is_arrow = method.name == "operator->" and isinstance(method.type.result, model.Pointer)
            if is_arrow and target and target is not plan:
                plan.pointee = signature.name.rpartition(".")[2], target
