"""What only a real GPU can show: launches, streams, graphs, huge vectors, GEMMs and the peer."""

import pytest
import torch
from fwt_cuda import compat, hadamard_matrix, hadamard_quantize, hadamard_transform
from support import assert_close, integers, random, reference

pytestmark = pytest.mark.gpu


def kernels_in(work):
    work()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        work()
        torch.cuda.synchronize()
    return sum(event.device_type == torch.autograd.DeviceType.CUDA for event in profile.events())


def test_each_of_these_is_one_launch():
    x, signs = random(9, 4, 3584, dtype=torch.bfloat16), random(3584).sign()
    turned, doubles = random(9, 128, 56, dtype=torch.bfloat16).mT, x.double()
    values, scales = hadamard_quantize(x, "int8", matrix="auto")
    cache = values.new_empty(9, 4, 2, 3584)
    for work in (
        lambda: hadamard_transform(x, pad=True),
        lambda: hadamard_transform(doubles, pad=True),
        lambda: hadamard_transform(x, dim=0, pad=True),
        lambda: hadamard_transform(turned),
        lambda: hadamard_transform(
            x, matrix="auto", pre=signs, post=signs, out_dtype=torch.float32
        ),
        lambda: hadamard_quantize(x, "int4", matrix="auto", pre=signs),
        lambda: hadamard_quantize(x, "int8", matrix="auto", out=(cache[:, :, 1], scales)),
        lambda: torch.vmap(lambda t: hadamard_transform(t, block=128))(x),
    ):
        assert kernels_in(work) == 1


def captured(work):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = work()
    return graph, result


@pytest.mark.parametrize("n", [7, 17, 20])
def test_a_graph_replays_it_on_the_current_stream(n):
    x = torch.zeros(1 << 24 - n, 1 << n, device="cuda")
    graph, y = captured(lambda: hadamard_transform(x + 1))
    x.normal_()
    graph.replay()
    assert torch.equal(y, hadamard_transform(x + 1))
    assert torch.allclose(hadamard_transform(y, 2.0**-n), x + 1, atol=1e-4)


@pytest.mark.parametrize(
    ("dtype", "order"),
    [(torch.float32, 60), (torch.float64, 76), (torch.complex64, 84), (torch.int32, 124)],
)
def test_a_graph_may_be_the_first_to_use_a_matrix(dtype, order):
    x = integers(4, order * 64, dtype=dtype)
    wanted = reference(x, matrix=hadamard_matrix(order))  # This also starts cuBLAS.
    graph, y = captured(lambda: hadamard_transform(x, matrix="auto"))
    graph.replay()
    assert torch.equal(y.to(wanted), wanted)


@pytest.mark.parametrize(
    "work",
    [
        hadamard_transform,
        compat.hadamard_transform_12N,
        lambda x, scale: hadamard_transform(x.double(), scale, dim=0),
        lambda x, scale: hadamard_quantize(x, "int8", scale)[1],
    ],
)
def test_a_graph_reads_a_scale_on_the_device_at_each_replay(work):
    x, scale = integers(4, 64), torch.tensor(1.0, device="cuda")
    graph, y = captured(lambda: work(x, scale))
    scale.fill_(0.25)
    graph.replay()
    assert torch.equal(y, work(x, 0.25))


@pytest.mark.parametrize("n", [18, 20, 24, 28, 30])
def test_a_float16_unit_vector_is_within_two_roundings(n):
    x = torch.randn(1 << n, device="cuda", generator=torch.Generator("cuda").manual_seed(n))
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


@pytest.mark.parametrize("group", [1024, 128])
def test_fp8_and_its_scales_feed_scaled_mm(group):
    """Rotating both operands leaves their product as it was, but for the rounding to FP8."""
    if torch.cuda.get_device_capability()[0] != 9:
        pytest.skip("PyTorch has the product with a scale for each 128 values only on Hopper")
    # The scales differ widely, so any that the product takes for another's spoils the result.
    sizes = (2 * random(256, 8, 1)).exp2().expand(256, 8, 128).flatten(1)
    x, weights = (random(256, 1024) * sizes).bfloat16(), random(384, 1024, dtype=torch.bfloat16)
    options = {"block": 128, "group": group, "scale_layout": "columns"}
    a, a_scales = hadamard_quantize(x, "fp8", 128**-0.5, **options)
    b, b_scales = hadamard_quantize(weights, "fp8", 128**-0.5, **options)

    y = torch._scaled_mm(a, b.t(), a_scales, b_scales.t(), out_dtype=torch.bfloat16)
    a = a.double() * a_scales.repeat_interleave(group, 1)
    b = b.double() * b_scales.repeat_interleave(group, 1)
    assert_close(y, a @ b.T, torch.bfloat16)
    wanted = x.double() @ weights.double().T
    assert (y - wanted).norm() <= 0.05 * wanted.norm()


@pytest.mark.parametrize("length", [1, 2, 7, 24, 137, 4096, 20000])
def test_it_replaces_the_peer(length):
    peer = pytest.importorskip("fast_hadamard_transform")
    x = integers(3, 2, length)
    assert torch.equal(
        compat.hadamard_transform(x, scale=0.5), peer.hadamard_transform(x, scale=0.5)
    )


@pytest.mark.parametrize("order", [12, 20, 28, 40])
def test_compat_has_the_peers_matrices_and_padding(order):
    peer = pytest.importorskip("fast_hadamard_transform.fast_hadamard_transform_interface")
    name = f"hadamard_transform_{order}N"
    for length in (order, 8 * order, 100 * order, 1024 * order):
        x = random(3, length).round()
        assert torch.equal(getattr(compat, name)(x, 0.5), getattr(peer, name)(x, 0.5))
    assert {name for name in dir(peer) if "adamard" in name and "ransform" in name} <= set(
        dir(compat)
    )
