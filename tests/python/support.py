"""Inputs for the tests, and the transform as dense products in float64."""

import pytest
import torch
from fwt_cuda import _torch_state

DEVICE = _torch_state.DEVICE_TYPE
TOLERANCE = {torch.bfloat16: 6e-3, torch.float16: 8e-4, torch.float32: 1e-6, torch.float64: 1e-13}

# Inductor needs many seconds to compile for the CPU, and there it would show nothing new.
BACKENDS = ["aot_eager", pytest.param("inductor", marks=pytest.mark.gpu)]


def _generator(shape):
    return torch.Generator().manual_seed(sum(shape))


def random(*shape, dtype=torch.float32):
    x = torch.randn(shape, dtype=torch.float64, generator=_generator(shape), device="cpu")
    return x.to(DEVICE, dtype)


def integers(*shape, dtype=torch.float32, largest=1):
    """Their sums are exact, so results can be compared for equality."""
    x = torch.randint(-largest, largest + 1, shape, generator=_generator(shape), device="cpu")
    x = x.to(DEVICE, dtype)
    return x + 1j * x.flip(0) if dtype.is_complex else x


def _sylvester(order):
    h = torch.ones(1, 1)
    while len(h) < order:
        h = torch.cat([torch.cat([h, h], 1), torch.cat([h, -h], 1)])
    return h


def reference(x, scale=1.0, dim=-1, matrix=None, transpose=False, block=None, pre=None, post=None):
    """It always pads, and its result is float64 or complex128."""
    x = x.movedim(dim, -1).to(torch.promote_types(x.dtype, torch.float64))
    length, matrix = x.shape[-1], torch.ones(1, 1) if matrix is None else matrix
    if x.numel() == 0:
        return x.movedim(-1, dim)

    def times(y, factors):
        return y if factors is None else y * factors[torch.arange(length) % len(factors)]

    part = (block or 0) // len(matrix) or 1 << ((length - 1) // len(matrix)).bit_length()
    low = min(part, 256)
    y = torch.nn.functional.pad(times(x, pre), (0, -length % (part * len(matrix))))
    y = y.unflatten(-1, (-1, len(matrix), part // low, low))
    y = _sylvester(part // low).to(x) @ y @ _sylvester(low).to(x)
    y = (matrix.T if transpose else matrix).to(x) @ y.flatten(-2)
    return times(y.flatten(-3)[..., :length] * scale, post).movedim(-1, dim)


def assert_close(y, wanted, dtype=torch.float32):
    """Within the rounding of that type."""
    assert y.shape == wanted.shape
    assert (y.to(wanted.dtype) - wanted).norm() <= TOLERANCE[dtype] * wanted.norm()


def assert_equal(y, wanted):
    assert torch.equal(y.to(wanted.dtype), wanted)
