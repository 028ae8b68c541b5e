"""The names of the package `fast_hadamard_transform`, with its matrices and its padding.

Gradients differ in one way: the matrices of order 20, 28 and 40 are not symmetric, and the backward
pass here takes their transposes. `python -m fwt_cuda.compat --help` says how to make
`import fast_hadamard_transform` give these.
"""

from collections.abc import Callable
from types import SimpleNamespace

import torch
from torch import Tensor

from fwt_cuda import _dispatch
from fwt_cuda._arguments import with_any_scale
from fwt_cuda._library import FAMILY_DAO
from fwt_cuda._recipe import Fields


def _transform(x: Tensor, scale: float, order: int) -> Tensor:
    # With a matrix, the real package pads to at least four times the matrix's order.
    block = 4 * order if order and x.ndim and x.shape[-1] < 4 * order else 0
    t: Fields = x, None, None, None
    r: Fields = scale, -1, order, FAMILY_DAO, False, block, True, None
    if type(scale) is not float:
        t, r = with_any_scale(t, r)
    return _dispatch.transform(t, r)


def hadamard_transform(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to a power of two."""
    return _transform(x, scale, 0)


def hadamard_transform_12N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 12 times a power of two."""
    return _transform(x, scale, 12)


def hadamard_transform_20N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 20 times a power of two."""
    return _transform(x, scale, 20)


def hadamard_transform_28N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 28 times a power of two."""
    return _transform(x, scale, 28)


def hadamard_transform_40N(x: Tensor, scale: float = 1.0) -> Tensor:
    """Pads to 40 times a power of two."""
    return _transform(x, scale, 40)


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

# The real package's extension module, which some callers use directly.
fast_hadamard_transform_cuda = SimpleNamespace(
    fast_hadamard_transform=hadamard_transform,
    fast_hadamard_transform_12N=hadamard_transform_12N,
    fast_hadamard_transform_20N=hadamard_transform_20N,
    fast_hadamard_transform_28N=hadamard_transform_28N,
    fast_hadamard_transform_40N=hadamard_transform_40N,
)
