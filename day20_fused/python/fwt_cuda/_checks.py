"""Refuses a call that has no right result.

The public functions and the registered operators both come here, so a call is refused in the same
way eagerly, under a compiler and on meta tensors.
"""

import torch

from . import _eager, _library, _tensors
from ._recipe import AUTO, Operands, Recipe

Tensor = torch.Tensor


def check_input(x: Tensor, dim: int) -> None:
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


def _check_length(length: int, order: int, block: int, pad: bool) -> None:
    def is_allowed(size: int) -> bool:
        return order == AUTO or (size % order == 0 and (size // order) & (size // order - 1) == 0)

    if block < 0 or (block and not is_allowed(block)):
        raise ValueError(f"block must be {max(order, 1)} times a power of two, not {block}")
    if not (pad or (length % block == 0 if block else is_allowed(length))):
        raise ValueError(
            f'a length of {length} needs padding. Keep the transform invertible with matrix="auto" '
            "or a block= that divides the length. Or give pad=True, which pads with zeros and cuts "
            "the result back, and so loses information"
        )


def check_transform(t: Operands, r: Recipe) -> Recipe:
    """Returns the recipe with a `dim` that is not negative."""
    x, order = t.x, r.order or 1
    check_input(x, r.dim)
    length = x.shape[r.dim]
    if t.pre is not None:
        _check_operand("pre", t.pre, (length,), x)
    if t.post is not None:
        _check_operand("post", t.post, (length,), x)
    if t.matrix is not None:
        if t.matrix.ndim != 2 or not 1 <= t.matrix.shape[0] <= _library.MAX_ORDER:
            raise ValueError(f"matrix must be square, with 1 to {_library.MAX_ORDER} rows")
        order = t.matrix.shape[0]
        _check_operand("matrix", t.matrix, (order, order), x)
    _check_length(length, order, r.block, r.pad)

    dtype = r.out_dtype or x.dtype
    if dtype != x.dtype and not (
        x.is_floating_point() and dtype.is_floating_point and dtype in _tensors.TYPES
    ):
        raise TypeError(f"the transform cannot turn {x.dtype} into {dtype}")
    return r if r.dim >= 0 else r._replace(dim=r.dim + x.ndim)


def check_quantize(
    t: Operands, r: Recipe, name: str, group: int, clip: float, power_of_two: bool
) -> Recipe:
    """Likewise. A `group` of 0 stands for the format's default."""
    r = check_transform(t, r)
    x, length, is_integer = t.x, t.x.shape[-1], name in ("int8", "int4")
    if name not in _eager.FORMATS:
        raise ValueError(f"format must be one of {', '.join(_eager.FORMATS)}, not {name}")
    if x.dtype not in _tensors.FUSED_TYPES:
        raise TypeError(f"hadamard_quantize takes float16, bfloat16 or float32, not {x.dtype}")
    if r.dim != x.ndim - 1 or length == 0:
        raise ValueError("quantising needs the last axis, with a length of at least 1")

    form = _eager.FORMATS[name]
    group = group or form.group or length
    if group < 0 or length % group != 0 or (group != length and group % 8 != 0):
        raise ValueError(
            f"the group must be the length, {length}, or a multiple of 8 that divides it, "
            f"not {group}"
        )
    if name == "mxfp4" and group != form.group:
        raise ValueError(f'the group of "mxfp4" is always {form.group}, not {group}')
    if length % form.in_byte != 0:
        raise ValueError(f'"{name}" packs two values into a byte, and needs an even length')
    if not (0 < clip <= 1 if is_integer else clip == 1):
        raise ValueError('clip is for "int8" and "int4", and must be above 0 and at most 1')
    if power_of_two and name != "fp8":
        raise ValueError(f'power_of_two is for "fp8". The scales of "{name}" have their own rule')
    return r
