"""The formats of `hadamard_quantize` in plain PyTorch, there and back.

This is how a user without the library would quantise. It is near enough to the rules of fwt.h for
timing, and takes no care over ties, zeros or NaN.
"""

from functools import cache

import torch

from .call import Call

Tensor = torch.Tensor

GROUPS = {"fp8": 128, "mxfp4": 32, "nvfp4": 16}  # An integer format's group is the whole vector.
E2M1 = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
E2M1_BOUNDARIES = (0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5.0)
E8M0_BIAS = 127


@cache
def _table(entries: tuple[float, ...], device: torch.device) -> Tensor:
    """The upload is cached, since a graph cannot capture it."""
    return torch.tensor(entries, device=device)


def _group_of(call: Call) -> int:
    return GROUPS.get(call.format or "", call.length)


def _pack(codes: Tensor) -> Tensor:
    return codes[..., ::2] | codes[..., 1::2] << 4


def _to_e2m1(quotients: Tensor) -> Tensor:
    boundaries = _table(E2M1_BOUNDARIES, quotients.device)
    codes = torch.bucketize(quotients.abs(), boundaries, out_int32=True).to(torch.uint8)
    return _pack(codes | (quotients < 0).to(torch.uint8) << 3)


def _lay_out(scales: Tensor, layout: str) -> Tensor:
    if layout != "tiles":
        return scales.mT.contiguous().mT if layout == "columns" else scales
    vectors, groups = scales.shape
    padded = torch.nn.functional.pad(scales.view(torch.uint8), (0, -groups % 4, 0, -vectors % 128))
    return padded.view(len(padded) // 128, 4, 32, -1, 4).transpose(1, 3).flatten()


def _from_tiles(scales: Tensor, vectors: int, groups: int) -> Tensor:
    across = -(-groups // 4)
    tiles = scales.view(torch.uint8).view(-1, across, 32, 4, 4)
    return tiles.transpose(1, 3).reshape(-1, 4 * across)[:vectors, :groups]


def quantize(call: Call, y: Tensor, tensor_scale: Tensor | None) -> tuple[Tensor, ...]:
    """Returns what `hadamard_quantize` returns."""
    groups = y.float().reshape(*y.shape[:-1], -1, _group_of(call))
    amax = groups.abs().amax(-1, keepdim=True)
    if call.format == "fp8":
        scales = amax / 448
        values = (groups / scales).to(torch.float8_e4m3fn)
    elif call.format in ("int8", "int4"):
        scales = amax / (127 if call.format == "int8" else 7)
        values = (groups / scales).round().to(torch.int8)
        values = values if call.format == "int8" else _pack(values.view(torch.uint8) & 15)
    elif call.format == "mxfp4":
        exponents = (amax / 6).log2().ceil() if call.round_up else amax.log2().floor() - 2
        scales = (exponents + E8M0_BIAS).to(torch.uint8)
        values = _to_e2m1(groups / exponents.exp2())
    else:
        tensor_scale = amax.max() / (6 * 448) if tensor_scale is None else tensor_scale
        scales = (amax / (6 * tensor_scale)).clamp(max=448).to(torch.float8_e4m3fn)
        values = _to_e2m1(groups / (scales.float() * tensor_scale))
    result = values.flatten(-2), _lay_out(scales.squeeze(-1), call.scale_layout)
    return result if tensor_scale is None else (*result, tensor_scale)


def dequantize(call: Call, result: tuple[Tensor, ...], vectors: slice) -> Tensor:
    """Some vectors of a quantised result, in float64."""
    values, scales = result[:2]
    if call.scale_layout == "tiles":
        scales = _from_tiles(scales, len(values), call.length // _group_of(call))
    values, scales = values[vectors], scales[vectors]

    if call.format in ("int4", "mxfp4", "nvfp4"):
        e2m1 = (*E2M1, *(-magnitude for magnitude in E2M1))
        meanings = (*range(8), *range(-8, 0)) if call.format == "int4" else e2m1
        packed = values.view(torch.uint8)
        codes = torch.stack([packed & 15, packed >> 4], -1).flatten(-2)
        values = _table(meanings, values.device)[codes.long()]
    if call.format == "mxfp4":
        scales = torch.exp2(scales.view(torch.uint8).double() - E8M0_BIAS)
    elif call.format == "nvfp4":
        scales = scales.view(torch.float8_e4m3fn).double() * result[2]
    return values.double() * scales.repeat_interleave(_group_of(call), -1)
