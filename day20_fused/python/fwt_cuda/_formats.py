"""The types and quantised formats of fwt.h, and the shapes of the results in each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ._recipe import Quantization, Recipe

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

# The types for which the library has all its options, with their numbers in fwt_output_type.
FUSED_TYPES = {torch.float32: 1, torch.float16: 2, torch.bfloat16: 3}

# In the order of fwt_scale_layout.
SCALE_LAYOUTS = ("rows", "columns", "tiles")
TILE_VECTORS, TILE_GROUPS = 128, 4


class Format(NamedTuple):
    number: int  # In fwt_format.
    values: torch.dtype
    values_in_byte: int
    scales: torch.dtype
    default_group: int  # 0 stands for the whole length.


FORMATS = {
    "fp8": Format(0, torch.float8_e4m3fn, 1, torch.float32, 128),
    "int8": Format(1, torch.int8, 1, torch.float32, 0),
    "int4": Format(2, torch.uint8, 2, torch.float32, 0),
    "mxfp4": Format(3, torch.uint8, 2, torch.uint8, 32),
    "nvfp4": Format(4, torch.uint8, 2, torch.float8_e4m3fn, 16),
}


class Result(NamedTuple):
    """A tensor that the library writes, before it is allocated."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: torch.dtype


def _dense_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


def _dense(shape: Sequence[int], dtype: torch.dtype) -> Result:
    return Result(tuple(shape), _dense_strides(shape), dtype)


def _round_up(count: int, unit: int) -> int:
    return (count + unit - 1) // unit * unit


def group_of(q: Quantization, length: int) -> int:
    return q.group or FORMATS[q.format].default_group or length


def transformed_result(x: Tensor, r: Recipe) -> Result:
    return _dense(x.shape, r.out_dtype or x.dtype)


def quantized_results(x: Tensor, q: Quantization, tensor_scale: Tensor | None) -> list[Result]:
    """The values, their scales, and NVFP4's scale for the tensor unless that is given."""
    form, leading, length = FORMATS[q.format], tuple(x.shape[:-1]), x.shape[-1]
    vectors, groups = math.prod(leading), length // group_of(q, length)

    values = _dense((*leading, length // form.values_in_byte), form.values)
    if q.scale_layout == "rows":
        scales = _dense((*leading, groups), form.scales)
    elif q.scale_layout == "columns":
        scales = Result((*leading, groups), (*_dense_strides(leading), vectors), form.scales)
    else:
        count = _round_up(vectors, TILE_VECTORS) * _round_up(groups, TILE_GROUPS)
        scales = _dense((count,), form.scales)
    if q.format == "nvfp4" and tensor_scale is None:
        return [values, scales, _dense((), torch.float32)]
    return [values, scales]
