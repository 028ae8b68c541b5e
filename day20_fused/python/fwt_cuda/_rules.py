"""The transform's rules for backward mode, forward mode and vmap.

Each rule is made of further transforms, so the rules can be nested to any depth. Their first
argument is the function that makes those transforms.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ._recipe import Operands, Recipe, for_each_element, in_blocks, order_of, product
from ._steps import Transform


def _factors_gradient(a: Tensor, b: Tensor, factors: Tensor, dim: int) -> Tensor:
    """The sum of a * b over all elements that share a factor."""
    products = (a * b.conj()).real.movedim(dim, -1)
    products = torch.nn.functional.pad(products, (0, -products.shape[-1] % factors.shape[0]))
    return products.reshape(-1, factors.shape[0]).sum(0).to(factors.dtype)


def _matrix_gradient(
    transform: Transform, t: Operands, r: Recipe, gradient: Tensor, wide: torch.dtype
) -> Tensor:
    """Entry (i, j) is the dot product of the gradient's part i and the transformed part j of x."""
    order = order_of(t, r)

    def parts_of(vectors: Tensor, factors: Tensor | None) -> Tensor:
        vectors = vectors.to(wide).movedim(r.dim, -1)
        if factors is not None:
            vectors = vectors * for_each_element(factors, vectors.shape[-1]).to(wide)
        return in_blocks(vectors, order, r.block)

    transformed = transform(Operands(parts_of(t.x, t.pre)), Recipe(r.scale))
    products = product(parts_of(gradient, t.post), transformed.conj().mT)
    total = products.real.reshape(-1, order, order).sum(0)
    return total.T if r.transpose else total


def backward(
    transform: Transform, t: Operands, r: Recipe, gradient: Tensor, dtype: torch.dtype, needed: Any
) -> Sequence[Tensor | None]:
    """The gradient of each operand for which `needed` is true. `dtype` is the type of x."""
    # H is real and symmetric, and padding and cutting back are each other's transposes.
    back = r._replace(transpose=not r.transpose, out_dtype=dtype)
    # The other operands' gradients are long sums, which 16 bits would not hold.
    wide = torch.promote_types(gradient.dtype, torch.promote_types(dtype, torch.float32))
    for_x = for_matrix = for_pre = for_post = None

    if needed.x:
        for_x = transform(Operands(gradient, t.matrix, t.post, t.pre), back)
    if needed.matrix and t.matrix is not None:
        for_matrix = _matrix_gradient(transform, t, r, gradient, wide).to(t.matrix.dtype)
    if needed.pre and t.pre is not None:
        y = transform(Operands(gradient, t.matrix, t.post), back._replace(out_dtype=wide))
        for_pre = _factors_gradient(y, t.x, t.pre, r.dim)
    if needed.post and t.post is not None:
        y = transform(t._replace(post=None), r._replace(out_dtype=wide))
        for_post = _factors_gradient(y, gradient, t.post, r.dim)
    return for_x, for_matrix, for_pre, for_post


def jvp(transform: Transform, t: Operands, r: Recipe, tangents: Operands) -> Tensor:
    """The transform is linear in each operand, so each tangent adds the transform with it."""
    first, *rest = (
        transform(t._replace(**{name: tangent}), r)
        for name, tangent in zip(t._fields, tangents, strict=True)
        if tangent is not None
    )
    return sum(rest, first)


def vmap(transform: Transform, t: Operands, r: Recipe, size: int, axes: Any) -> Tensor:
    """`axes` has the axis of the batch in each operand, or None. The result has the batch first."""
    given: tuple[Any, ...] = t  # An operand that has an axis is never None.
    if axes.matrix is not None:  # The library takes one matrix in a call.
        entries = (
            [m if axis is None else m.select(axis, i) for m, axis in zip(given, axes, strict=True)]
            for i in range(size)
        )
        return torch.stack([transform(Operands(*entry), r) for entry in entries])

    x = t.x.expand(size, *t.x.shape) if axes.x is None else t.x.movedim(axes.x, 0)
    dim, dtype = r.dim % (x.ndim - 1) + 1, r.out_dtype or x.dtype
    # A product with `pre`, or a result before `post`, may pass float16's range.
    wide = torch.promote_types(x.dtype, torch.float32) if x.is_floating_point() else x.dtype

    def along_dim(factors: Any, axis: int) -> Tensor:
        shape = [x.shape[i] if i in (0, dim) else 1 for i in range(x.ndim)]
        return for_each_element(factors.movedim(axis, 0), x.shape[dim]).reshape(shape)

    t, r = t._replace(x=x), r._replace(dim=dim, out_dtype=dtype)
    if axes.pre is not None:
        t = t._replace(x=x.to(wide) * along_dim(t.pre, axes.pre).to(wide), pre=None)
    if axes.post is None:
        return transform(t, r)
    y = transform(t._replace(post=None), r._replace(out_dtype=torch.promote_types(wide, dtype)))
    return (y * along_dim(t.post, axes.post)).to(dtype)
