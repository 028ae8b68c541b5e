"""The ways to the result of a call: the library's, and those that it is timed against."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import torch
from fwt_cuda import hadamard_quantize, hadamard_transform

from .call import Call, Operands
from .plain_formats import quantize
from .plain_transform import plain_transform

Tensor = torch.Tensor

OURS, PEER, PLAIN = "fwt_cuda", "fast-hadamard-transform", "plain PyTorch"
TWO_STEPS = "transform and matmul"
HAS_PEER = find_spec("fast_hadamard_transform") is not None
PEER_ORDERS = (1, 12, 20, 28)
PEER_LENGTH = 1 << 15


class Way(NamedTuple):
    work: Callable[[], Any]
    matrix: Tensor | None  # The peer's matrices are not ours, so each way names its own.


def _ours(call: Call, t: Operands) -> Way:
    wanted = {
        "matrix": "auto" if t.matrix is not None and not call.dense_order else t.matrix,
        "block": call.block,
        "pre": t.signs,
        "pad": call.pad or None,
        "dim": 0 if call.view == "axis 0" else None,
        "format": call.format,
        "round_up": call.round_up or None,
        "scale_layout": call.scale_layout if call.scale_layout != "rows" else None,
        "tensor_scale": t.tensor_scale,
    }
    # Defaults are left unnamed, as a user would leave them, since each argument costs host time.
    options: dict[str, Any] = {name: value for name, value in wanted.items() if value is not None}
    function: Callable[..., Any] = hadamard_quantize if call.format else hadamard_transform
    if call.view == "axis 0":
        return Way(lambda: function(t.x.T, **options).T, t.matrix)
    if call.has_out:
        options["out"] = function(t.x, **options)
    return Way(partial(function, t.x, **options), t.matrix)


def _then_quantize(call: Call, t: Operands, transform: Callable[[], Tensor]) -> Way:
    if call.format is None:
        return Way(transform, t.matrix)
    return Way(lambda: quantize(call, transform(), t.tensor_scale), t.matrix)


def _plain(call: Call, t: Operands) -> Way:
    return _then_quantize(call, t, plain_transform(call, t))


def _two_steps(call: Call, t: Operands) -> Way | None:
    """The library's transform of each part of 2^n elements, and then a product with the matrix."""
    matrix = t.matrix
    if matrix is None:
        return None

    def transform() -> Tensor:
        x = t.x if t.signs is None else t.x * t.signs
        parts = hadamard_transform(x.view(-1, call.order, call.block_length // call.order))
        return (matrix @ parts).view(x.shape)

    return _then_quantize(call, t, transform)


@cache
def _peer_function(order: int) -> Callable[[Tensor], Tensor]:
    module = import_module("fast_hadamard_transform.fast_hadamard_transform_interface")
    function: Callable[[Tensor], Tensor] = getattr(
        module, f"hadamard_transform_{order}N" if order > 1 else "hadamard_transform"
    )
    return function


def _peer(call: Call, t: Operands) -> Way | None:
    has_options = call.block or call.dense_order or call.signs or call.format or call.has_out
    is_known = call.order in PEER_ORDERS and call.length <= PEER_LENGTH and call.view != "axis 0"
    if not HAS_PEER or has_options or not is_known:
        return None
    function, matrix = _peer_function(call.order), None
    if call.order > 1:
        # The peer's shortest length is 4 * order. Every fourth row and column is its small matrix.
        matrix = function(torch.eye(4 * call.order, device=t.x.device))[::4, ::4].T
    return Way(partial(function, t.x), matrix)


# Each returns None if it cannot make the call.
WAYS: dict[str, Callable[[Call, Operands], Way | None]] = {
    OURS: _ours,
    PEER: _peer,
    PLAIN: _plain,
    TWO_STEPS: _two_steps,
}
