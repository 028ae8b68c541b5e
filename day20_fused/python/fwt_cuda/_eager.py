"""The operators' work on real tensors: one call of the library if it can, and else several."""

from typing import NamedTuple

import torch

from . import _library, _tensors
from ._recipe import Operands, Recipe, block_of, built_in_matrix, order_of


class Format(NamedTuple):
    """A quantised output."""

    number: int  # In fwt_format.
    values: torch.dtype
    in_byte: int
    scales: torch.dtype
    group: int  # The default; 0 for the whole length.


FORMATS = {
    "fp8": Format(0, torch.float8_e4m3fn, 1, torch.float32, 128),
    "int8": Format(1, torch.int8, 1, torch.float32, 0),
    "int4": Format(2, torch.uint8, 2, torch.float32, 0),
    "mxfp4": Format(3, torch.uint8, 2, torch.uint8, 32),
}


def new_result(x: torch.Tensor, out_dtype: torch.dtype | None) -> torch.Tensor:
    return torch.empty_like(x, dtype=out_dtype, memory_format=torch.contiguous_format)


def transform(t: Operands, r: Recipe) -> torch.Tensor:
    """A new, contiguous tensor."""
    out = new_result(t.x, r.out_dtype)
    if not _tensors.try_transform(t, r, out):
        out.copy_(_in_steps(t, r))
    return out


def in_blocks(x: torch.Tensor, order: int, block: int) -> torch.Tensor:
    """Pads the last axis, and splits it into blocks of `order` rows."""
    block = block_of(x.shape[-1], order, block)
    x = torch.nn.functional.pad(x, (0, -x.shape[-1] % block))
    return x.reshape(*x.shape[:-1], x.shape[-1] // block, order, block // order)


def product(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """`a @ b` in float64, which neither autocast nor PyTorch's TF32 setting makes less precise."""
    wide = torch.promote_types(b.dtype, torch.float64)
    return (a.to(wide) @ b.to(wide)).to(b.dtype)


def _in_steps(t: Operands, r: Recipe) -> torch.Tensor:
    """For the types, axes and lengths for which the library has only the plain transform."""
    x, last, order = t.x.movedim(r.dim, -1), t.x.ndim - 1, order_of(t, r)
    if r.dim != last:
        return transform(t._replace(x=x), r._replace(dim=last)).movedim(-1, r.dim)

    is_narrow = x.dtype in (torch.float16, torch.bfloat16)
    wide = torch.promote_types(torch.float32 if is_narrow else x.dtype, r.out_dtype or x.dtype)
    x = x.to(wide) if t.pre is None else x.to(wide) * t.pre.to(wide)
    parts = in_blocks(x, order, r.block).resolve_conj().resolve_neg().contiguous()
    y = new_result(parts, None)
    _library.check(_tensors.Call(Operands(parts), Recipe(r.scale, parts.ndim - 1)).transform(y))
    if order > 1 or t.matrix is not None:
        matrix = built_in_matrix(order, r.family) if t.matrix is None else t.matrix
        matrix = (matrix.T if r.transpose else matrix).to(y)
        if y.is_floating_point() or y.is_complex():
            y = product(matrix, y)
        else:  # PyTorch has no product of integer matrices on a GPU.
            y = sum((matrix[:, k, None] * y[..., k, None, :] for k in range(order)), 0 * y)
    y = y.flatten(-3)[..., : x.shape[-1]]
    return y if t.post is None else y * t.post.to(wide)


def new_quantized(x: torch.Tensor, name: str, group: int) -> tuple[torch.Tensor, torch.Tensor]:
    form, length = FORMATS[name], x.shape[-1]
    group = group or form.group
    return (
        x.new_empty((*x.shape[:-1], length // form.in_byte), dtype=form.values),
        x.new_empty((*x.shape[:-1], length // group if group else 1), dtype=form.scales),
    )


def quantize(
    t: Operands, r: Recipe, name: str, group: int, clip: float, power_of_two: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """Along the last axis, whose length is not 0."""
    values, scales = new_quantized(t.x, name, group)

    def attempt(call: _tensors.Call) -> int:
        o = call.options
        o.group, o.clip, o.power_of_two_scales = group, clip, power_of_two
        pointers = call.x.data_ptr(), values.data_ptr(), scales.data_ptr()
        return int(_library.quantize(*pointers, call.length, call.batch, FORMATS[name].number, o))

    if (status := attempt(_tensors.Call(t, r))) == _library.TOO_LONG:
        y = transform(t, r._replace(out_dtype=torch.float32))
        status = attempt(_tensors.Call(Operands(y), Recipe(dim=r.dim, block=1)))
    _library.check(status)
    return values, scales
