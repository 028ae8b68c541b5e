"""The fast Walsh-Hadamard transform of PyTorch tensors on a CUDA device."""

from typing import Any

import torch

from . import _tensors

__all__ = ["hadamard_transform"]

torch.library.define("fwt_cuda::transform", "(Tensor x, float scale, int dim) -> Tensor")
torch.library.impl("fwt_cuda::transform", "cuda", _tensors.transform)
torch.library.custom_op(
    "fwt_cuda::transform_into", _tensors.transform_into, mutates_args=["out"], device_types="cuda"
)

# PyTorch's own handling of lazy conjugates and negations fails on an operator with no result.
_operators = torch.library.Library("fwt_cuda", "IMPL")  # type: ignore[no-untyped-call]
for _key in ("Conjugate", "Negative"):
    _operators.impl("transform_into", torch.library.fallthrough_kernel, _key)  # type: ignore[no-untyped-call]


def _shape_of_result(x: torch.Tensor, scale: float, dim: int) -> torch.Tensor:
    return torch.empty_like(x, memory_format=torch.contiguous_format)


def _remember(ctx: Any, inputs: tuple[torch.Tensor, float, int], output: torch.Tensor) -> None:
    _, ctx.scale, ctx.dim = inputs


def _backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
    # H is real and symmetric, and so is the corner of it that a padded length uses.
    return torch.ops.fwt_cuda.transform(gradient, ctx.scale, ctx.dim), None, None


torch.library.register_fake("fwt_cuda::transform", _shape_of_result)
torch.library.register_autograd("fwt_cuda::transform", _backward, setup_context=_remember)


def hadamard_transform(
    x: torch.Tensor, scale: float = 1.0, *, dim: int = -1, out: torch.Tensor | None = None
) -> torch.Tensor:
    """Multiplies each vector along `dim` by `scale` times the Hadamard matrix, in natural order.

    A length that is no power of two is padded with zeros to the next one, and the result is cut
    back. That loses information: the transform is then not orthogonal, nor its own inverse.

    Args:
        x: A CUDA tensor of float16, bfloat16, float32, float64, complex64, complex128, int32 or
            int64. Integers wrap round, and their scale must be 1.
        scale: Multiplies the result.
        dim: The axis to transform.
        out: Takes the result, and may be `x`. As in PyTorch, gradients do not flow through it.
    """
    if not (x.is_cuda or x.is_meta):
        raise ValueError(f"hadamard_transform needs a CUDA tensor, and this one is on {x.device}")
    if x.dtype not in _tensors.TYPES:
        raise TypeError(f"hadamard_transform does not take {x.dtype}")
    if not -x.ndim <= dim < x.ndim:
        raise IndexError(f"hadamard_transform: a tensor with {x.ndim} axes has no dim {dim}")
    if out is None:
        result: torch.Tensor = torch.ops.fwt_cuda.transform.default(x, scale, dim % x.ndim)
        return result

    if out.shape != x.shape or out.dtype != x.dtype or out.device != x.device:
        raise ValueError("hadamard_transform: out must have the shape, type and device of x")
    if torch.is_grad_enabled() and (x.requires_grad or out.requires_grad):
        raise RuntimeError("hadamard_transform: out= cannot be used where a gradient is needed")
    torch.ops.fwt_cuda.transform_into.default(x, scale, dim % x.ndim, out)
    return out
