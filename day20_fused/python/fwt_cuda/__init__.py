"""The fast Walsh-Hadamard transform of PyTorch tensors on a CUDA device."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from . import _dispatch
from ._arguments import count, order_named, with_any_scale
from ._library import FAMILY_QUAROT
from ._recipe import Fields

__all__ = ["hadamard_matrix", "hadamard_quantize", "hadamard_transform"]


def hadamard_matrix(
    order: int, *, dtype: torch.dtype = torch.float32, device: torch.device | str | None = None
) -> Tensor:
    """The built-in Hadamard matrix of that order, with entries of 1 and -1.

    It is a value for `matrix=`, and that of QuIP# and QuaRot where they have one. It is not the
    whole transform of a length: for 96, `matrix="auto"` takes `hadamard_matrix(12)`, and applies
    `kron(hadamard_matrix(12), hadamard_matrix(8))`. An order above 256 is refused if "auto" gives
    that length another matrix, and any order above 4096 is refused.

    With no `device`, it is on PyTorch's default device.
    """
    on_cpu = torch.ops.fwt_cuda.matrix.default(count("order", order))
    matrix = torch.empty(order, order, dtype=dtype, device=device)
    if not matrix.dtype.is_signed:
        raise TypeError(f"{dtype} cannot hold the matrix's entries of -1")
    return matrix.copy_(on_cpu)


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
        pre: A real factor for each element of a vector, or for each element of one `block`.
        post: The same for the result.
        out_dtype: The result's type, if it is another than that of `x`. Both must be real floats.
        pad: Pads a length that does not suit with zeros, and cuts the result back. That loses
            information, so such a length is refused unless this is True.
    """
    order, block = 0, 0 if block is None else count("block", block)
    if isinstance(matrix, str):
        order, matrix = order_named(matrix), None
    t: Fields = x, matrix, pre, post
    r: Fields = scale, dim, order, FAMILY_QUAROT, transpose, block, pad, out_dtype
    if type(scale) is not float:
        t, r = with_any_scale(t, r)
    return _dispatch.transform(t, r, out)


def hadamard_quantize(
    x: Tensor,
    format: Literal["fp8", "int8", "int4", "mxfp4", "nvfp4"],
    scale: float | Tensor = 1.0,
    *,
    group: int | None = None,
    clip: float = 1.0,
    power_of_two: bool = False,
    round_up: bool = False,
    scale_layout: Literal["rows", "columns", "tiles"] = "rows",
    tensor_scale: Tensor | None = None,
    out: Sequence[Tensor] | None = None,
    matrix: Tensor | Literal["auto"] | None = None,
    transpose: bool = False,
    block: int | None = None,
    pre: Tensor | None = None,
    post: Tensor | None = None,
    pad: bool = False,
) -> tuple[Tensor, ...]:
    """Transforms along the last axis, and quantises the float32 results.

    That is one launch if a block, by default the whole vector, and a group both fit in an SM's
    shared memory as float32. Otherwise the transform comes first, and further launches quantise.

    Returns `(values, scales)` with a scale for each group, and for "nvfp4"
    `(values, scales, tensor_scale)`. None of them has a gradient. `fwt.h` gives each format's rule,
    and what becomes of zeros, infinities and NaN.

    Args:
        x: A CUDA tensor of float16, bfloat16 or float32.
        format: "fp8" gives float8_e4m3fn and "int8" int8. The others give uint8, with the even
            element in the low half. The scales are float32, but for "mxfp4" they are E8M0 in uint8,
            and for "nvfp4" float8_e4m3fn.
        scale: As in `hadamard_transform`, like all arguments after `out`.
        group: So many neighbours share a scale: the length, or a multiple of 8 that divides it. By
            default 128 for "fp8", and the length for integers. "mxfp4" takes only 32, and "nvfp4"
            only 16.
        clip: For integers, a factor on the scale: above 0 and at most 1.
        power_of_two: For "fp8", rounds each scale up to a power of two.
        round_up: For "mxfp4", takes the scale 2^ceil(log2(amax / 6)), which clamps no value.
        scale_layout: With "rows" the scales have the shape of `x`, with groups for elements.
            "columns" has the same shape, with the last axis running slowest in memory, as
            `torch._scaled_mm` takes FP8's. "tiles" is for "mxfp4" and "nvfp4": a flat array of the
            128 x 4 tiles that block-scaled GEMMs take.
        tensor_scale: For "nvfp4", one float32 on the device, such that a result is about
            value * scale * tensor_scale. Results beyond 2688 times it are clamped. By default a
            first pass over `x` finds it. Give the reciprocal of vLLM's or QuTLASS's global scale.
        out: Takes the results: `(values, scales)`, and third a tensor scale that the call finds,
            which has the shape `()`.
    """
    if isinstance(out, Tensor):
        raise TypeError("out must be a pair of tensors, (values, scales), not one tensor")
    order, block = 0, 0 if block is None else count("block", block)
    if isinstance(matrix, str):
        order, matrix = order_named(matrix), None
    t: Fields = x, matrix, pre, post
    r: Fields = scale, -1, order, FAMILY_QUAROT, transpose, block, pad, None
    if type(scale) is not float:
        t, r = with_any_scale(t, r)
    group = 0 if group is None else count("group", group)
    q = format, group, clip, power_of_two, round_up, scale_layout
    results = _dispatch.quantize(t, r, q, tensor_scale, () if out is None else tuple(out))
    return tuple(results) if tensor_scale is None else (*results, tensor_scale)
