"""hadamard_quantize, bit for bit against fwt.h's rules on an exact transform."""

import pytest
import torch
from fwt_cuda import hadamard_matrix, hadamard_quantize
from support import DEVICE, integers, reference

E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6], dtype=torch.float64)
E4M3 = torch.float8_e4m3fn


def exact(x, *arguments, **options):
    """On the CPU, where PyTorch rounds each division as IEEE 754 does."""
    return reference(x, *arguments, **options).float().cpu()


def packed(codes):
    codes = codes.flatten(-2).long() & 15
    return (codes[..., ::2] + 16 * codes[..., 1::2]).to(torch.uint8)


def to_e2m1(values):
    # Odd codes are made to seem a little further away, so that a tie goes to the even one.
    distances = (values.double().abs()[..., None] - E2M1).abs() + 1e-12 * (torch.arange(8) % 2)
    return packed(distances.argmin(-1) + 8 * values.signbit())


def quantized(y, name, group=None, clip=1.0, power_of_two=False, round_up=False, tensor_scale=None):
    """For results that have no group of zeros, and no infinity."""
    group = group or {"fp8": 128, "mxfp4": 32, "nvfp4": 16}.get(name, y.shape[-1])
    y = y.unflatten(-1, (-1, group))
    amax = y.abs().amax(-1, keepdim=True)
    if name == "fp8":
        scales = amax / torch.tensor(448.0)
        scales = scales.double().log2().ceil().exp2().float() if power_of_two else scales
        return (y / scales).to(E4M3).flatten(-2), scales[..., 0]
    if name == "mxfp4":
        wide = amax.double()
        exponents = (wide / 6).log2().ceil() if round_up else wide.log2().floor() - 2
        return to_e2m1(y / exponents.exp2()), (exponents[..., 0] + 127).to(torch.uint8)
    if name == "nvfp4":
        one = torch.tensor(1.0)
        t = amax.max() / torch.tensor(2688.0) if tensor_scale is None else tensor_scale.cpu()
        scales = (amax * ((one / t) * (one / 6))).clamp(max=448).to(E4M3)
        return to_e2m1(y * (one / (scales.float() * t))), scales[..., 0], t
    largest = 127 if name == "int8" else 7
    scales = amax / torch.tensor(float(largest)) * clip
    values = (y / scales).round().clamp(-largest - 1, largest)
    return values.flatten(-2).to(torch.int8) if name == "int8" else packed(values), scales[..., 0]


def assert_same(found, wanted):
    for one, other in zip(found, wanted, strict=True):
        assert one.dtype == other.dtype
        torch.testing.assert_close(one.cpu().float(), other.float(), rtol=0, atol=0, equal_nan=True)


def rows(*shape):
    return integers(*shape, dtype=torch.bfloat16, largest=20)


FORMATS = [
    ("fp8", {}),
    ("fp8", {"group": 32, "power_of_two": True}),
    ("int8", {}),
    ("int4", {"group": 128, "clip": 0.75}),
    ("mxfp4", {}),
    ("mxfp4", {"round_up": True}),
    ("nvfp4", {}),
]


@pytest.mark.parametrize(("name", "rounding"), FORMATS)
def test_each_format_with_each_kind_of_transform(name, rounding):
    x, matrix = rows(3, 384), hadamard_matrix(12, dtype=torch.bfloat16, device=DEVICE)
    signs = integers(16, dtype=torch.bfloat16) * 2 - 1
    for options in {"block": 128}, {"matrix": matrix}, {"block": 16, "pre": signs}:
        found = hadamard_quantize(x, name, 0.125, **rounding, **options)
        assert_same(found, quantized(exact(x, 0.125, **options), name, **rounding))


@pytest.mark.parametrize("value", [0.001, 0.3])
def test_a_given_tensor_scale_is_used_and_returned(value):
    x, tensor_scale = rows(3, 64), torch.tensor(value, device=DEVICE)
    found = hadamard_quantize(x, "nvfp4", tensor_scale=tensor_scale)
    assert found[2] is tensor_scale
    assert_same(found, quantized(exact(x), "nvfp4", tensor_scale=torch.tensor(value)))


