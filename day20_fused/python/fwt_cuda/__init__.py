"""The fast Walsh-Hadamard transform of PyTorch tensors on a CUDA device."""

import warnings
from typing import Literal

import torch

from . import _direct, _eager, _library, _operators, _tensors
from ._recipe import AUTO, Operands, Recipe, built_in_matrix

__all__ = ["hadamard_matrix", "hadamard_quantize", "hadamard_transform"]

Tensor = torch.Tensor

_PADDING_WARNING = (
    "this length is padded with zeros and the result is cut back, so the transform is neither "
    'orthogonal nor its own inverse. matrix="auto" or a block= that divides the length avoids '
    "that. pad=True silences this warning"
)


def hadamard_matrix(
    order: int, *, dtype: torch.dtype = torch.float32, device: torch.device | str | None = None
) -> Tensor:
    """The built-in Hadamard matrix of that order, with entries of 1 and -1.

    It is the one that `matrix="auto"` takes, and that of QuIP# and QuaRot where they have one.
    """
    return built_in_matrix(order, _library.FAMILY_QUAROT).to(dtype=dtype, device=device)


def _check_input(x: Tensor, dim: int) -> None:
    if not (x.is_cuda or x.is_meta):
        raise ValueError(f"the transform needs a CUDA tensor, and this one is on {x.device}")
    if x.dtype not in _tensors.TYPES:
        raise TypeError(f"the transform does not take {x.dtype}")
    if not -x.ndim <= dim < x.ndim:
        raise IndexError(f"a tensor with {x.ndim} axes has no dim {dim}")


def _check_operand(name: str, operand: Tensor, shape: tuple[int, ...], x: Tensor) -> None:
    if operand.shape != shape or operand.device != x.device:
        raise ValueError(
            f"{name} must have the shape {shape} and be on {x.device}. "
            f"It has {tuple(operand.shape)}, on {operand.device}"
        )
    if operand.is_complex() or (
        operand.is_floating_point() and x.dtype in (torch.int32, torch.int64)
    ):
        raise TypeError(f"{name} cannot be {operand.dtype} for an input of {x.dtype}")


