"""Holds a result against float64, at a few vectors that are spread over the array."""

import torch

from .call import Call, Operands
from .plain_formats import dequantize
from .plain_transform import plain_transform
from .ways import Way

CHECKED_VECTORS = 4
# The relative L2 distance that rounding explains. The plain way rounds after each of its products.
TOLERANCE = {
    "float64": 1e-14,
    "float32": 1e-6,
    "complex64": 1e-6,
    "float16": 6e-4,
    "bfloat16": 5e-3,
    "fp8": 0.04,
    "int8": 0.015,
    "int4": 0.25,
    "mxfp4": 0.15,
    "nvfp4": 0.12,
}


def tolerance_of(call: Call) -> float:
    return TOLERANCE[call.format or call.dtype_name]


def distance_from_float64(call: Call, t: Operands, way: Way) -> float:
    step = max(1, len(t.x) // CHECKED_VECTORS)
    vectors = slice((len(t.x) - 1) % step, None, step)  # The last vector is among them.
    with torch.no_grad():
        x = t.x[vectors].to(torch.promote_types(call.dtype, torch.float64))
        wanted = plain_transform(call, t._replace(x=x, matrix=way.matrix))()
        y = dequantize(call, way.work(), vectors) if call.format else way.work()[vectors]
        return float((y - wanted).norm() / wanted.norm())
