"""The transform as PyTorch sees it: registered operators, their derivatives, and vmap.

The dispatcher takes longer than the library, so apply() goes round it when nobody is watching.
"""

from typing import Any

import torch
from torch.autograd import forward_ad

from . import _checks, _eager, _tensors
from ._recipe import Operands, Recipe, order_of

Tensor = torch.Tensor

_OPERANDS = "Tensor? matrix=None, Tensor? pre=None, Tensor? post=None"
_RECIPE = "int order=0, int family=0, bool transpose=False, int block=0, bool pad=False"
torch.library.define(
    "fwt_cuda::transform",
    f"(Tensor x, float scale, int dim, {_OPERANDS}, {_RECIPE}, ScalarType? out_dtype=None)"
    " -> Tensor",
)
torch.library.define(
    "fwt_cuda::quantize",
    "(Tensor x, str format, int group, float clip, bool power_of_two, "
    f"float scale, int dim, {_OPERANDS}, {_RECIPE}) -> (Tensor, Tensor)",
)


def _pack(t: Operands, r: Recipe) -> tuple[Any, ...]:
    return t.x, r.scale, r.dim, t.matrix, t.pre, t.post, *r[2:]


def _unpack(x: Tensor, scale: float, dim: int, *rest: Any) -> tuple[Operands, Recipe]:
    return Operands(x, *rest[:3]), Recipe(scale, dim, *rest[3:])


def _checked(*arguments: Any) -> tuple[Operands, Recipe]:
    t, r = _unpack(*arguments)
    return t, _checks.check_transform(t, r)


def _transform(*arguments: Any) -> Tensor:
    return _eager.transform(*_checked(*arguments))


def _shape_of_result(*arguments: Any) -> Tensor:
    t, r = _checked(*arguments)
    return _eager.new_result(t.x, r.out_dtype)


def _quantize(
    x: Tensor, name: str, group: int, clip: float, power_of_two: bool, *rest: Any
) -> tuple[Tensor, Tensor]:
    (t, r), rounding = _unpack(x, *rest), (name, group, clip, power_of_two)
    return _eager.quantize(t, _checks.check_quantize(t, r, *rounding), *rounding)


def _shape_of_quantized(
    x: Tensor, name: str, group: int, clip: float, power_of_two: bool, *rest: Any
) -> tuple[Tensor, Tensor]:
    _checks.check_quantize(*_unpack(x, *rest), name, group, clip, power_of_two)
    return _eager.new_quantized(x, name, group)


def is_watched(t: tuple[Tensor | None, ...]) -> bool:
    """Whether a compiler, a tracer, a mode or a subclass must see the operator."""
    if torch.compiler.is_compiling():
        return True
    for tensor in t:
        is_plain = type(tensor) is Tensor or type(tensor) is torch.nn.Parameter
        if tensor is not None and (
            not is_plain or tensor.is_meta or not torch._C._has_storage(tensor)
        ):
            return True
    return bool(
        torch._C._len_torch_dispatch_stack()
        or torch._C._is_torch_function_mode_enabled()
        or torch._C._get_tracing_state()
    )


def has_tangents() -> bool:
    return torch._C._are_functorch_transforms_active() or forward_ad._current_level >= 0


def needs_gradient(*tensors: Tensor | None) -> bool:
    for tensor in tensors:
        if tensor is not None and tensor.requires_grad:
            return torch.is_grad_enabled()
    return False


def _run(t: Operands, r: Recipe) -> Tensor:
    if not is_watched(t):
        return _eager.transform(t, r)
    result: Tensor = torch.ops.fwt_cuda.transform.default(*_pack(t, r))
    return result


# Dynamo would trace into the Function, and drop its derivative.
@torch._disable_dynamo  # type: ignore[attr-defined]
def _with_tangents(t: Operands, r: Recipe) -> Tensor:
    return _Transformable.apply(*_pack(t, r))  # type: ignore[no-any-return, no-untyped-call]


def apply(t: Operands, r: Recipe) -> Tensor:
    """The transform, for whoever asks."""
    if has_tangents():
        return _with_tangents(t, r)
    if is_watched(t):
        return _run(t, r)
    if needs_gradient(*t):
        return _Differentiable.apply(*_pack(t, r))  # type: ignore[no-any-return, no-untyped-call]
    return _eager.transform(t, r)


def apply_into(t: Operands, r: Recipe, out: Tensor) -> None:
    """A compiler gets a copy, since PyTorch 2.4 drops an operator that overwrites its own input."""
    if (
        has_tangents()
        or is_watched(t)
        or is_watched((out,))
        or not _tensors.try_transform(t, r, out)
    ):
        out.copy_(apply(t, r._replace(out_dtype=out.dtype)))
    else:
        torch.autograd.graph.increment_version(out)


