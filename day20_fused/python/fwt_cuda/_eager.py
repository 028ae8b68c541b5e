"""The work on real tensors: one call of the library if it takes the call, and else several.

Each line here adds to the time of every call. So operands and options arrive as plain tuples, in
the order of `Operands`, `Recipe` and `Quantization`, and get their names only on the rare paths.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from . import _layouts, _library, _plans, _steps, _torch_state
from ._recipe import Fields, Operands, Quantization, Recipe

# With these statuses the library has done nothing, and the call has a result by another route.
_DECLINED = (_library.OVERLAP, _library.UNSUPPORTED, _library.TOO_LONG)

# fwt.h's rule gives this scale to an NVFP4 tensor with no elements, which the library never sees.
_SMALLEST_TENSOR_SCALE = 2.0**-117

# `copy_` is as quick as the library at transposing a tensor with fewer elements.
_LEAST_TURNED = 1 << 17


def _copy(source: Tensor, to: Tensor) -> Tensor:
    """A transform with blocks of one element transposes several times as fast as `copy_` does."""
    is_large = source.numel() >= _LEAST_TURNED
    if is_large and source.dtype == to.dtype and _plans.can_turn(source, source.ndim - 1):
        return transform(Operands(source), Recipe(block=1), to)
    return to.copy_(source)


def _with_copies(t: Fields, copies: list[tuple[int, torch.dtype]]) -> Fields:
    operands = list(t)
    for index, dtype in copies:
        operands[index] = _copy(t[index], t[index].new_empty(t[index].shape, dtype=dtype))
    return tuple(operands)


def _try_library(plan: _plans.Plan, t: Fields, scale: float, results: Sequence[Any]) -> bool:
    """The package's one call of the library's kernels. False if the library declines it."""
    call, device, copies, new_scratch, _ = plan
    if call is None:
        return False
    x, matrix, pre, post = _with_copies(t, copies) if copies else t
    stream, scratch = _torch_state.current_stream(device), new_scratch and new_scratch()
    status = _library.run(call, scale, stream, x, matrix, pre, post, scratch, *results)
    if status and status not in _DECLINED:
        error = RuntimeError if status >= _library.CUDA_ERROR else ValueError
        raise error(f"fwt_cuda: {_library.status_message(status)}")
    return not status


def _deliver(result: Tensor, out: Tensor) -> Tensor:
    if result is not out:
        return out.copy_(result)
    increment_version(out)  # So autograd notices that `out` has changed.
    return out


def transform(t: Fields, r: Fields, out: Any = None, layouts: bytes | None = None) -> Tensor:
    """Returns `out`, or a new contiguous tensor. `layouts` describes the operands and `out`."""
    # The plan does not depend on the recipe's first field, which is the scale.
    key = layouts or _layouts.describe((*t, out)), r[1:]
    if (plan := _plans.kept.get(key)) is None:
        plan = _plans.keep(key, _plans.for_transform(Operands(*t), Recipe(*r), out))
    new_result = plan.new_results[0]
    y: Tensor = new_result() if new_result else out

    if not _try_library(plan, t, r[0], (y,)):
        if y is out:  # The library may have declined only for the place or the strides of `out`.
            y.copy_(transform(t, r))
        else:
            _copy(_steps.transform(transform, Operands(*t), Recipe(*r)), y)
    return y if out is None else _deliver(y, out)


def _quantize_in_steps(
    t: Operands, r: Recipe, q: Quantization, tensor_scale: Tensor | None
) -> Sequence[Tensor]:
    if t.matrix is t.pre is t.post is None and r == Recipe(block=1):
        return _steps.quantize(t.x, q)  # Nothing is left to transform, so the group is too long.
    y = transform(t, r._replace(out_dtype=torch.float32))
    return quantize(Operands(y), Recipe(block=1), q, tensor_scale)


def quantize(
    t: Fields,
    r: Fields,
    q: Fields,
    tensor_scale: Tensor | None,
    out: Sequence[Tensor] = (),
    layouts: bytes | None = None,
) -> Sequence[Tensor]:
    """Returns the tensors that `_formats.quantized_results` describes."""
    key = layouts or _layouts.describe((*t, tensor_scale, *out)), r[1:], q
    if (plan := _plans.kept.get(key)) is None:
        named = Operands(*t), Recipe(*r), Quantization(*q)
        plan = _plans.keep(key, _plans.for_quantize(*named, tensor_scale, out))
    results: list[Tensor] = []
    for new_result in plan.new_results:
        results.append(new_result() if new_result else out[len(results)])
    arrays = results if tensor_scale is None else (*results, tensor_scale)

    if not _try_library(plan, t, r[0], arrays):
        # The library may have declined only for the place of `out`.
        again = quantize if out else _quantize_in_steps
        found = again(Operands(*t), Recipe(*r), Quantization(*q), tensor_scale)
        for result, tensor in zip(results, found, strict=True):
            result.copy_(tensor)
    elif len(results) == 3 and t[0].numel() == 0:
        results[2].fill_(_SMALLEST_TENSOR_SCALE)
    return list(map(_deliver, results, out)) if out else results
