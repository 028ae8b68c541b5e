"""The work on real tensors: one call of the library if it takes the call, and else several."""

from collections.abc import Sequence

import torch
from torch import Tensor

from . import _library, _plans, _steps, _torch_state
from ._recipe import Operands, Quantization, Recipe

# With these statuses the library has done nothing, and the call has a result by another route.
_DECLINED = (_library.OVERLAP, _library.UNSUPPORTED, _library.TOO_LONG)

# fwt.h's rule gives this scale to an NVFP4 tensor with no elements, which the library never sees.
_SMALLEST_TENSOR_SCALE = 2.0**-117


def _with_copies(t: Operands, copies: list[tuple[int, torch.dtype]]) -> list[Tensor | None]:
    operands: list[Tensor | None] = list(t)
    for index, dtype in copies:
        operand = t[index]
        assert operand is not None
        operands[index] = operand.new_empty(operand.shape, dtype=dtype).copy_(operand.detach())
    return operands


def _try_library(plan: _plans.Plan, t: Operands, scale: float, *results: Tensor | None) -> bool:
    """The package's one call of the library's kernels. False if the library declines it."""
    call, device, copies, new_scratch, _ = plan
    if call is None:
        return False
    status = _library.run(
        call,
        scale,
        _torch_state.current_stream(device),
        *(_with_copies(t, copies) if copies else t),
        new_scratch and new_scratch(),
        *results,
    )
    if status and status not in _DECLINED:
        error = RuntimeError if status >= _library.CUDA_ERROR else ValueError
        raise error(f"fwt_cuda: {_library.status_message(status)}")
    return not status


def _deliver(result: Tensor, out: Tensor) -> Tensor:
    if result is not out:
        return out.copy_(result)
    torch.autograd.graph.increment_version(out)  # So autograd notices that `out` has changed.
    return out


def transform(t: Operands, r: Recipe, out: Tensor | None = None) -> Tensor:
    """Returns `out`, or else a new contiguous tensor."""
    plan = _plans.for_transform(t, r, out)
    new_result = plan.new_results[0]
    y = new_result() if new_result else out
    assert y is not None
    if not _try_library(plan, t, r.scale, y):
        # The library may have declined only for the place or the strides of `out`.
        y.copy_(transform(t, r) if y is out else _steps.transform(transform, t, r))
    return y if out is None else _deliver(y, out)


def _quantize_in_steps(
    t: Operands, r: Recipe, q: Quantization, tensor_scale: Tensor | None
) -> Sequence[Tensor]:
    if t.matrix is t.pre is t.post is None and r == Recipe(block=1):
        return _steps.quantize(t.x, q)  # Nothing is left to transform, so the group is too long.
    y = transform(t, r._replace(out_dtype=torch.float32))
    return quantize(Operands(y), Recipe(block=1), q, tensor_scale)


def quantize(
    t: Operands,
    r: Recipe,
    q: Quantization,
    tensor_scale: Tensor | None,
    out: Sequence[Tensor] | None = None,
) -> Sequence[Tensor]:
    """Returns the tensors that `_formats.quantized_results` describes."""
    plan = _plans.for_quantize(t, r, q, tensor_scale, out)
    results = []
    for index, new_result in enumerate(plan.new_results):
        results.append(new_result() if new_result else out[index])  # type: ignore[index]
    arrays = results if tensor_scale is None else (*results, tensor_scale)

    if not _try_library(plan, t, r.scale, *arrays):
        found = (quantize if out else _quantize_in_steps)(t, r, q, tensor_scale)
        for result, tensor in zip(results, found, strict=True):
            result.copy_(tensor)
    elif len(results) == 3 and t.x.numel() == 0:
        results[2].fill_(_SMALLEST_TENSOR_SCALE)
    return results if out is None else list(map(_deliver, results, out))
