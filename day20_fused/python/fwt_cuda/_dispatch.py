"""Sends each call the eager way or the traced way, and connects both ways to autograd.

A call on plain tensors that nothing watches goes straight to `_eager`, since PyTorch's dispatcher
takes several times as long as a launch. Every other call goes through a registered operator, whose
kernel is `_eager` too.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_compiling
from torch.overrides import handle_torch_function, has_torch_function

from . import _checks, _eager, _operators, _rules
from ._layouts import describe
from ._recipe import Fields, Operands, Quantization, Recipe
from ._torch_state import is_in_forward_mode, is_watched, needs_gradient, torch_func_transforms

_OUT_HAS_NO_GRADIENT = "out= cannot be used where a gradient is needed"


def _save(ctx: Any, t: Fields, r: Fields) -> None:
    x, matrix, pre, post = t
    ctx.recipe, ctx.dtype = r, x.dtype
    if not (matrix is pre is post is None):
        # Only the other operands' gradients need x, and keeping it costs an activation's memory.
        needs_x = any([m is not None and m.requires_grad for m in (matrix, pre, post)])
        ctx.save_for_backward(x if needs_x else None, matrix, pre, post)


def _gradients(ctx: Any, gradient: Tensor, needed: Fields) -> Sequence[Tensor | None]:
    t, r = Operands(*ctx.saved_tensors or [None]), Recipe(*ctx.recipe)
    return _rules.backward(transform, t, r, gradient, ctx.dtype, Operands(*needed))


class EagerTransform(torch.autograd.Function):
    """The eager way with a gradient. It takes the four operands, the recipe and the layouts."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> Tensor:
        t, r, layouts = arguments[:4], arguments[4], arguments[5]
        _save(ctx, t, r)
        return _eager.transform(t, r, None, layouts)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *_gradients(ctx, gradients[0], ctx.needs_input_grad[:4]), None, None


# Function.apply takes as long as a launch to prepare for torch.func, and then calls this.
_eager_with_gradient: Any = super(torch.autograd.Function, EagerTransform).apply


class TracedTransform(torch.autograd.Function):
    """The operator, with the rules that torch.func and forward mode need and an operator lacks."""

    @staticmethod
    def forward(*arguments: Any) -> Tensor:
        return torch.ops.fwt_cuda.transform.default(*arguments)  # type: ignore[no-any-return]

    @staticmethod
    def setup_context(ctx: Any, inputs: Fields, output: Tensor) -> None:
        t, r = _operators.unpack(*inputs)
        _save(ctx, t, r)
        ctx.save_for_forward(*t)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        needed, _ = _operators.unpack(*ctx.needs_input_grad)
        for_x, *for_others = _gradients(ctx, gradients[0], needed)
        return for_x, None, None, *for_others, *[None] * (len(Recipe._fields) - 2)

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        t = Operands(*ctx.saved_tensors)
        return _rules.jvp(transform, t, ctx.recipe, _operators.unpack(*tangents)[0])

    @staticmethod
    def vmap(info: Any, in_dims: Fields, *arguments: Any) -> tuple[Tensor, int]:
        (t, r), (axes, _) = _operators.unpack(*arguments), _operators.unpack(*in_dims)
        return _rules.vmap(transform, t, r, info.batch_size, axes), 0


torch.library.register_autograd(
    "fwt_cuda::transform", TracedTransform.backward, setup_context=TracedTransform.setup_context
)


def with_all_rules(*arguments: Any) -> Tensor:
    """A plain function, which a compiler's graph can hold."""
    return TracedTransform.apply(*arguments)  # type: ignore[no-any-return, no-untyped-call]


def _traced_transform(t: Operands, r: Recipe, out: Tensor | None) -> Tensor:
    _checks.check_transform(t, r, out)
    if out is not None and needs_gradient((*t, out)):
        raise RuntimeError(_OUT_HAS_NO_GRADIENT)
    if is_compiling():
        from . import _dynamo

        transforms = _dynamo.transforms_being_traced()
    else:
        transforms = torch_func_transforms()

    # PyTorch cannot functionalize an autograd.Function.
    if (transforms or is_in_forward_mode()) and "Functionalize" not in transforms:
        y = with_all_rules(*_operators.pack(t, r))
    else:
        y = torch.ops.fwt_cuda.transform.default(*_operators.pack(t, r))
    return y if out is None else out.copy_(y)


def transform(t: Fields, r: Fields, out: Tensor | None = None) -> Tensor:
    """`t` has the fields of `Operands`, and `r` those of `Recipe`."""
    tensors, layouts = (*t, out), None
    if not is_compiling():
        # A mode such as torch.set_default_device's sees this one call, and is off inside it.
        if has_torch_function(tensors):
            return handle_torch_function(transform, tensors, t, r, out)  # type: ignore[no-any-return]
        layouts = None if is_watched() else describe(tensors)

    if layouts is None:
        return _traced_transform(Operands(*t), Recipe(*r), out)
    if not needs_gradient(tensors):
        return _eager.transform(t, r, out, layouts)
    if out is not None:
        raise RuntimeError(_OUT_HAS_NO_GRADIENT)
    return _eager_with_gradient(*t, r, layouts)  # type: ignore[no-any-return]


def _traced_quantize(
    t: Operands, r: Recipe, q: Quantization, tensor_scale: Tensor | None, out: Sequence[Tensor]
) -> Sequence[Tensor]:
    _checks.check_quantize(t, r, q, tensor_scale, out)
    arguments = [
        argument.detach() if isinstance(argument, Tensor) else argument
        for argument in (tensor_scale, *_operators.pack(t, r))
    ]
    results: Sequence[Tensor] = torch.ops.fwt_cuda.quantize.default(*q, *arguments)
    if out:
        return [target.copy_(results[i]) for i, target in enumerate(out)]
    return results if q.format == "nvfp4" and tensor_scale is None else results[:2]


def quantize(
    t: Fields, r: Fields, q: Fields, tensor_scale: Tensor | None, out: Sequence[Tensor]
) -> Sequence[Tensor]:
    """Like `transform`, with the fields of `Quantization` in `q`. `out` may be empty."""
    if not is_compiling():
        tensors = (*t, tensor_scale, *out)
        if has_torch_function(tensors):
            return handle_torch_function(quantize, tensors, t, r, q, tensor_scale, out)  # type: ignore[no-any-return]
        if not is_watched() and (layouts := describe(tensors)):
            return _eager.quantize(t, r, q, tensor_scale, out, layouts)
    return _traced_quantize(Operands(*t), Recipe(*r), Quantization(*q), tensor_scale, out)
