"""Call XNNPACK's kernel directly, when it is the whole of a subgraph.

`LiteRtRunCompiledModel` registers every buffer again and makes a system call, which takes several
times as long as a small model does. Once it has run, and until an input is resized, only the kernel
has work to do. The kernel is found by an accelerator that takes no operators and only looks.
"""

from collections.abc import Mapping
from typing import Any

from ferrule import BytePointer

from . import _native as c
from .graph import check

_NAME = BytePointer("FerruleKernelFinder").retain_reference()

# Delegates that LiteRT is about to ask for, by the address of their environment.
_pending: dict[int, Any] = {}


class KernelFinder:
    """Watches the models that are compiled in an environment, and must outlive their runs."""

    def __init__(self, environment: Any) -> None:
        kernels: dict[int, Any] = {}
        self._kernels = kernels
        self._delegate = c.TfLiteDelegate(
            Prepare=lambda context, _: _note(kernels, context),
            flags=c.kTfLiteDelegateFlagsAllowDynamicTensors,
        ).retain_reference()
        accelerator = c.LiteRtCreateAccelerator()
        c.LiteRtSetAcceleratorGetName(accelerator, _get_name)
        c.LiteRtSetAcceleratorGetHardwareSupport(accelerator, _get_hardware)
        c.LiteRtSetDelegateFunction(accelerator, _get_delegate)
        # Accelerators are applied in order, so this one sees the graph that XNNPACK leaves.
        c.LiteRtRegisterAccelerator(environment, accelerator, None, None)
        _pending[int(environment)] = self._delegate

    def find(self, addresses: Mapping[int, int]) -> Any:
        """The kernel of the subgraph whose tensors of these numbers lie at these addresses."""
        for kernel in self._kernels.values():
            tensors = kernel.context.tensors
            if all(
                index < len(tensors) and int(tensors[index].data or 0) == address
                for index, address in addresses.items()
            ):
                return kernel
        return None


def _note(kernels: dict[int, Any], context: Any) -> int:
    """Runs for each subgraph, and again whenever the interpreter applies its delegates anew."""
    kernels.pop(int(context), None)
    plan = c.TfLiteIntArray.from_address(0)
    check(context.GetExecutionPlan(context, plan), "list the nodes")
    if plan.size == 1:
        node, code = c.TfLiteNode.from_address(0), c.TfLiteRegistration.from_address(0)
        check(context.GetNodeAndRegistration(context, plan.data[0], node, code), "read a node")
        if code.builtin_code == c.kTfLiteBuiltinDelegate and code.invoke:
            kernels[int(context)] = c.Kernel(
                context=c.TfLiteContext.from_address(int(context)), node=node, registration=code
            ).retain_reference()
    return int(c.kTfLiteOk)


def _get_name(_accelerator: object, name: Any) -> int:
    name[0] = _NAME
    return int(c.kLiteRtStatusOk)


def _get_hardware(_accelerator: object, hardware: Any) -> int:
    hardware[0] = c.kLiteRtHwAcceleratorCpu
    return int(c.kLiteRtStatusOk)


def _get_delegate(
    _runtime: object, environment: Any, _accelerator: object, _options: object, wrapper: Any
) -> int:
    wrapper[0] = c.LiteRtWrapDelegate(_pending.pop(int(environment)), _keep)
    return int(c.kLiteRtStatusOk)


def _keep(_delegate: object) -> None:
    """The delegate is its `KernelFinder`'s to free."""
