"""Autograd and torch.func, against finite differences and the derivatives of the reference."""

import weakref

import pytest
import torch
from fwt_cuda import compat, hadamard_transform
from support import DEVICE, TOLERANCE, assert_close, assert_equal, integers, random, reference
from torch.autograd import forward_ad
from torch.func import grad, jacfwd, jacrev, jvp, vmap


def with_all(transform, **more):
    def function(x, matrix, pre, post):
        return transform(x, 0.3, dim=1, matrix=matrix, pre=pre, post=post, block=6, **more)

    return function


def operands(dtype, factors=10):
    matrix = random(3, 3, dtype=dtype)
    return random(2, 10, dtype=dtype), matrix, *random(2, factors, dtype=dtype).flip(1)


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("dim", [0, -1])
def test_the_gradient_of_x(dtype, dim):
    x, operator = integers(3, 4, dtype=dtype).requires_grad_(), torch.ops.fwt_cuda.transform
    for function in (
        lambda t: hadamard_transform(t, 0.3, dim=dim, pad=True),
        lambda t: operator(t, 0.3, dim, pad=True),
    ):
        assert torch.autograd.gradcheck(function, x, fast_mode=True)
        assert torch.autograd.gradgradcheck(function, x, fast_mode=True)


@pytest.mark.parametrize(("transpose", "factors"), [(False, 10), (True, 6)])
def test_gradients_of_every_operand(transpose, factors):
    function = with_all(hadamard_transform, pad=True, transpose=transpose)
    inputs = [t.clone().requires_grad_() for t in operands(torch.float64, factors)]
    assert torch.autograd.gradcheck(
        function, inputs, check_forward_ad=True, check_batched_grad=True, fast_mode=True
    )
    assert torch.autograd.gradgradcheck(function, inputs, check_fwd_over_rev=True, fast_mode=True)


@pytest.mark.parametrize("derivative", [jacfwd, jacrev])
@pytest.mark.parametrize(("dtype", "factors"), [(torch.float32, 6), (torch.bfloat16, 10)])
def test_torch_func_through_the_fused_kernels(derivative, dtype, factors):
    given, every = operands(dtype, factors), (0, 1, 2, 3)
    found = derivative(with_all(hadamard_transform, pad=True), every)(*given)
    wanted = derivative(with_all(reference), every)(*(t.double() for t in given))
    for one, other in zip(found, wanted, strict=True):
        assert (one - other).norm() <= 2 * TOLERANCE[dtype] * other.norm()


@pytest.mark.parametrize("place", [DEVICE, "cpu"])
def test_the_gradient_of_a_scale(place):
    x, scale = random(3, 48), torch.tensor(0.5, device=place, requires_grad=True)
    for function in compat.hadamard_transform, compat.hadamard_transform_12N:
        wanted = (function(x) * x).sum().double()
        (found,) = torch.autograd.grad(function(x, scale), scale, x)
        torch.testing.assert_close(found.to(wanted), wanted, rtol=1e-5, atol=0)
        assert_close(jvp(function, (x, scale), (0 * x, scale))[1], function(x, 0.5).double())


@pytest.mark.parametrize(
    "dtypes",
    [
        (torch.float32, torch.float32, torch.float64, torch.float32),
        (torch.float32, torch.float32, torch.float32, torch.float64),
        (torch.bfloat16, torch.float64, torch.float64, torch.int8),
        (torch.float64, torch.float16, torch.bfloat16, torch.float32),
    ],
)
def test_each_gradient_has_the_type_of_its_operand(dtypes):
    """Each operand may have a type of its own, so no product may assume that two agree."""
    given = [(3 * t).round().to(d) for t, d in zip(operands(torch.float32), dtypes, strict=True)]
    inputs = [t.requires_grad_() for t in given if t.is_floating_point()]
    y, exact = with_all(hadamard_transform, pad=True)(*given), with_all(reference)(*given)
    found = torch.autograd.grad(y, inputs, given[0].detach())
    wanted = torch.autograd.grad(exact, inputs, given[0].detach().double())
    for one, other, operand in zip(found, wanted, inputs, strict=True):
        assert one.dtype == operand.dtype
        assert_close(one, other.double(), max(dtypes[0], one.dtype, key=TOLERANCE.get))


class UsersFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return hadamard_transform(x)

    @staticmethod
    def backward(ctx, gradient):
        return hadamard_transform(gradient)


def second_derivative(y, x):
    (gradient,) = torch.autograd.grad(y.sum(), x, create_graph=True)
    return gradient.square()


@pytest.mark.parametrize(
    "loss",
    [
        lambda f, x: f(x).sgn(),
        lambda f, x: second_derivative(f(x).abs(), x),
        lambda f, x: torch.cat([x, f(x)]).sgn(),  # A view of the zeros, which starts past 0.
        lambda f, x: f(x).t().sgn(),
        lambda f, x: UsersFunction.apply(f(x)).sgn(),
    ],
)
def test_a_gradient_of_zeros_that_has_no_memory(loss):
    x = random(2, 8).requires_grad_()
    (gradient,) = torch.autograd.grad(loss(hadamard_transform, x).sum() + x.sum(), x)
    assert torch.equal(gradient, torch.ones_like(x))


def test_forward_mode_without_torch_func():
    x, tangent = integers(3, 8), integers(3, 8).flip(0)
    with forward_ad.dual_level():
        y = hadamard_transform(forward_ad.make_dual(x, tangent))
        assert_equal(forward_ad.unpack_dual(y).tangent, reference(tangent))


def test_nested_transforms():
    def loss(transform):
        return lambda x: transform(x, 0.25).sin().sum()

    x = random(3, 4, dtype=torch.float64)
    for nest in (
        lambda f: vmap(grad(f), in_dims=1),
        lambda f: grad(lambda t: vmap(f)(t).square().sum()),
        lambda f: jacfwd(jacrev(f)),
    ):
        found = nest(loss(lambda *given: hadamard_transform(*given, pad=True)))(x)
        assert_close(found, nest(loss(reference))(x), x.dtype)


def test_autograd_keeps_no_input_that_it_does_not_need():
    x = 2 * random(3, 8).requires_grad_()
    y, watcher = hadamard_transform(x, pre=random(8)), weakref.ref(x.untyped_storage())
    del x
    assert watcher() is None and y.requires_grad


def test_out_is_refused_where_a_gradient_is_needed():
    x = random(8).requires_grad_()
    for given, out in (x, random(8)), (random(8), x):
        with pytest.raises(RuntimeError, match="out= cannot be used"):
            hadamard_transform(given, out=out)


def test_autograd_notices_that_out_has_overwritten_a_saved_tensor():
    x, weight = random(8), random(8).requires_grad_()
    y = (x * weight).sum()
    hadamard_transform(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()
