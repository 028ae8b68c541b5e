"""Plans: all that can be worked out about an eager call before its data is known.

Checking a call and describing its tensors to the library takes several times as long as a launch.
Both depend only on the options and on the tensors' layouts, which a model repeats at every step.
So each plan is made once, and kept.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import _checks, _formats, _library
from ._recipe import Operands, Quantization, Recipe, order_of

# The library turns a view round as it transforms it, if no block and no group is longer than this.
_LONGEST_TURNED = 1280
# Turning longer rows pays only if this many lie side by side, so that each load fills its sectors.
_FEWEST_LONG_ROWS = 16

# A transform of a block up to this length is one pass, and needs no scratch memory.
_LONGEST_IN_ONE_PASS = 1 << 15
_LONGEST_COLUMN_IN_ONE_PASS = 1 << 12

_MAX_PLANS = 4096

Allocator = Callable[[], Tensor]


class Plan(NamedTuple):
    call: bytes | None  # From _library.prepare. None if fwt.h has no way to ask for the call.
    device: int
    # The operands that the library cannot read as they lie: the index of each, and its copy's type.
    copies: list[tuple[int, torch.dtype]]
    new_scratch: Allocator | None
    # One for each result. None means that the library can write to the caller's `out`.
    new_results: list[Allocator | None]


kept: dict[Hashable, Plan] = {}


def _row_stride(x: Tensor, dim: int) -> int | None:
    """The one stride that steps through the axes before `dim`, if x is contiguous from `dim` on.

    The answer is 0 for a tensor with no gaps, and None for one that has no such stride.
    """
    if x.is_contiguous():
        return 0
    try:
        rows = x.detach().view(-1, math.prod(x.shape[dim:]))
    except RuntimeError:
        return None
    return rows.stride(0) if rows.stride(1) == 1 and rows.stride(0) >= rows.size(1) else None


def can_turn(x: Tensor, dim: int) -> bool:
    """Whether x has only its last two axes swapped, so that the library can turn it round."""
    is_last = 0 < dim == x.ndim - 1 and x.dtype in _formats.FUSED_TYPES
    if not is_last or (x.shape[-1] > _LONGEST_TURNED and x.shape[-2] < _FEWEST_LONG_ROWS):
        return False
    return _row_stride(x, dim) is None and _row_stride(x.mT, dim - 1) is not None


def _describe_input(x: Tensor, dim: int, span: int) -> tuple[dict[str, int], bool]:
    """The library's arguments for the layout of x, and whether x must first be made contiguous.

    `span` is the most neighbouring elements that depend on each other.
    """
    length, batch, inner = x.shape[dim], math.prod(x.shape[:dim]), math.prod(x.shape[dim + 1 :])
    stride, is_turned = _row_stride(x, dim), span <= _LONGEST_TURNED and can_turn(x, dim)

    if is_turned:
        stride, batch, inner = _row_stride(x.mT, dim - 1), batch // x.shape[-2], x.shape[-2]
    layout = {"length": length, "batch": batch, "inner": inner, "inner_first": is_turned}
    return layout | {"input_stride": stride or 0}, stride is None


def _allocator(result: _formats.Result, device: torch.device) -> Allocator:
    # Of PyTorch's public ways to allocate a tensor of any shape, this one takes the least time.
    return partial(
        torch.empty_strided, result.shape, result.strides, dtype=result.dtype, device=device
    )


def _scratch_allocator(x: Tensor, block: int, inner: int) -> Allocator | None:
    """PyTorch's allocator knows about streams and graphs, and is quicker than CUDA's."""
    longest = _LONGEST_IN_ONE_PASS if inner == 1 else _LONGEST_COLUMN_IN_ONE_PASS
    if block <= longest or block.bit_count() != 1:
        return None
    return _allocator(_formats.Result((_library.SCRATCH_BYTES,), (1,), torch.uint8), x.device)


def _make_plan(t: Operands, r: Recipe, new_results: list[Allocator | None], **output: Any) -> Plan:
    """`output` has the options of the library that describe the results."""
    x, order = t.x, order_of(t, r)
    if x.numel() == 0:
        return Plan(_library.prepare(length=1, batch=0), x.get_device(), [], None, new_results)

    span = max(r.block or x.shape[r.dim], output.get("group", 0))
    layout, copies_input = _describe_input(x, r.dim % x.ndim, span)
    has_other_factors = any(m is not None and m.dtype != x.dtype for m in (t.pre, t.post))
    factor_type = torch.float32 if has_other_factors else x.dtype
    copies = [(0, x.dtype)] if copies_input else []
    for index, dtype in (1, x.dtype), (2, factor_type), (3, factor_type):
        operand = t[index]
        if operand is not None and (operand.dtype != dtype or not operand.is_contiguous()):
            copies.append((index, dtype))

    call = _library.prepare(
        type=_formats.TYPES.index(x.dtype),
        block=r.block,
        pad=r.pad,
        order=order,
        family=r.family,
        transpose=r.transpose,
        pre_length=0 if t.pre is None else len(t.pre),
        post_length=0 if t.post is None else len(t.post),
        float32_multipliers=has_other_factors,
        **layout,
        **output,
    )
    new_scratch = _scratch_allocator(x, r.block or layout["length"], layout["inner"])
    return Plan(call, x.get_device(), copies, new_scratch, new_results)


def for_transform(t: Operands, r: Recipe, out: Tensor | None) -> Plan:
    _checks.check_transform(t, r, out)
    result = _formats.transformed_result(t.x, r)
    stride = None if out is None else _row_stride(out, r.dim % out.ndim)
    new_result = _allocator(result, t.x.device) if stride is None else None
    output_type = 0 if result.dtype == t.x.dtype else _formats.FUSED_TYPES.get(result.dtype)
    if output_type is None:
        return Plan(None, t.x.get_device(), [], None, [new_result])
    return _make_plan(t, r, [new_result], output_stride=stride or 0, output_type=output_type)


def _lies_as(tensor: Tensor, result: _formats.Result) -> bool:
    axes = zip(result.shape, result.strides, tensor.stride(), strict=True)
    return all(size == 1 or wanted == stride for size, wanted, stride in axes)


def for_quantize(
    t: Operands,
    r: Recipe,
    q: Quantization,
    tensor_scale: Tensor | None,
    out: Sequence[Tensor],
) -> Plan:
    _checks.check_quantize(t, r, q, tensor_scale, out)
    form, results = _formats.FORMATS[q.format], _formats.quantized_results(t.x, q, tensor_scale)
    stride, takes_out = None, [False] * len(results)
    if out:  # The library leaves gaps between rows of values, but none between scales.
        stride = _row_stride(out[0], out[0].ndim - 1)
        takes_out = [stride is not None, *map(_lies_as, out[1:], results[1:])]
    return _make_plan(
        t,
        r,
        [
            None if is_taken else _allocator(result, t.x.device)
            for result, is_taken in zip(results, takes_out, strict=True)
        ],
        output_stride=(stride or 0) * form.values_in_byte,
        format=form.number,
        group=_formats.group_of(q, t.x.shape[-1]),
        clip=q.clip,
        power_of_two_scales=q.power_of_two,
        round_scales_up=q.round_up,
        scale_layout=_formats.SCALE_LAYOUTS.index(q.scale_layout),
        tensor_scale_is_given=tensor_scale is not None,
    )


def keep(key: tuple[Hashable, ...], plan: Plan) -> Plan:
    """The key starts with the tensors' layouts. If those are None, it does not tell calls apart."""
    if len(kept) >= _MAX_PLANS:  # A server sees ever new numbers of rows.
        kept.clear()
    if key[0] is not None:
        kept[key] = plan
    return plan
