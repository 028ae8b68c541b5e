"""The transform as one would write it in plain PyTorch: a few products with small matrices."""

from collections.abc import Callable
from functools import cache

import torch

from .call import Call, Operands

Tensor = torch.Tensor


@cache
def _sylvester(bits: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    h = torch.ones(1, 1)
    for _ in range(bits):
        h = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), h)
    return h.to(device, dtype)


def _kronecker_factors(call: Call, t: Operands) -> list[Tensor]:
    """Matrices whose Kronecker product transforms a block, with the slowest index first."""
    # In 16 bits, the Tensor Cores multiply by a matrix of 512 in little more than a copy's time.
    most_bits = 9 if t.x.itemsize == 2 else 6
    bits = (call.block_length // call.order).bit_length() - 1
    count = -(-bits // most_bits)
    factors = [_sylvester((bits + i) // count, t.x.dtype, t.x.device) for i in range(count)]
    if t.matrix is None:
        return factors
    matrix = t.matrix.to(t.x.dtype).contiguous()
    if factors and call.block_length <= 1 << most_bits:
        return [torch.kron(matrix, factors[0])]
    return [matrix, *factors]


def _multiply(y: Tensor, factors: list[Tensor], inner: int) -> Tensor:
    """Neighbours within a block lie `inner` elements apart."""
    shape = y.shape
    for factor in reversed(factors):
        if inner == 1:
            y = y.reshape(-1, len(factor)) @ factor.T
        else:
            y = factor @ y.reshape(-1, len(factor), inner)
        inner *= len(factor)
    return y.reshape(shape)


def plain_transform(call: Call, t: Operands) -> Callable[[], Tensor]:
    """Prepares the matrices, as a model would when it is loaded, and returns the work of a call."""
    factors, signs = _kronecker_factors(call, t), t.signs
    padding = -call.length % call.block_length
    if signs is not None and call.signs == "block":
        if len(factors) == 1:  # The matrix takes the signs in, and they cost nothing.
            factors, signs = [factors[0] * signs], None
        else:
            signs = signs.repeat(call.length // call.block_length)

    def work() -> Tensor:
        y = t.x if signs is None else t.x * signs
        if padding:
            return _multiply(torch.nn.functional.pad(y, (0, padding)), factors, 1)[..., :-padding]
        if call.view == "axis 0":
            return _multiply(y.T, factors, len(y)).T
        return _multiply(y, factors, 1)

    return work