def apply_quantized(
    t: Operands, r: Recipe, name: str, group: int, clip: float, power_of_two: bool
) -> tuple[Tensor, Tensor]:
    if not (has_tangents() or is_watched(t)):
        return _eager.quantize(t, r, name, group, clip, power_of_two)
    x, *rest = _pack(Operands(*(m if m is None else m.detach() for m in t)), r)[:-1]  # type: ignore[arg-type]
    values, scales = torch.ops.fwt_cuda.quantize.default(x, name, group, clip, power_of_two, *rest)
    return values, scales


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    t, r = _unpack(*inputs)
    ctx.recipe, ctx.dtype = r._replace(dim=r.dim % t.x.ndim), t.x.dtype
    # The input is needed only for the gradients of the other operands.
    ctx.save_for_backward(
        t.x if any(m is not None and m.requires_grad for m in t[1:]) else None, *t[1:]
    )


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    t, r = Operands(*ctx.saved_tensors), ctx.recipe
    needs_x, _, _, needs_matrix, needs_pre, needs_post = (*ctx.needs_input_grad, *[False] * 3)[:6]
    # The other operands' gradients are long sums, which 16 bits would not hold.
    wide = torch.promote_types(gradient.dtype, torch.promote_types(ctx.dtype, torch.float32))
    # H is real and symmetric, and padding and cutting back are each other's transposes.
    back = r._replace(transpose=not r.transpose, out_dtype=ctx.dtype)
    for_x = for_matrix = for_pre = for_post = None

    def summed(a: Tensor, b: Tensor, like: Tensor | None) -> Tensor:
        products = (a.to(wide) * b.conj()).real.movedim(r.dim, -1)
        return products.reshape(-1, products.shape[-1]).sum(0).to(like)

    if needs_x:
        for_x = apply(Operands(gradient, t.matrix, t.post, t.pre), back)
    if needs_pre:
        y = apply(Operands(gradient, t.matrix, t.post), back._replace(out_dtype=wide))
        for_pre = summed(y, t.x, t.pre)
    if needs_post:
        for_post = summed(
            apply(t._replace(post=None), r._replace(out_dtype=wide)), gradient, t.post
        )
    if needs_matrix:
        x, g = (
            _eager.in_blocks(
                v.to(wide).movedim(r.dim, -1) * (1 if m is None else m), order_of(t, r), r.block
            )
            for v, m in ((t.x, t.pre), (gradient, t.post))
        )
        x = apply(Operands(x), Recipe(r.scale, x.ndim - 1))
        for_matrix = (
            _eager.product(g, x.conj().transpose(-1, -2))
            .real.reshape(-1, *g.shape[-2:-1] * 2)
            .sum(0)
            .to(t.matrix)
        )
        for_matrix = for_matrix.T if r.transpose else for_matrix
    return for_x, None, None, for_matrix, for_pre, for_post, *[None] * 6


class _Differentiable(torch.autograd.Function):
    """For plain autograd. A Function of this older form takes half the time to call."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> Tensor:
        _remember(ctx, arguments, None)
        return _eager.transform(*_unpack(*arguments))

    backward = staticmethod(_backward)


class _Transformable(torch.autograd.Function):
    """For torch.func and forward mode, which a registered operator cannot serve."""

    @staticmethod
    def forward(*arguments: Any) -> Tensor:
        return _run(*_unpack(*arguments))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        t, ctx.recipe = _unpack(*inputs)
        ctx.dtype = t.x.dtype
        ctx.save_for_backward(*t)
        ctx.save_for_forward(*t)

    backward = staticmethod(_backward)

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Tensor:
        t, changes = Operands(*ctx.saved_tensors), _unpack(*tangents)[0]
        first, *rest = (
            apply(t._replace(**{name: change}), ctx.recipe)
            for name, change in zip(t._fields, changes, strict=True)
            if change is not None
        )
        return sum(rest, first)

    @staticmethod
    def vmap(info: Any, in_dims: tuple[Any, ...], *arguments: Any) -> tuple[Tensor, int]:
        (t, r), dims = _unpack(*arguments), (in_dims[0], *in_dims[3:6])
        given: tuple[Any, ...] = t  # One that has a batch is never None.
        x, matrix, pre, post = (
            m if d is None else m.movedim(d, 0) for m, d in zip(given, dims, strict=True)
        )
        if dims[1] is not None:  # Each has its own matrix, so each is a call.
            parts = [
                [
                    m if d is None else m[i]
                    for m, d in zip((x, matrix, pre, post), dims, strict=True)
                ]
                for i in range(info.batch_size)
            ]
            return torch.stack([apply(Operands(*part), r) for part in parts]), 0

        dtype = r.out_dtype or x.dtype
        x = x if dims[0] is not None else x.expand(info.batch_size, *x.shape)
        r = r._replace(dim=r.dim + 1)
        shape = [
            info.batch_size if axis == 0 else -1 if axis == r.dim else 1 for axis in range(x.ndim)
        ]
        # A product with `pre`, or a result before `post`, may pass float16's range.
        wide = torch.promote_types(x.dtype, torch.float32) if x.is_floating_point() else x.dtype
        if dims[2] is not None:
            x, pre = x.to(wide) * pre.reshape(shape), None
        if dims[3] is None:
            return apply(Operands(x, matrix, pre, post), r._replace(out_dtype=dtype)), 0
        y = apply(Operands(x, matrix, pre), r._replace(out_dtype=torch.promote_types(wide, dtype)))
        return (y * post.reshape(shape)).to(dtype), 0


torch.library.impl("fwt_cuda::transform", "cuda", _transform)
torch.library.register_fake("fwt_cuda::transform", _shape_of_result)
torch.library.register_autograd("fwt_cuda::transform", _backward, setup_context=_remember)
torch.library.impl("fwt_cuda::quantize", "cuda", _quantize)
torch.library.register_fake("fwt_cuda::quantize", _shape_of_quantized)
