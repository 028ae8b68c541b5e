"""Hands tensors to the library, as they lie if it can take them so."""

import math

import torch

from . import _library

# In the order of fwt_type.
TYPES = (
    torch.float32,
    torch.float64,
    torch.float16,
    torch.bfloat16,
    torch.int32,
    torch.int64,
    torch.complex64,
    torch.complex128,
)

# Up to this length a call is one pass, and needs no scratch memory.
_ONE_PASS = 1 << 12


def _row_stride(x: torch.Tensor, dim: int) -> int | None:
    """The one stride of the axes before `dim`, or None if the library cannot take x as it lies."""
    if x.is_conj() or x.is_neg():
        return None
    if x.is_contiguous():
        return 0
    try:
        rows = x.view(-1, math.prod(x.shape[dim:]))
    except RuntimeError:
        return None
    return rows.stride(0) if rows.stride(1) == 1 and rows.stride(0) >= rows.size(1) else None


def _call(x: torch.Tensor, out: torch.Tensor, scale: float, dim: int) -> int:
    if (stride := _row_stride(x, dim)) is None:
        x, stride = x.resolve_conj().resolve_neg().contiguous(), 0
    shape = x.shape
    # PyTorch's allocator knows about streams and graphs, and is quicker than CUDA's.
    needs_scratch = shape[dim] > _ONE_PASS
    scratch = x.new_empty(_library.SCRATCH_BYTES, dtype=torch.uint8) if needs_scratch else None
    options = _library.Options(
        _library.OPTIONS_BYTES,
        scale,
        torch.cuda.current_stream(x.device).cuda_stream,
        TYPES.index(x.dtype),
        math.prod(shape[dim + 1 :]),
        stride,
        _row_stride(out, dim),
        None if scratch is None else scratch.data_ptr(),
    )
    batch = math.prod(shape[:dim])
    return int(_library.transform(x.data_ptr(), out.data_ptr(), shape[dim], batch, options))


def transform(x: torch.Tensor, scale: float, dim: int) -> torch.Tensor:
    """A new, contiguous tensor. `dim` is not negative."""
    length = x.shape[dim]
    if length & (length - 1):
        padded = x.new_zeros((*x.shape[:dim], 1 << length.bit_length(), *x.shape[dim + 1 :]))
        padded.narrow(dim, 0, length).copy_(x)
        transform_into(padded, scale, dim, padded)
        return x.new_empty(x.shape).copy_(padded.narrow(dim, 0, length))
    out = torch.empty_like(x, memory_format=torch.contiguous_format)
    if length > 0:
        _library.check(_call(x, out, scale, dim))
    return out


def transform_into(x: torch.Tensor, scale: float, dim: int, out: torch.Tensor) -> None:
    """Goes by way of a new tensor if `out` has a layout that the library lacks, or overlaps `x`."""
    status = _library.OVERLAP
    if x.numel() > 0 and x.shape[dim].bit_count() == 1 and _row_stride(out, dim) is not None:
        status = _call(x, out, scale, dim)
    if status == _library.OVERLAP:
        out.copy_(transform(x, scale, dim))
    else:
        _library.check(status)
