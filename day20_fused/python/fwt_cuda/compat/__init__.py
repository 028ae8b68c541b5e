"""The names of the package `fast_hadamard_transform`, with its matrices and its padding.

Gradients differ in one way: the matrices of order 20, 28 and 40 are not symmetric, and the backward
pass here takes their transposes. `python -m fwt_cuda.compat --help` says how to make
`import fast_hadamard_transform` give these.
"""

from collections.abc import Callable

import torch

import fwt_cuda
from fwt_cuda import _checks, _direct, _library, _operators
from fwt_cuda._recipe import Operands, Recipe

Tensor = torch.Tensor


def hadamard_transform(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to a power of two."""
    if (length := _direct.length_of(x, scale)).bit_count() == 1:
        return _direct.transform(x, scale, length)
    return fwt_cuda.hadamard_transform(x, scale, pad=True)


def _with_matrix(x: Tensor, scale: float, order: int) -> Tensor:
    if (length := _direct.length_of(x, scale)) >= 4 * order:
        return _direct.transform(x, scale, length, order)

    _checks.check_input(x, -1)
    block = 4 * order if x.shape[-1] < 4 * order else 0  # It pads to so many at least.
    recipe = Recipe(float(scale), x.ndim - 1, order, _library.FAMILY_DAO, block=block, pad=True)
    return _operators.apply(Operands(x), recipe)


def hadamard_transform_12N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 12 times a power of two."""
    return _with_matrix(x, scale, 12)


def hadamard_transform_20N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 20 times a power of two."""
    return _with_matrix(x, scale, 20)


def hadamard_transform_28N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 28 times a power of two."""
    return _with_matrix(x, scale, 28)


def hadamard_transform_40N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 40 times a power of two."""
    return _with_matrix(x, scale, 40)


def hadamard_transform_ref(x: Tensor, scale: float = 1.0) -> Tensor:
    """By a dense product, on any device."""
    h = x.new_ones(1, 1)
    while len(h) < x.shape[-1]:
        h = torch.kron(x.new_tensor([[1, 1], [1, -1]]), h)
    return x @ h[: x.shape[-1], : x.shape[-1]] * scale


def _as_class(name: str, function: Callable[..., Tensor]) -> type:
    """Callers use nothing of the package's autograd functions but `apply`."""
    return type(name, (), {"apply": staticmethod(function)})


HadamardTransformFn = _as_class("HadamardTransformFn", hadamard_transform)
HadamardTransform12NFn = _as_class("HadamardTransform12NFn", hadamard_transform_12N)
HadamardTransform20NFn = _as_class("HadamardTransform20NFn", hadamard_transform_20N)
HadamardTransform28NFn = _as_class("HadamardTransform28NFn", hadamard_transform_28N)
HadamardTransform40NFn = _as_class("HadamardTransform40NFn", hadamard_transform_40N)
