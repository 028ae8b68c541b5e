"""The installed package on a GPU."""

import pytest
import torch
from fwt_cuda import _tensors, compat, hadamard_transform

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def small_integers(*shape, dtype=torch.float32):
    generator = torch.Generator().manual_seed(1)
    x = torch.randint(-1, 2, shape, generator=generator).cuda().to(dtype)
    return x + 1j * x.flip(0) if dtype.is_complex else x


def reference(x, scale=1.0, dim=-1):
    i = torch.arange(x.shape[dim], device="cuda")
    ones = sum((i[:, None] & i) >> bit & 1 for bit in range(12))
    h = (1 - 2 * (ones % 2)).to(torch.complex128) * scale
    y = (x.movedim(dim, -1).to(h.dtype) @ h).movedim(-1, dim)
    return (y if x.is_complex() else y.real).to(x.dtype)


@pytest.mark.parametrize("dtype", _tensors.TYPES)
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_every_type_and_axis_with_and_without_padding(dtype, dim):
    x = small_integers(4, 13, 128, dtype=dtype)
    before = x.clone()
    assert torch.equal(hadamard_transform(x, dim=dim, pad=True), reference(x, dim=dim))
    assert torch.equal(x, before)


VIEWS = [
    lambda x: x,
    lambda x: x[:, 1:33],
    lambda x: x[1:, ::2],
    lambda x: x.t(),
    lambda x: x[:, :20],
    lambda x: x[:0],
    lambda x: x[:, :0],
    lambda x: x.conj(),
    lambda x: x.conj().imag,
]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dim", [0, 1])
def test_views_in_and_out(view, dim):
    whole = small_integers(16, 64, dtype=torch.complex64)
    x, expected = view(whole), whole.clone()
    view(expected).copy_(reference(x, 0.5, dim))
    assert torch.equal(hadamard_transform(x, 0.5, dim=dim, pad=True), view(expected))
    assert hadamard_transform(x, 0.5, dim=dim, out=x, pad=True) is x
    assert torch.equal(whole, expected)


def test_an_expanded_input_and_an_out_that_overlaps_it():
    x = small_integers(65)
    assert torch.equal(hadamard_transform(x[:64].expand(3, 64))[2], reference(x[:64]))
    expected = reference(x[:64])
    assert torch.equal(hadamard_transform(x[:64], out=x[1:]), expected)


def test_integers_refuse_a_scale():
    with pytest.raises(ValueError, match="must be 1"):
        hadamard_transform(small_integers(8, dtype=torch.int32), 0.5)


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("dim", [0, 1])
def test_gradients_and_registration(dtype, dim):
    x = small_integers(6, 8, dtype=dtype).requires_grad_()
    assert torch.autograd.gradcheck(lambda t: hadamard_transform(t, 0.3, dim=dim, pad=True), x)
    assert torch.autograd.gradgradcheck(lambda t: hadamard_transform(t, 0.3, dim=dim, pad=True), x)
    operator = torch.ops.fwt_cuda.transform.default
    torch.library.opcheck(operator, (x.t(), 0.3, dim), {"pad": True})
    assert torch.autograd.gradcheck(lambda t: operator(t, 0.3, dim - 2, pad=True), x)


def test_the_operator_counts_a_negative_dim_from_the_end():
    x = small_integers(16, 256)
    for dim in (-1, -2):
        assert torch.equal(torch.ops.fwt_cuda.transform(x, 1.0, dim), reference(x, dim=dim))


def test_compiled_as_eager():
    def model(x):
        y = hadamard_transform((2 * x).t(), 0.25, dim=0, pad=True) + 1
        return hadamard_transform(y, out=y, pad=True)

    compiled = torch.compile(model, fullgraph=True)
    for shape in [(8, 64), (12, 100), (5, 32)]:
        x = small_integers(*shape)
        assert torch.equal(compiled(x), model(x))


@pytest.mark.parametrize("n", [7, 17, 20])
def test_a_graph_replays_it_on_the_current_stream(n):
    x = torch.zeros(1 << 24 - n, 1 << n, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = hadamard_transform(x + 1)
    x.normal_()
    graph.replay()
    assert torch.equal(y, hadamard_transform(x + 1))
    assert torch.allclose(hadamard_transform(y, 2.0**-n), x + 1, atol=1e-4)


@pytest.mark.parametrize("length", [1, 2, 7, 24, 137, 4096, 20000])
def test_it_replaces_the_peer(length):
    peer = pytest.importorskip("fast_hadamard_transform")
    x = small_integers(3, 2, length)
    assert torch.equal(
        compat.hadamard_transform(x, scale=0.5), peer.hadamard_transform(x, scale=0.5)
    )
