"""Calls that a compiler, a tracer, a mode or a subclass has to see."""

import io

import numpy as np
import pytest
import torch
from fwt_cuda import compat, hadamard_matrix, hadamard_quantize, hadamard_transform
from support import BACKENDS, DEVICE, assert_close, assert_equal, integers, random, reference
from torch.autograd import forward_ad
from torch.func import functionalize, grad, jvp, vmap
from torch.fx.experimental.proxy_tensor import make_fx


def assert_compiles(function, *inputs, backend="aot_eager"):
    found = torch.compile(function, fullgraph=True, backend=backend)(*inputs)
    for one, other in zip(found, function(*inputs), strict=True):
        assert one.dtype == other.dtype and one.stride() == other.stride()
        torch.testing.assert_close(one.float(), other.float())


@pytest.mark.parametrize("backend", BACKENDS)
def test_compiled_as_eager_at_any_shape(backend):
    def model(x):
        y = hadamard_transform((2 * x).t(), x.shape[1] ** -0.5, dim=0, pad=True) + 1
        return hadamard_transform(y, out=y, pad=True)

    compiled = torch.compile(model, fullgraph=True, backend=backend)
    for shape in [(8, 64), (12, 100), (5, 32)]:
        torch.testing.assert_close(compiled(integers(*shape)), model(integers(*shape)))


def test_the_number_of_rows_stays_symbolic():
    graphs = []

    def model(x):
        y = hadamard_transform(x, 0.5, matrix="auto")
        return hadamard_quantize(y, "int8", block=16, group=16, scale_layout="columns")

    compiled = torch.compile(model, fullgraph=True, backend=lambda g, _: graphs.append(g) or g)
    for rows in 2, 3, 7:
        x = integers(rows, 48)
        torch._dynamo.mark_dynamic(x, 0)
        assert all(map(torch.equal, compiled(x), model(x)))
    assert len(graphs) == 1


@pytest.mark.parametrize("backend", BACKENDS)
def test_compiled_gradients(backend):
    def model(x, scale, pre):
        return hadamard_transform(x, scale, matrix="auto", pre=pre).square().sum()

    inputs = [t.requires_grad_() for t in (random(2, 48), random(1), random(48))]
    compiled = torch.compile(model, fullgraph=True, backend=backend)
    for found, wanted in zip(
        *(torch.autograd.grad(f(*inputs), inputs) for f in (compiled, model)), strict=True
    ):
        assert_close(found, wanted.double())


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_scale_that_the_compiler_knows_only_as_a_tensor(backend):
    def model(x, on_device, on_cpu, from_numpy):
        return (
            hadamard_transform(x, 1 / np.sqrt(x.shape[-1])),
            hadamard_transform(x, from_numpy, out=torch.empty_like(x)),
            hadamard_transform(x.double(), on_cpu, dim=0),
            *hadamard_quantize(x, "int8", on_device),
            compat.hadamard_transform(x, on_cpu),
            compat.hadamard_transform_12N(x, on_device),
        )

    scales = torch.tensor(0.5, device=DEVICE), torch.tensor(0.25), np.float32(2)
    assert_compiles(model, integers(2, 64), *scales, backend=backend)


@pytest.mark.parametrize("backend", BACKENDS)
def test_torch_func_inside_a_compiled_function(backend):
    def model(x):
        return (
            vmap(hadamard_transform)(x),
            vmap(lambda signs: hadamard_transform(x, pre=signs))(x),
            grad(lambda t: hadamard_transform(t).square().sum())(x),
            jvp(hadamard_transform, (x,), (2 * x,))[1],
        )

    assert_compiles(model, integers(4, 16), backend=backend)


