"""Docstrings as the runtime shows them."""

from ...plan.abi import SignatureFlag
from ...plan.bindings import ClassPlan, Form, FunctionPlan
from .doxygen import plain_text


def function_doc(function: FunctionPlan) -> str:
    """CPython reads the text signature that `inspect` shows from the start of the docstring."""
    receiver = "$self" if function.is_method else "$module"
    return (
        f"{function.name}({receiver}, /{_parameters(function.forms)})\n--\n\n{_describe(function)}"
    )


def class_doc(plan: ClassPlan) -> str:
    name, parameters = plan.qualname.rpartition(".")[2], _parameters(plan.forms)
    constructors = _describe(plan.constructors) if plan.constructors else ""
    text = f"{plain_text(plan.doc)}\n\n{constructors}".strip()
    return f"{name}({parameters.removeprefix(', ')})\n--\n\n{text}"


def _describe(function: FunctionPlan) -> str:
    shown = [each for each in function.overloads if SignatureFlag.DELETED not in each.flags]
    bound = (f"{each.prototype}\n\n{plain_text(each.doc)}".strip() for each in shown)
    sections = filter(None, [*bound, plain_text(function.doc)])
    return "\n\n".join(dict.fromkeys(sections))


def _parameters(forms: list[Form]) -> str:
    if len(forms) != 1:
        return ", *args, **kwargs"
    listed = (
        each.name if each.default is None else f"{each.name}={each.default}"
        for each in forms[0].arguments
    )
    return ", *" * forms[0].keywords_only + "".join(f", {text}" for text in listed)
