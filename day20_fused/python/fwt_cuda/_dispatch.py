"""Sends each call the eager way or the traced way, and connects both to autograd.

A call on plain tensors goes straight to `_eager`, since PyTorch's dispatcher takes several times as
long as a launch. Every other call goes through a registered operator, whose kernel is `_eager` too.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_compiling
from torch.overrides import handle_torch_function, has_torch_function

from . import _checks, _eager, _operators, _rules
from ._recipe import Operands, Quantization, Recipe
from ._torch_state import (
    is_in_forward_mode,
    is_plain,
    is_transforming,
    needs_gradient,
    torch_func_transforms,
)


def _operator(t: Operands, r: Recipe) -> Tensor:
    y: Tensor = torch.ops.fwt_cuda.transform.default(*_operators.pack(t, r))
    return y


def _save(ctx: Any, t: Operands, r: Recipe) -> None:
    ctx.recipe, ctx.dtype = r, t.x.dtype
    # Only the other operands' gradients need x, and keeping it would cost an activation's memory.
    others = t[1:]
    needs_x = any([m is not None and m.requires_grad for m in others])
    ctx.save_for_backward(t.x if needs_x else None, *others)


def _gradients(ctx: Any, gradient: Tensor, needed: Operands) -> Sequence[Tensor | None]:
    t = Operands(*ctx.saved_tensors)
    return _rules.backward(transform, t, ctx.recipe, gradient, ctx.dtype, needed)


class Transform(torch.autograd.Function):
    """Its arguments are the four operands and the recipe.

    A registered operator has only backward mode, so torch.func and forward mode need this class.
    """

    @staticmethod
    def forward(*arguments: Any) -> Tensor:
        t, r = Operands(*arguments[:4]), arguments[4]
        return _eager.transform(t, r) if not is_compiling() and is_plain(t) else _operator(t, r)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        t = Operands(*inputs[:4])
        _save(ctx, t, inputs[4])
        ctx.save_for_forward(*t)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *_gradients(ctx, gradients[0], Operands(*ctx.needs_input_grad[:4])), None

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        t = Operands(*ctx.saved_tensors)
        return _rules.jvp(transform, t, ctx.recipe, Operands(*tangents[:4]))

    @staticmethod
    def vmap(info: Any, in_dims: tuple[Any, ...], *arguments: Any) -> tuple[Tensor, int]:
        t, axes = Operands(*arguments[:4]), Operands(*in_dims[:4])
        return _rules.vmap(transform, t, arguments[4], info.batch_size, axes), 0


# Function.apply takes longer than a launch to prepare for torch.func, and then calls this.
_apply_without_torch_func: Any = super(torch.autograd.Function, Transform).apply


def _operator_setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    _save(ctx, *_operators.unpack(*inputs))


def _operator_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    needed, _ = _operators.unpack(*ctx.needs_input_grad)
    for_x, *for_others = _gradients(ctx, gradient, needed)
    return for_x, None, None, *for_others, *[None] * (len(Recipe._fields) - 2)


torch.library.register_autograd(
    "fwt_cuda::transform", _operator_backward, setup_context=_operator_setup_context
)


def with_all_rules(*arguments: Any) -> Tensor:
    """Takes the operator's arguments, since only such plain values can be in a compiler's graph."""
    t, r = _operators.unpack(*arguments)
    return Transform.apply(*t, r)  # type: ignore[no-any-return, no-untyped-call]


def _traced_transform(t: Operands, r: Recipe) -> Tensor:
    if is_compiling():
        from . import _dynamo

        transforms = _dynamo.transforms_being_traced()
    else:
        transforms = torch_func_transforms()
    # PyTorch cannot functionalize an autograd.Function.
    if (transforms or is_in_forward_mode()) and "Functionalize" not in transforms:
        return with_all_rules(*_operators.pack(t, r))
    return _operator(t, r)


def transform(t: Operands, r: Recipe, out: Tensor | None = None) -> Tensor:
    tensors = t if out is None else (*t, out)
    is_traced = is_compiling()
    # A mode such as torch.set_default_device's sees this one call, and is off for all inside it.
    if not is_traced and has_torch_function(tensors):
        return handle_torch_function(transform, tensors, t, r, out)  # type: ignore[no-any-return]

    is_differentiated = needs_gradient(tensors)
    if is_differentiated and out is not None:
        raise RuntimeError("out= cannot be used where a gradient is needed")
    if is_traced or is_transforming() or not is_plain(tensors):
        _checks.check_transform(t, r, out)
        y = _traced_transform(t, r)
        return y if out is None else out.copy_(y)
    if is_differentiated:
        return _apply_without_torch_func(*t, r)  # type: ignore[no-any-return]
    return _eager.transform(t, r, out)


def quantize(
    t: Operands,
    r: Recipe,
    q: Quantization,
    tensor_scale: Tensor | None,
    out: Sequence[Tensor] | None,
) -> Sequence[Tensor]:
    """Returns the tensors that `_formats.quantized_results` describes."""
    tensors = (*t, tensor_scale, *(out or ()))
    is_traced = is_compiling()
    if not is_traced and has_torch_function(tensors):
        return handle_torch_function(quantize, tensors, t, r, q, tensor_scale, out)  # type: ignore[no-any-return]
    if not is_traced and not is_transforming() and is_plain(tensors):
        return _eager.quantize(t, r, q, tensor_scale, out)

    _checks.check_quantize(t, r, q, tensor_scale, out)
    arguments = [
        argument.detach() if isinstance(argument, Tensor) else argument
        for argument in (tensor_scale, *_operators.pack(t, r))
    ]
    results: Sequence[Tensor] = torch.ops.fwt_cuda.quantize.default(*q, *arguments)
    if out is None:
        return results if q.format == "nvfp4" and tensor_scale is None else results[:2]
    return [target.copy_(results[i]) for i, target in enumerate(out)]