def test_a_derivative_of_a_function_that_was_compiled_without_one_is_not_zero():
    x, compiled = integers(4, 16), torch.compile(lambda t: hadamard_transform(t), backend="eager")
    wanted = compiled(x)
    assert torch.equal(jvp(compiled, (x,), (x,))[1], wanted)
    with forward_ad.dual_level():
        y = compiled(forward_ad.make_dual(x, x))
        assert torch.equal(forward_ad.unpack_dual(y).tangent, wanted)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_matrix_made_inside_a_compiled_function(backend):
    def model(x):
        matrix = hadamard_matrix(12, dtype=x.dtype, device=x.device)
        return hadamard_transform(x, matrix=matrix), hadamard_matrix(x.shape[0])

    assert_compiles(model, integers(20, 24, dtype=torch.bfloat16), backend=backend)


@pytest.mark.parametrize("backend", BACKENDS)
def test_compiled_quantising(backend):
    def model(x, tensor_scale):
        cache = x.new_zeros(2, 4, 128, dtype=torch.int8), x.new_zeros(2, 4, 1)
        hadamard_quantize(x, "int8", out=(cache[0][:, 1], cache[1][:, 1]))
        return (
            *cache,
            *hadamard_quantize(x, "fp8", group=32, scale_layout="columns"),
            *hadamard_quantize(x, "mxfp4", round_up=True, scale_layout="tiles"),
            *hadamard_quantize(x, "nvfp4", block=16, pre=x[0, :16]),
            *hadamard_quantize(x, "nvfp4", tensor_scale=tensor_scale),
        )

    assert_compiles(model, integers(2, 128), torch.tensor(0.25, device=DEVICE), backend=backend)


def test_functionalize():
    def in_place(x):
        y = x.clone()
        hadamard_transform(y[1], out=y[1])
        return y

    x = integers(3, 16)
    for function in (
        hadamard_transform,
        in_place,
        vmap(hadamard_transform),
        lambda t: hadamard_transform(t, t[0, 0], pre=t[1]),
        lambda t: hadamard_quantize(t, "int8")[0],
    ):
        assert torch.equal(functionalize(function)(x), function(x))


def test_vmap_of_quantising():
    x = integers(3, 2, 16)
    found = vmap(lambda t: hadamard_quantize(t, "int4"))(x)
    assert all(map(torch.equal, found, hadamard_quantize(x, "int4")))


class Rotation(torch.nn.Module):
    def forward(self, x):
        return hadamard_transform(x, 0.5, matrix="auto")


def saved_and_loaded(traced):
    file = io.BytesIO()
    torch.jit.save(traced, file)
    return torch.jit.load(io.BytesIO(file.getvalue()))


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "trace",
    [
        lambda x: make_fx(Rotation())(x),
        lambda x: make_fx(Rotation(), tracing_mode="fake")(x),
        lambda x: torch.export.export(Rotation(), (x,)).module(),
        lambda x: saved_and_loaded(torch.jit.trace(Rotation(), x)),
    ],
)
def test_a_trace_records_the_call_and_not_its_result(trace):
    x = integers(3, 24)
    assert_equal(trace(torch.zeros_like(x))(x), reference(x, 0.5, matrix=hadamard_matrix(12)))


def test_subclasses_and_inference_mode():
    class Marked(torch.Tensor):
        pass

    x = integers(3, 16)
    wanted = reference(x)
    assert type(hadamard_transform(x.as_subclass(Marked))) is Marked
    assert_equal(hadamard_transform(x.as_subclass(Marked)), wanted)
    assert_equal(hadamard_transform(torch.nn.Parameter(x)), wanted)
    with torch.inference_mode():
        y = x.clone()
        assert_equal(hadamard_transform(y, out=y), wanted)


def test_the_operators_are_registered_rightly():
    x, operators = integers(6, 16).requires_grad_(), torch.ops.fwt_cuda
    torch.library.opcheck(operators.transform.default, (x.t(), 0.3, -1), {"pad": True})
    options = "int4", 8, 1.0, False, False, "columns", None
    torch.library.opcheck(operators.quantize.default, (*options, x.detach(), 0.3, 1))


def test_the_operator_counts_a_negative_dim_from_the_end():
    x = integers(16, 256)
    for dim in (-1, -2):
        assert_equal(torch.ops.fwt_cuda.transform(x, 1.0, dim), reference(x, dim=dim))
