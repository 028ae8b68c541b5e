"""Refuses a call that has no right result.

Plans and traced calls both come here, so a call is refused in the same words eagerly, under a
compiler and on meta tensors.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from . import _formats, _library, _torch_state
from ._recipe import AUTO, Operands, Quantization, Recipe, order_of


def _check_is_tensor(name: str, value: object) -> None:
    if not isinstance(value, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(value).__name__}")


def check_input(x: Tensor, dim: int) -> None:
    _check_is_tensor("x", x)
    if x.device.type not in (_torch_state.DEVICE_TYPE, "meta"):
        raise ValueError(f"the transform needs a CUDA tensor, and this one is on {x.device}")
    if x.dtype not in _formats.TYPES:
        raise TypeError(f"the transform does not take {x.dtype}")
    if not -x.ndim <= dim < x.ndim:
        raise IndexError(f"a tensor with {x.ndim} axes has no dim {dim}")


def _check_operand(name: str, operand: Tensor, shapes: list[tuple[int, ...]], x: Tensor) -> None:
    _check_is_tensor(name, operand)
    if not any([operand.shape == shape for shape in shapes]) or operand.device != x.device:
        raise ValueError(
            f"{name} must have the shape {' or '.join(map(str, shapes))} and be on {x.device}. "
            f"It has {tuple(operand.shape)}, on {operand.device}"
        )
    if operand.is_complex() or (
        operand.is_floating_point() and x.dtype in (torch.int32, torch.int64)
    ):
        raise TypeError(f"{name} cannot be {operand.dtype} for an input of {x.dtype}")


def _check_length(length: int, order: int, block: int, pad: bool) -> None:
    def is_allowed(size: int) -> bool:
        # A power of two divides any larger one. PyTorch 2.4 has no & for symbolic sizes.
        is_whole = size % order == 0
        return order == AUTO or size == 0 or (is_whole and (1 << 62) % (size // order) == 0)

    if block < 0 or (block and not is_allowed(block)):
        raise ValueError(
            f"block must be {order} times a power of two with a matrix of that order, not {block}"
            if order > 1
            else f"with no matrix=, block must be a power of two, not {block}"
        )
    if not (pad or (length % block == 0 if block else is_allowed(length))):
        raise ValueError(_why_padding_is_refused(int(length), order, block))


def _why_padding_is_refused(length: int, order: int, block: int) -> str:
    """Names the cause, and only those cures that work for this length."""
    cause = "it is not a power of two"
    if block:
        cause = f"block={block} does not divide it"
    elif order > 1:
        cause = f"it is not the matrix's order, {order}, times a power of two"

    cures = []
    # A compiler cannot trace a call of the library.
    if torch.compiler.is_compiling() or _library.hadamard_order(length) > 1:
        cures.append('matrix="auto" with no block')
    if length % 2 == 0:
        cures.append(f"block={length & -length} with no matrix")
    return (
        f"a length of {length} needs padding, since {cause}. "
        + (f"To keep the transform invertible, give {', or '.join(cures)}. " if cures else "")
        + "pad=True pads with zeros and cuts the result back, and so loses information"
    )


def check_built_in_order(order: int) -> None:
    """Refuses a matrix that `matrix=` does not take, and that could be mistaken for "auto"'s."""
    core = _library.hadamard_order(order)
    if order > _library.MAX_ORDER and core > 1:
        raise ValueError(
            f"a matrix has an order of up to {_library.MAX_ORDER}, not {order}. For that length, "
            f'matrix="auto" applies kron(hadamard_matrix({core}), hadamard_matrix({order // core}))'
        )


def _check_out(
    out: Sequence[Tensor], results: Sequence[_formats.Result], names: Sequence[str], x: Tensor
) -> None:
    if len(out) != len(results):
        raise ValueError(f"out must have {len(results)} tensors for this call, not {len(out)}")
    for index, (given, wanted) in enumerate(zip(out, results, strict=True)):
        _check_is_tensor("out", given)
        if given.shape != wanted.shape or given.dtype != wanted.dtype or given.device != x.device:
            raise ValueError(
                f"out must have the shape, type and device of the {names[index]}: {wanted.shape}, "
                f"{wanted.dtype}, {x.device}. "
                f"It has {tuple(given.shape)}, {given.dtype}, {given.device}"
            )


def _check_as_the_library_would(t: Operands, r: Recipe) -> None:
    """The checks that a plan or the library makes for a real tensor, but never for a meta one."""
    order_of(t, r)
    if t.x.dtype in (torch.int32, torch.int64) and r.scale != 1:
        raise ValueError(f"the scale of integers must be 1, not {r.scale}")
    if isinstance(r.scale, float) and not math.isfinite(r.scale):
        raise ValueError(f"the scale must be finite, not {r.scale}")


