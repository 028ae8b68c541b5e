"""Hands tensors to the library, as they lie if it can take them so."""

import math

import torch

from . import _library
from ._recipe import Operands, Recipe, order_of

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
TYPE_NUMBERS = {dtype: number for number, dtype in enumerate(TYPES)}

# The types for which the library has all its options, with their numbers in fwt_output_type.
FUSED_TYPES = {torch.float32: 1, torch.float16: 2, torch.bfloat16: 3}

# Up to this length a call is one pass, and needs no scratch memory.
_ONE_PASS = 1 << 12

# Up to this length the library turns a view round faster than a copy would.
_LONGEST_TURNED = 1280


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


def _dense(t: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    return (
        t if t.dtype == dtype and _row_stride(t, 0) == 0 else t.resolve_neg().to(dtype).contiguous()
    )


class Call:
    """The library's arguments. It keeps the tensors that they point to alive."""

    __slots__ = ("batch", "kept", "length", "options", "x")

    def __init__(self, t: Operands, r: Recipe) -> None:
        x, dim = t.x, r.dim
        shape = x.shape
        self.length = shape[dim]
        self.batch = math.prod(shape[:dim])
        self.kept: list[torch.Tensor] = []
        self.options = o = _library.Options(
            _library.OPTIONS_BYTES,
            r.scale,
            torch._C._cuda_getCurrentRawStream(x.get_device()),
            TYPE_NUMBERS[x.dtype],
            math.prod(shape[dim + 1 :]),
        )
        o.block, o.pad = r.block, r.pad
        self.x = x if (stride := _row_stride(x, dim)) == 0 else self._lay_out(x, dim, stride)
        if self.length > _ONE_PASS and r.order == 0 and self.length.bit_count() == 1:
            # PyTorch's allocator knows about streams and graphs, and is quicker than CUDA's.
            o.scratch = self._keep(x.new_empty(_library.SCRATCH_BYTES, dtype=torch.uint8))
        if r.order != 0 or t.matrix is not None:
            o.order, o.family, o.transpose = order_of(t, r), r.family, r.transpose
            o.matrix = None if t.matrix is None else self._keep(_dense(t.matrix, x.dtype))
        if t.pre is not None or t.post is not None:
            o.float32_multipliers = any(
                m is not None and m.dtype != x.dtype for m in (t.pre, t.post)
            )
            dtype = torch.float32 if o.float32_multipliers else x.dtype
            o.pre = None if t.pre is None else self._keep(_dense(t.pre, dtype))
            o.post = None if t.post is None else self._keep(_dense(t.post, dtype))

    def _keep(self, tensor: torch.Tensor) -> int:
        self.kept.append(tensor)
        return tensor.data_ptr()

    def _lay_out(self, x: torch.Tensor, dim: int, stride: int | None) -> torch.Tensor:
        may_turn = (
            0 < dim == x.ndim - 1 and x.dtype in FUSED_TYPES and self.length <= _LONGEST_TURNED
        )
        if stride is None and may_turn and (stride := _row_stride(x.mT, dim - 1)) is not None:
            self.options.inner, self.options.inner_first = x.shape[-2], True
            self.batch //= x.shape[-2]
        if stride is None:
            return x.resolve_conj().resolve_neg().contiguous()
        self.options.input_stride = stride
        return x

    def transform(self, out: torch.Tensor) -> int:
        """The library's status. `out` must be contiguous, unless its stride is in the options."""
        if out.dtype != self.x.dtype:
            if out.dtype not in FUSED_TYPES:
                return _library.UNSUPPORTED
            self.options.output_type = FUSED_TYPES[out.dtype]
        status: int = _library.transform(
            self.x.data_ptr(), out.data_ptr(), self.length, self.batch, self.options
        )
        return status


def try_transform(t: Operands, r: Recipe, out: torch.Tensor) -> bool:
    """False, with nothing done, if the library cannot do that in one call."""
    if t.x.numel() == 0:
        return True
    if (stride := _row_stride(out, r.dim)) is None:
        return False
    call = Call(t, r)
    call.options.output_stride = stride
    if (status := call.transform(out)) in (
        _library.OVERLAP,
        _library.UNSUPPORTED,
        _library.TOO_LONG,
    ):
        return False
    _library.check(status)
    return True