def _check_length(length: int, order: int, block: int | None, pad: bool | None) -> None:
    def is_allowed(size: int) -> bool:
        return size % order == 0 and (size // order) & (size // order - 1) == 0

    if block is not None and (block < 1 or not (order == AUTO or is_allowed(block))):
        raise ValueError(f"block must be {max(order, 1)} times a power of two, not {block}")
    if pad or (length % block == 0 if block else order == AUTO or is_allowed(length)):
        return
    if pad is False:
        raise ValueError(f"a length of {length} needs padding, and pad is False")
    if not torch.compiler.is_compiling():
        warnings.warn(_PADDING_WARNING, stacklevel=4)


def _prepare(
    x: Tensor,
    dim: int,
    matrix: Tensor | str | None,
    block: int | None,
    pre: Tensor | None,
    post: Tensor | None,
    pad: bool | None,
) -> tuple[Operands, int]:
    """Checks what both calls have in common. Returns the order of a built-in matrix too."""
    _check_input(x, dim)
    length = x.shape[dim]
    if pre is not None:
        _check_operand("pre", pre, (length,), x)
    if post is not None:
        _check_operand("post", post, (length,), x)
    if matrix is None or isinstance(matrix, str):
        if matrix not in (None, "auto"):
            raise ValueError(f'matrix must be a tensor or "auto", not "{matrix}"')
        _check_length(length, 1 if matrix is None else AUTO, block, pad)
        return Operands(x, None, pre, post), 0 if matrix is None else AUTO
    if matrix.ndim != 2 or not 1 <= matrix.shape[0] <= _library.MAX_ORDER:
        raise ValueError(f"matrix must be square, with 1 to {_library.MAX_ORDER} rows")
    _check_operand("matrix", matrix, (matrix.shape[0],) * 2, x)
    _check_length(length, matrix.shape[0], block, pad)
    return Operands(x, matrix, pre, post), 0


def _must_stay_a_tensor(scale: float | Tensor) -> bool:
    """Whether taking its value would lose a derivative, or break a compiler's graph."""
    return isinstance(scale, Tensor) and (
        torch.compiler.is_compiling()
        or _operators.has_tangents()
        or _operators.needs_gradient(scale)
    )


def hadamard_transform(
    x: Tensor,
    scale: float | Tensor = 1.0,
    *,
    dim: int = -1,
    out: Tensor | None = None,
    matrix: Tensor | Literal["auto"] | None = None,
    transpose: bool = False,
    block: int | None = None,
    pre: Tensor | None = None,
    post: Tensor | None = None,
    out_dtype: torch.dtype | None = None,
    pad: bool | None = None,
) -> Tensor:
    """`scale * post * H(pre * x)` for each vector along `dim`, in natural order.

    Args:
        x: A CUDA tensor of float16, bfloat16, float32, float64, complex64, complex128, int32 or
            int64. Integers wrap round, and their scale must be 1.
        scale: Multiplies the result. A number, or a tensor that holds one.
        dim: The axis to transform.
        out: Takes the result, and may be `x`. As in PyTorch, gradients do not flow through it.
        matrix: K x K, for a length of K times a power of two. H is then its Kronecker product with
            the Hadamard matrix of that power. It is rounded to the type of `x`. "auto" takes
            `hadamard_matrix` of the smallest order that suits.
        transpose: Takes the matrix's transpose, which undoes the transform but for a factor.
        block: Transforms each run of so many elements by itself.
        pre: A real factor for each element of a vector.
        post: The same for the result.
        out_dtype: The result's type, if it is another than that of `x`. Both must be real floats.
        pad: A length that does not suit is padded with zeros, and the result is cut back. That
            loses information, so it draws a warning unless this is True. False refuses it.
    """
    has_no_tensors = out is None and matrix is None and pre is None and post is None
    if has_no_tensors and dim == -1 and block is None and out_dtype is None:
        length = _direct.length_of(x, scale)
        if length and length & (length - 1) == 0:
            return _direct.transform(x, scale, length)

    t, order = _prepare(x, dim, matrix, block, pre, post, pad)
    dtype = out_dtype or x.dtype
    if dtype != x.dtype and not (
        x.is_floating_point() and dtype.is_floating_point and dtype in _tensors.TYPES
    ):
        raise TypeError(f"the transform cannot turn {x.dtype} into {dtype}")
    if out is not None:
        if out.shape != x.shape or out.dtype != dtype or out.device != x.device:
            raise ValueError("out must have the shape, type and device of x, or the type out_dtype")
        if _operators.needs_gradient(*t, out, scale if isinstance(scale, Tensor) else None):
            raise RuntimeError("out= cannot be used where a gradient is needed")

    is_tensor = _must_stay_a_tensor(scale)
    number = 1.0 if is_tensor else scale.item() if isinstance(scale, Tensor) else scale
    r = Recipe(
        number, dim % x.ndim, order, _library.FAMILY_QUAROT, transpose, block or 0, out_dtype
    )
    if is_tensor:
        # The sums may pass float16's range before they are scaled.
        wide = torch.promote_types(dtype, torch.float32) if dtype.is_floating_point else None
        y = (
            _operators.apply(t, r._replace(out_dtype=wide)) * torch.as_tensor(scale).reshape(())
        ).to(dtype)
        return y if out is None else out.copy_(y)
    if out is None:
        return _operators.apply(t, r)
    _operators.apply_into(t, r, out)
    return out


def hadamard_quantize(
    x: Tensor,
    format: Literal["fp8", "int8", "int4", "mxfp4"],
    scale: float = 1.0,
    *,
    group: int | None = None,
    clip: float = 1.0,
    power_of_two: bool = False,
    matrix: Tensor | Literal["auto"] | None = None,
    transpose: bool = False,
    block: int | None = None,
    pre: Tensor | None = None,
    post: Tensor | None = None,
    pad: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """Transforms along the last axis, and quantises the float32 results in the same pass.

    Returns the values and a scale for each group, with no gradient. `fwt.h` gives each format's
    rule, and what becomes of zeros, infinities and NaN.

    Args:
        x: A CUDA tensor of float16, bfloat16 or float32.
        format: "fp8" gives float8_e4m3fn and "int8" int8. "int4" and "mxfp4" give uint8, with the
            even element in the low half. The scales are float32, but for "mxfp4" E8M0 in uint8.
        scale: As in `hadamard_transform`, like all arguments after `power_of_two`.
        group: So many neighbours share a scale: the length, or a multiple of 8 that divides it. By
            default 128 for "fp8", the length for integers, and for "mxfp4" its only one, 32.
        clip: For integers, a factor on the scale: above 0 and at most 1.
        power_of_two: For "fp8", rounds each scale up to a power of two.
    """
    t, order = _prepare(x, -1, matrix, block, pre, post, pad)
    if format not in _eager.FORMATS:
        raise ValueError(f"format must be one of {', '.join(_eager.FORMATS)}, not {format}")
    if x.dtype not in _tensors.FUSED_TYPES:
        raise TypeError(f"hadamard_quantize takes float16, bfloat16 or float32, not {x.dtype}")
    if x.shape[-1] == 0 or (group is not None and group < 1) or not 0 < clip <= 1:
        raise ValueError(
            "the length and the group must be at least 1, and clip above 0 and at most 1"
        )
    r = Recipe(scale, x.ndim - 1, order, _library.FAMILY_QUAROT, transpose, block or 0)
    return _operators.apply_quantized(t, r, format, group or 0, clip, power_of_two)