def check_transform(t: Operands, r: Recipe, out: Tensor | None = None) -> None:
    x, order = t.x, r.order or 1
    check_input(x, r.dim)
    length = x.shape[r.dim]
    for name, factors in ("pre", t.pre), ("post", t.post):
        if factors is not None:
            _check_operand(name, factors, [(length,), (r.block,)] if r.block else [(length,)], x)
    if t.matrix is not None:
        if not isinstance(t.matrix, Tensor):
            raise TypeError(f'matrix must be a tensor or "auto", not {type(t.matrix).__name__}')
        if t.matrix.ndim != 2 or not 1 <= t.matrix.shape[0] <= _library.MAX_ORDER:
            raise ValueError(f"matrix must be square, with 1 to {_library.MAX_ORDER} rows")
        order = t.matrix.shape[0]
        _check_operand("matrix", t.matrix, [(order, order)], x)
    _check_length(length, order, r.block, r.pad)
    if x.is_meta and not torch.compiler.is_compiling():
        _check_as_the_library_would(t, r)

    dtype = r.out_dtype or x.dtype
    if not isinstance(dtype, torch.dtype):
        raise TypeError(f"out_dtype must be a torch.dtype, not {dtype!r}")
    if dtype != x.dtype and not (
        x.is_floating_point() and dtype.is_floating_point and dtype in _formats.TYPES
    ):
        raise TypeError(f"the transform cannot turn {x.dtype} into {dtype}")
    if out is not None:
        _check_out([out], [_formats.transformed_result(x, r)], ["result"], x)


def _check_group(q: Quantization, length: int) -> None:
    form, group = _formats.FORMATS[q.format], _formats.group_of(q, length)
    has_fixed_group = q.format in ("mxfp4", "nvfp4")
    if has_fixed_group and group != form.default_group:
        raise ValueError(f'the group of "{q.format}" is always {form.default_group}, not {group}')
    if has_fixed_group and length % group != 0:
        raise ValueError(f'"{q.format}" needs a length that {group} divides, not {length}')
    if group < 0 or length % group != 0 or (group != length and group % 8 != 0):
        raise ValueError(
            f"the group must be the length, {length}, or a multiple of 8 that divides it, "
            f"not {group}"
        )
    if length % form.values_in_byte != 0:
        raise ValueError(f'"{q.format}" packs two values into a byte, and needs an even length')


def _check_scale_options(q: Quantization, tensor_scale: Tensor | None) -> None:
    """An option that the format would ignore is refused, since its caller expects other scales."""
    if q.scale_layout not in _formats.SCALE_LAYOUTS:
        raise ValueError(
            f"scale_layout must be one of {', '.join(_formats.SCALE_LAYOUTS)}, not {q.scale_layout}"
        )
    for option, is_used, formats in (
        ("clip", q.clip != 1, ("int8", "int4")),
        ("power_of_two", q.power_of_two, ("fp8",)),
        ("round_up", q.round_up, ("mxfp4",)),
        ("tensor_scale", tensor_scale is not None, ("nvfp4",)),
        ('scale_layout="tiles"', q.scale_layout == "tiles", ("mxfp4", "nvfp4")),
    ):
        if is_used and q.format not in formats:
            raise ValueError(f"{option} is for {' and '.join(formats)}, not for {q.format}")
    if not 0 < q.clip <= 1:
        raise ValueError(f"clip must be above 0 and at most 1, not {q.clip}")


def check_quantize(
    t: Operands,
    r: Recipe,
    q: Quantization,
    tensor_scale: Tensor | None,
    out: Sequence[Tensor] = (),
) -> None:
    check_transform(t, r)
    x = t.x
    if q.format not in _formats.FORMATS:
        raise ValueError(f"format must be one of {', '.join(_formats.FORMATS)}, not {q.format}")
    if x.dtype not in _formats.FUSED_TYPES:
        raise TypeError(f"hadamard_quantize takes float16, bfloat16 or float32, not {x.dtype}")
    if r.dim % x.ndim != x.ndim - 1 or x.shape[-1] == 0:
        raise ValueError("quantising needs the last axis, with a length of at least 1")
    _check_group(q, x.shape[-1])
    _check_scale_options(q, tensor_scale)
    if tensor_scale is not None and (
        not isinstance(tensor_scale, Tensor)
        or tensor_scale.numel() != 1
        or tensor_scale.dtype != torch.float32
        or tensor_scale.device != x.device
    ):
        raise ValueError(f"tensor_scale must be a tensor of one float32 on {x.device}")
    if out:
        results = _formats.quantized_results(x, q, tensor_scale)
        _check_out(out, results, ["values", "scales", "tensor scale"], x)
