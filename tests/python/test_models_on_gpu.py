"""Matrices, blocks, multipliers, quantising and torch.func on a GPU, against dense float64."""

import itertools

import pytest
import torch
from fwt_cuda import compat, hadamard_matrix, hadamard_quantize, hadamard_transform

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")

TOLERANCE = {torch.bfloat16: 6e-3, torch.float16: 8e-4, torch.float32: 1e-6, torch.float64: 1e-13}


def random(*shape, dtype=torch.float32):
    torch.manual_seed(sum(shape))
    return torch.randn(shape, device="cuda", dtype=torch.float64).to(dtype)


def reference(x, scale=1.0, dim=-1, matrix=None, transpose=False, block=None, pre=None, post=None):
    x = x.movedim(dim, -1).double()
    length, matrix = x.shape[-1], torch.ones(1, 1) if matrix is None else matrix
    matrix = (matrix.T if transpose else matrix).to(x)
    part = (block or 0) // len(matrix) or 1 << ((length - 1) // len(matrix)).bit_length()
    x = torch.nn.functional.pad(x if pre is None else x * pre, (0, -length % (part * len(matrix))))
    low = min(part, 256)
    x = x.unflatten(-1, (-1, len(matrix), part // low, low))
    factors = matrix, hadamard_matrix(part // low).to(x), hadamard_matrix(low).to(x)
    y = torch.einsum("...abc,ia,jb,kc->...ijk", x, *factors).flatten(-4)[..., :length] * scale
    return (y if post is None else y * post).movedim(-1, dim)


def assert_close(y, wanted, dtype):
    assert y.shape == wanted.shape
    assert (y.double() - wanted).norm() <= TOLERANCE[dtype] * wanted.norm()


LENGTHS = {12: 3072, 20: 5120, 28: 28672, 36: 18432, 44: 1408, 52: 53248, 68: 17408, 100: 25600}
LENGTHS |= {108: 13824, 148: 18944, 172: 11008, 180: 2880}


@pytest.mark.parametrize("dtype", TOLERANCE)
def test_every_models_length_there_and_back(dtype):
    for order, length in [*LENGTHS.items(), (12, 12 << 14), (28, 56), (20, 20)]:
        x, scale = random(37, length, dtype=dtype), length**-0.5
        y = hadamard_transform(x, scale, matrix="auto")
        assert_close(y, reference(x, scale, matrix=hadamard_matrix(order)), dtype)
        assert_close(hadamard_transform(y, scale, matrix="auto", transpose=True), x.double(), dtype)
    with pytest.raises(ValueError, match="block=64"):
        hadamard_transform(random(10944), matrix="auto")


@pytest.mark.parametrize("dtype", TOLERANCE)
def test_every_mixture_of_options_and_views(dtype):
    views = [
        lambda x: x,
        lambda x: x.mT.contiguous().mT,
        lambda x: x[:, 1:, 1:],
        lambda x: x[::2, :, 8:],
    ]
    for view, dim, order, block, multiplies in itertools.product(
        views, (1, 2), (0, 3), (None, 16), (False, True)
    ):
        x = view(random(5, 24, 200, dtype=dtype))
        options = {"dim": dim, "block": block and block * (order or 1), "transpose": multiplies}
        options["matrix"] = random(order, order, dtype=dtype) if order else None
        if multiplies:
            options |= {
                "pre": random(x.shape[dim], dtype=dtype),
                "post": random(x.shape[dim]).flip(0),
            }
        wanted = reference(x, 0.5, **options)
        for out_dtype in (dtype, torch.float32, torch.bfloat16):
            y = hadamard_transform(x, 0.5, pad=True, out_dtype=out_dtype, **options)
            assert y.dtype == out_dtype and y.is_contiguous()
            assert_close(y, wanted, max(dtype, out_dtype, key=TOLERANCE.get))
        assert_close(hadamard_transform(x, 0.5, pad=True, out=x, **options), wanted, dtype)


def test_long_padding_and_integer_matrices():
    x = random(3, 70000)
    assert_close(hadamard_transform(x, pad=True), reference(x), x.dtype)
    x = (random(3, 48) * 9).long()
    wanted = reference(x, matrix=hadamard_matrix(12)).long()
    assert torch.equal(hadamard_transform(x, matrix="auto"), wanted)


@pytest.mark.parametrize("n", [18, 20, 24, 28, 30])
def test_a_float16_unit_vector_is_within_two_roundings(n):
    x = random(1 << n)
    x = (x / x.norm()).half()
    exact = hadamard_transform(x.float(), 2 ** (-n / 2))
    one_rounding = (exact.half() - exact).norm()
    assert (hadamard_transform(x, 2 ** (-n / 2)) - exact).norm() <= 2 * one_rounding


@pytest.mark.parametrize("n", [18, 20, 24, 28, 30])
def test_the_largest_float16_input_does_not_overflow_on_the_way(n):
    x = torch.zeros(1 << n, device="cuda", dtype=torch.float16)
    x[: 1 << n // 2] = 65504
    y, exact = (hadamard_transform(t, 2 ** (-n / 2)) for t in (x, x.float()))
    assert (y - exact).abs().max() <= 65504 * 2**-10


def test_float16_products_with_pre_and_post_may_leave_its_range():
    x, large = (1000 * random(3, 768)).half(), torch.full((3, 768), 1000.0).cuda().half()
    h = hadamard_matrix(12)
    wanted = reference(x, 1e-4, matrix=h, pre=large[0])
    assert_close(hadamard_transform(x, 1e-4, matrix="auto", pre=large[0]), wanted, x.dtype)
    y = torch.vmap(lambda t, m: hadamard_transform(t, 1e-4, matrix="auto", pre=m))(x, large)
    assert_close(y, wanted, x.dtype)
    y = torch.vmap(lambda t, m: hadamard_transform(t, 16.0, matrix="auto", post=m))(x, 1 / large)
    assert_close(y, reference(x, 16.0, matrix=h, post=1 / large[0]), x.dtype)


@pytest.mark.parametrize("setting", ["autocast", "tf32"])
def test_pytorchs_settings_for_products_cost_no_precision(setting, monkeypatch):
    monkeypatch.setattr(torch.backends.cuda.matmul, "allow_tf32", setting == "tf32")
    matrix = random(12, 12).requires_grad_()
    for x, dim in (random(2, 12 << 14), 1), (random(2, 70001), 1), (random(768, 64), 0):
        with torch.autocast("cuda", torch.bfloat16, enabled=setting == "autocast"):
            y = hadamard_transform(x, dim=dim, matrix=matrix, pad=True)
            (gradient,) = torch.autograd.grad(y, matrix, x)
        wanted = reference(x, dim=dim, matrix=matrix)
        assert_close(y, wanted, x.dtype)
        assert_close(gradient, torch.autograd.grad(wanted, matrix, x.double())[0], x.dtype)


def with_all(transform, **more):
    def function(x, matrix, pre, post):
        return transform(x, 0.3, dim=1, matrix=matrix, pre=pre, post=post, block=6, **more)

    return function


def operands(dtype):
    return (
        random(2, 10, dtype=dtype),
        random(3, 3, dtype=dtype),
        *random(2, 10, dtype=dtype).flip(1),
    )


@pytest.mark.parametrize("transpose", [False, True])
def test_gradients_of_every_operand(transpose):
    function = with_all(hadamard_transform, pad=True, transpose=transpose)
    inputs = [t.clone().requires_grad_() for t in operands(torch.float64)]
    assert torch.autograd.gradcheck(
        function, inputs, check_forward_ad=True, check_batched_grad=True
    )
    assert torch.autograd.gradgradcheck(function, inputs)


@pytest.mark.parametrize("derivative", [torch.func.jacfwd, torch.func.jacrev])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_torch_func_through_the_fused_kernels(derivative, dtype):
    found = derivative(with_all(hadamard_transform, pad=True), (0, 1, 2, 3))(*operands(dtype))
    wanted = derivative(with_all(reference), (0, 1, 2, 3))(*(t.double() for t in operands(dtype)))
    for one, other in zip(found, wanted, strict=True):
        assert (one - other).norm() <= 2 * TOLERANCE[dtype] * other.norm()


def kernels_in(work):
    work()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        work()
        torch.cuda.synchronize()
    return sum(event.device_type == torch.autograd.DeviceType.CUDA for event in profile.events())


def test_each_of_these_is_one_launch():
    x, signs = random(9, 4, 3584, dtype=torch.bfloat16), random(3584).sign()
    turned, doubles = random(9, 128, 56, dtype=torch.bfloat16).mT, x.double()
    for work in (
        lambda: hadamard_transform(x, pad=True),
        lambda: hadamard_transform(doubles, pad=True),
        lambda: hadamard_transform(x, dim=0, pad=True),
        lambda: hadamard_transform(turned),
        lambda: hadamard_transform(
            x, matrix="auto", pre=signs, post=signs, out_dtype=torch.float32
        ),
        lambda: hadamard_quantize(x, "int4", matrix="auto", pre=signs),
        lambda: torch.vmap(lambda t: hadamard_transform(t, block=128))(x),
    ):
        assert kernels_in(work) == 1


@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_compiled_with_a_tensor_for_a_scale(backend):
    def model(x, scale, pre):
        y = hadamard_transform(x, scale, matrix="auto", pre=pre)
        return y, *hadamard_quantize(x, "fp8", block=128)

    x, pre = random(5, 768).requires_grad_(), random(768).requires_grad_()
    for scale in (torch.tensor(0.25), torch.tensor(0.5, device="cuda")):
        found = torch.compile(model, fullgraph=True, backend=backend)(x, scale, pre)
        wanted = model(x, scale, pre)
        assert all(torch.equal(a.float(), b.float()) for a, b in zip(found, wanted, strict=True))
        gradients = [torch.autograd.grad(y[0].square().sum(), (x, pre)) for y in (found, wanted)]
        torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-2)


def test_a_compiled_derivative_is_not_zero():
    x = random(4, 64)
    tangent = torch.compile(
        lambda t: torch.func.jvp(hadamard_transform, (t,), (t,))[1], backend="aot_eager"
    )
    assert torch.equal(tangent(x), hadamard_transform(x))


def test_a_graph_may_be_the_first_to_use_a_matrix():
    x, graph = random(4, 60 * 64), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = hadamard_transform(x, matrix="auto")
    graph.replay()
    assert_close(y, reference(x, matrix=hadamard_matrix(60)), x.dtype)


@pytest.mark.parametrize(
    ("length", "options"), [(128, {}), (14336, {"matrix": "auto"}), (1 << 17, {})]
)
def test_quantised_values_are_those_of_the_float32_result(length, options):
    x = random(33, length, dtype=torch.bfloat16)
    y = hadamard_transform(x, 0.1, out_dtype=torch.float32, **options).unflatten(-1, (-1, 128))
    amax = y.abs().amax(-1, keepdim=True).double()

    values, scales = hadamard_quantize(x, "fp8", 0.1, **options)
    assert torch.equal(scales, (amax / 448).float()[..., 0])
    assert torch.equal(values.float(), (y / scales[..., None]).to(values.dtype).float().flatten(-2))

    values, scales = hadamard_quantize(x, "int4", 0.1, group=128, clip=0.5, **options)
    assert torch.equal(scales, (amax / 7).float()[..., 0] / 2)
    wanted = (
        (y / scales[..., None]).round().clamp(-8, 7).flatten(-2).to(torch.int8).view(torch.uint8)
    )
    assert torch.equal(values, wanted[:, ::2] & 15 | wanted[:, 1::2] << 4)


@pytest.mark.parametrize("order", [12, 20, 28, 40])
def test_compat_has_the_peers_matrices_and_padding(order):
    peer = pytest.importorskip("fast_hadamard_transform.fast_hadamard_transform_interface")
    name = f"hadamard_transform_{order}N"
    for length in (order, 8 * order, 100 * order, 1024 * order):
        x = random(3, length).round()
        assert torch.equal(getattr(compat, name)(x, 0.5), getattr(peer, name)(x, 0.5))
    assert {name for name in dir(peer) if "adamard" in name and "ransform" in name} - set(
        dir(compat)
    ) == {"fast_hadamard_transform_cuda"}


@pytest.mark.parametrize("name", ["hadamard_transform", "hadamard_transform_20N"])
def test_the_short_way_gives_what_the_general_one_does(name):
    length = 640 if name.endswith("N") else 512
    x = torch.randn(6, length, device="cuda", requires_grad=True)
    results = []
    for scale in (2.0, 2):  # Only a float goes the short way, and no view with gaps.
        y = getattr(compat, name)(
            x if isinstance(scale, float) else x.repeat(1, 2)[:, :length], scale
        )
        (gradient,) = torch.autograd.grad(y.square().sum(), x, create_graph=True)
        results.append((y, gradient, *torch.autograd.grad(gradient.square().sum(), x)))
    for short, general in zip(*results, strict=True):
        assert (short - general).norm() <= 1e-5 * general.norm()