@pytest.mark.parametrize("name", ["fp8", "int8", "mxfp4", "nvfp4"])
def test_scales_in_columns(name):
    x = rows(2, 3, 256)
    found = hadamard_quantize(x, name, scale_layout="columns")
    assert_same(found, quantized(exact(x), name))
    assert found[1].movedim(-1, 0).is_contiguous()


@pytest.mark.parametrize("name", ["mxfp4", "nvfp4"])
def test_scales_in_tiles(name):
    x = rows(130, 160)
    values, scales, *rest = quantized(exact(x, block=32), name)
    padded = torch.nn.functional.pad(scales.view(torch.uint8), (0, -scales.shape[1] % 4, 0, 126))
    tiles = padded.view(2, 4, 32, -1, 4).permute(0, 3, 2, 1, 4).flatten().view(scales.dtype)
    assert_same(hadamard_quantize(x, name, block=32, scale_layout="tiles"), (values, tiles, *rest))


@pytest.mark.parametrize("name", ["fp8", "int4", "nvfp4"])
@pytest.mark.parametrize(
    "place",
    [
        lambda cache: cache[:, 1],
        lambda cache: cache.flatten(1)[:, ::3],
        lambda cache: cache[2],
    ],
)
def test_out_writes_into_a_cache_and_nowhere_else(name, place):
    x = rows(3, 256)
    wanted = quantized(exact(x), name)
    caches = [torch.ones(3, 3, t.shape[-1], device=DEVICE).to(t.dtype) for t in wanted[:2]]
    expected = [cache.cpu().clone() for cache in caches]
    for cache, result in zip(expected, wanted, strict=False):
        place(cache).copy_(result)

    out = [*map(place, caches), *(torch.zeros((), device=DEVICE) for _ in wanted[2:])]
    found = hadamard_quantize(x, name, out=out)
    assert all(one is other for one, other in zip(found, out, strict=True))
    assert_same((*caches, *out[2:]), (*expected, *wanted[2:]))


def test_out_may_overlap_the_input():
    x = rows(2, 64)
    wanted = quantized(exact(x), "int8")
    out = x.view(torch.int8)[:, :64], torch.empty(2, 1, device=DEVICE)
    assert_same(hadamard_quantize(x, "int8", out=out), wanted)


@pytest.mark.parametrize(
    ("name", "rounding", "block"),
    [
        ("int8", {}, None),
        ("int4", {"clip": 0.5}, 16),
        ("fp8", {"group": 1 << 16}, 16),
        ("fp8", {"group": 1 << 16, "power_of_two": True}, 1),
        ("mxfp4", {}, None),
        ("nvfp4", {}, None),
    ],
)
def test_a_block_or_a_group_that_is_too_long_for_shared_memory(name, rounding, block):
    x = rows(1, 1 << 16)
    found = hadamard_quantize(x, name, block=block, **rounding)
    assert_same(found, quantized(exact(x, block=block), name, **rounding))


@pytest.mark.parametrize("name", ["fp8", "int8", "int4"])
def test_a_long_group_treats_zeros_and_nan_as_a_short_one_does(name):
    long = torch.zeros(4, 1 << 16, device=DEVICE)
    long[1:, 0] = torch.tensor([torch.nan, torch.inf, 1e-38])
    long[1:3, 1] = 1
    found = hadamard_quantize(long, name, block=1, group=1 << 16)
    values, scales = hadamard_quantize(long[:, :128], name, block=1, group=128)
    assert_same((found[0][:, : values.shape[1]], found[1]), (values.cpu(), scales.cpu()))


def test_no_rows_and_no_gradient():
    values, scales, tensor_scale = hadamard_quantize(rows(0, 64), "nvfp4")
    assert values.shape == (0, 32) and scales.shape == (0, 4) and tensor_scale == 2.0**-117
    x = integers(2, 64).requires_grad_()
    assert not any(t.requires_grad for t in hadamard_quantize(x[:, ::2], "int8", pre=x[0, :32]))
