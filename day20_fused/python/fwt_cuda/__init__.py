"""The fast Walsh-Hadamard transform of PyTorch tensors on a CUDA device."""

from typing import Literal

import torch

from . import _checks, _direct, _library, _operators
from ._recipe import AUTO, Operands, Recipe, built_in_matrix

__all__ = ["hadamard_matrix", "hadamard_quantize", "hadamard_transform"]

Tensor = torch.Tensor


def hadamard_matrix(
    order: int, *, dtype: torch.dtype = torch.float32, device: torch.device | str | None = None
) -> Tensor:
    """The built-in Hadamard matrix of that order, with entries of 1 and -1.

    It is the one that `matrix="auto"` takes, and that of QuIP# and QuaRot where they have one.
    """
    return built_in_matrix(order, _library.FAMILY_QUAROT).to(dtype=dtype, device=device)


def _split_matrix(matrix: Tensor | str | None) -> tuple[Tensor | None, int]:
    """The caller's own matrix, and the recipe's order."""
    if not isinstance(matrix, str):
        return matrix, 0
    if matrix != "auto":
        raise ValueError(f'matrix must be a tensor or "auto", not "{matrix}"')
    return None, AUTO


def _count(name: str, value: int | None) -> int:
    """As the operators take it, with 0 for the default."""
    if value is not None and value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return value or 0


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
    pad: bool = False,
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
        pad: Pads a length that does not suit with zeros, and cuts the result back. That loses
            information, so such a length is refused unless this is True.
    """
    has_no_tensors = out is None and matrix is None and pre is None and post is None
    if has_no_tensors and dim == -1 and block is None and out_dtype is None:
        length = _direct.length_of(x, scale)
        if length and length & (length - 1) == 0:
            return _direct.transform(x, scale, length)

    is_tensor = _must_stay_a_tensor(scale)
    number = 1.0 if is_tensor else scale.item() if isinstance(scale, Tensor) else scale
    matrix_tensor, order = _split_matrix(matrix)
    t, dtype = Operands(x, matrix_tensor, pre, post), out_dtype or x.dtype
    family, size = _library.FAMILY_QUAROT, _count("block", block)
    r = _checks.check_transform(
        t, Recipe(number, dim, order, family, transpose, size, bool(pad), out_dtype)
    )
    if out is not None:
        if out.shape != x.shape or out.dtype != dtype or out.device != x.device:
            raise ValueError("out must have the shape, type and device of x, or the type out_dtype")
        if _operators.needs_gradient(*t, out, scale if isinstance(scale, Tensor) else None):
            raise RuntimeError("out= cannot be used where a gradient is needed")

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
    pad: bool = False,
) -> tuple[Tensor, Tensor]:
    """Transforms along the last axis, and quantises the float32 results.

    That is one launch if a block, by default the whole vector, fits in an SM's shared memory as
    float32. A longer block is transformed first, and quantised in a further launch. A group must
    always fit.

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
    matrix_tensor, order = _split_matrix(matrix)
    t = Operands(x, matrix_tensor, pre, post)
    family, size = _library.FAMILY_QUAROT, _count("block", block)
    r = Recipe(scale, x.ndim - 1, order, family, transpose, size, bool(pad))
    rounding = format, _count("group", group), clip, power_of_two
    return _operators.apply_quantized(t, _checks.check_quantize(t, r, *rounding), *rounding)
