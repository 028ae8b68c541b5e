"""The registered operators, which are what compilers, tracers and modes see of the package.

Each has a kernel for real tensors, and a fake one that only gives the results' shapes. Before the
dispatcher calls a kernel, it turns lazy zeros, conjugates and negations into plain tensors.
"""

from typing import Any

import torch
from torch import Tensor

from . import _checks, _eager, _formats, _library
from ._recipe import Operands, Quantization, Recipe

_TRANSFORM = (
    "Tensor x, float scale, int dim, Tensor? matrix=None, Tensor? pre=None, Tensor? post=None, "
    "int order=0, int family=0, bool transpose=False, int block=0, bool pad=False, "
    "ScalarType? out_dtype=None"
)
_QUANTIZATION = (
    "str format, int group, float clip, bool power_of_two, bool round_up, str scale_layout"
)
torch.library.define("fwt_cuda::transform", f"({_TRANSFORM}) -> Tensor")
# The third result is NVFP4's scale for the tensor, and is empty unless the call finds that scale.
torch.library.define(
    "fwt_cuda::quantize",
    f"({_QUANTIZATION}, Tensor? tensor_scale, {_TRANSFORM}) -> (Tensor, Tensor, Tensor)",
)
torch.library.define("fwt_cuda::matrix", "(int order) -> Tensor")


def pack(t: Operands, r: Recipe) -> tuple[Any, ...]:
    """The arguments of the operator `transform`."""
    return t.x, r.scale, r.dim, t.matrix, t.pre, t.post, *r[2:]


def unpack(x: Tensor, scale: float, dim: int, *rest: Any) -> tuple[Operands, Recipe]:
    """Undoes `pack`. The dispatcher leaves out the last arguments if they have their defaults."""
    return Operands(x, *rest[:3]), Recipe(scale, dim, *rest[3:])


def _unpack_quantize(*arguments: Any) -> tuple[Operands, Recipe, Quantization, Tensor | None]:
    count = len(Quantization._fields)
    return *unpack(*arguments[count + 1 :]), Quantization(*arguments[:count]), arguments[count]


def _new(x: Tensor, result: _formats.Result) -> Tensor:
    return x.new_empty_strided(result.shape, result.strides, dtype=result.dtype)


def _as_three(x: Tensor, *results: Tensor) -> tuple[Tensor, ...]:
    return results if len(results) == 3 else (*results, x.new_empty(0))


def _transform(*arguments: Any) -> Tensor:
    return _eager.transform(*unpack(*arguments))


def _fake_transform(*arguments: Any) -> Tensor:
    t, r = unpack(*arguments)
    _checks.check_transform(t, r)
    return _new(t.x, _formats.transformed_result(t.x, r))


def _quantize(*arguments: Any) -> tuple[Tensor, ...]:
    t, r, q, tensor_scale = _unpack_quantize(*arguments)
    return _as_three(t.x, *_eager.quantize(t, r, q, tensor_scale))


def _fake_quantize(*arguments: Any) -> tuple[Tensor, ...]:
    t, r, q, tensor_scale = _unpack_quantize(*arguments)
    _checks.check_quantize(t, r, q, tensor_scale)
    results = _formats.quantized_results(t.x, q, tensor_scale)
    return _as_three(t.x, *[_new(t.x, result) for result in results])


def _matrix(order: int) -> Tensor:
    _checks.check_built_in_order(order)
    entries = _library.hadamard_matrix(order, _library.FAMILY_QUAROT)
    return torch.frombuffer(entries, dtype=torch.float32).view(order, order).clone()


def _fake_matrix(order: int) -> Tensor:
    return torch.empty(order, order, dtype=torch.float32, device="cpu")


# The kernels are registered for all devices, so that a tensor on the CPU gets the checks' message.
for _name, _kernel, _fake_kernel in (
    ("fwt_cuda::transform", _transform, _fake_transform),
    ("fwt_cuda::quantize", _quantize, _fake_quantize),
    ("fwt_cuda::matrix", _matrix, _fake_matrix),
):
    torch.library.impl(_name, "default", _kernel)
    torch.library.register_fake(_name, _fake_kernel)
