"""Refusals, shapes and the built-in matrices, which need no data."""

import re

import pytest
import torch
from fwt_cuda import _torch_state, compat, hadamard_matrix, hadamard_quantize, hadamard_transform


def meta(*shape, **options):
    return torch.empty(*shape, device="meta", **options)


@pytest.mark.parametrize(
    ("x", "options", "error", "cause"),
    [
        (meta(8, dtype=torch.int8), {}, TypeError, "torch.int8"),
        (meta(2, 8), {"dim": 2}, IndexError, "no dim 2"),
        (meta(8), {"out": meta(4)}, ValueError, "shape, type and device"),
        (meta(8, requires_grad=True), {"out": meta(8)}, RuntimeError, "gradient"),
        (meta(8), {"pre": meta(4)}, ValueError, "pre must have the shape"),
        (meta(8), {"pre": meta(2), "block": 4}, ValueError, r"shape \(8,\) or \(4,\)"),
        (meta(8), {"post": torch.ones(8)}, ValueError, "post must .* be on meta"),
        (meta(8, dtype=torch.int32), {"pre": meta(8)}, TypeError, "pre cannot be"),
        ([1.0, 2.0], {}, TypeError, "x must be a tensor, not list"),
        (meta(2), {"pre": [1, -1]}, TypeError, "pre must be a tensor"),
        (meta(8), {"block": 0}, ValueError, "at least 1"),
        (meta(10944), {"matrix": "auto"}, ValueError, "block=64"),
        (meta(8), {"matrix": "best"}, ValueError, "auto"),
        (meta(8), {"matrix": meta(2, 4)}, ValueError, "matrix must have the shape"),
        (meta(514), {"matrix": meta(257, 257)}, ValueError, "1 to 256"),
        (meta(24), {"block": 12}, ValueError, "power of two"),
        (meta(24), {"pad": False}, ValueError, "needs padding"),
        (meta(8), {"out_dtype": torch.int32}, TypeError, "cannot turn"),
        (meta(8), {"out_dtype": "float32"}, TypeError, "out_dtype must be a torch.dtype"),
        (meta(8), {"block": 4.0}, TypeError, "block must be an integer"),
        (meta(8), {"scale": None}, TypeError, "scale must be a number"),
        (meta(8), {"scale": "0.5"}, TypeError, "scale must be a number"),
        (meta(8), {"scale": float("nan")}, ValueError, "scale must be finite"),
        (meta(8, dtype=torch.int32), {"scale": 0.5}, ValueError, "must be 1"),
        (meta(28), {"matrix": 28}, TypeError, 'a tensor or "auto"'),
        (meta(3072), {"block": 96}, ValueError, "with no matrix="),
        (meta(96), {"block": 32, "matrix": meta(12, 12)}, ValueError, "12 times a power of two"),
    ],
)
def test_refusals_name_their_cause(x, options, error, cause):
    with pytest.raises(error, match=cause):
        hadamard_transform(x, **options)


def test_a_tensor_on_the_cpu_is_refused(monkeypatch):
    monkeypatch.setattr(_torch_state, "DEVICE_TYPE", "cuda")  # It is "cpu" on the simulator.
    for function in hadamard_transform, lambda x: torch.ops.fwt_cuda.transform(x, 1.0, 0):
        with pytest.raises(ValueError, match="needs a CUDA tensor"):
            function(torch.ones(1, 7, 1))


def test_it_traces_as_one_graph_with_its_gradient():
    x = meta(3, 12, 5, requires_grad=True)
    traced = torch.compile(hadamard_transform, fullgraph=True, backend="aot_eager")
    y = traced(x.transpose(0, 2), 0.5, dim=1, matrix="auto", pre=meta(12))
    y.sum().backward()
    assert y.shape == (5, 12, 3) and y.is_contiguous() and x.grad.shape == x.shape


@pytest.mark.parametrize(
    ("length", "options"),
    [(3584, {}), (12, {}), (80, {}), (1152, {"block": 256}), (100, {"matrix": meta(12, 12)})],
)
def test_padding_is_refused_unless_it_is_asked_for(length, options):
    x, cure = meta(2, length), 'matrix="auto".* block=.* pad=True'
    with pytest.raises(ValueError, match=cure):
        hadamard_transform(x, **options)
    with pytest.raises(ValueError, match=cure):
        hadamard_quantize(x, "int8", **options)
    with pytest.raises(ValueError, match=cure):
        torch.ops.fwt_cuda.transform(x, 1.0, 1, **options)
    torch.compiler.reset()
    with pytest.raises(ValueError, match=cure):
        torch.compile(hadamard_transform, backend="aot_eager")(x, **options)
    assert hadamard_transform(x, pad=True, **options).shape == x.shape
    assert hadamard_quantize(x, "int8", pad=True, **options)[0].shape == x.shape
    assert compat.hadamard_transform(x).shape == compat.hadamard_transform_20N(x).shape == x.shape


@pytest.mark.parametrize(
    ("length", "options", "cause"),
    [
        (10944, {}, "not a power of two"),
        (10944, {"block": 128, "matrix": "auto"}, "block=128 does not divide"),
        (256, {"block": 512}, "block=512 does not divide"),
        (14336, {"matrix": meta(12, 12)}, "order, 12,"),
    ],
)
def test_each_cure_for_padding_works(length, options, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        hadamard_transform(meta(length), **options)
    cures = str(refusal.value).partition("invertible")[2]

    hadamard_transform(meta(length), block=int(re.search(r"block=(\d+)", cures)[1]))
    assert ("auto" in cures) == (length == 14336)
    if "auto" in cures:
        hadamard_transform(meta(length), matrix="auto")


@pytest.mark.parametrize(
    ("length", "name", "options", "cause"),
    [
        (64, "fp8", {}, "not 128"),
        (256, "int8", {"group": 96}, "not 96"),
        (256, "int8", {"group": 4}, "multiple of 8"),
        (256, "int8", {"group": 0}, "at least 1"),
        (256, "mxfp4", {"group": 64}, "always 32"),
        (24, "nvfp4", {"block": 8}, "length that 16 divides"),
        (16, "mxfp4", {}, "length that 32 divides"),
        (1, "int4", {}, "even length"),
        (256, "mxfp4", {"power_of_two": True}, "power_of_two is for"),
        (256, "int8", {"power_of_two": True}, "power_of_two is for"),
        (256, "fp8", {"clip": 0.5}, "clip is for"),
        (256, "int8", {"clip": 1.5}, "at most 1"),
        (256, "fp4", {}, "format must be one of"),
        (256, "nvfp4", {"group": 32}, "always 16"),
        (256, "nvfp4", {"round_up": True}, "round_up is for"),
        (256, "mxfp4", {"tensor_scale": meta(1)}, "tensor_scale is for"),
        (256, "nvfp4", {"tensor_scale": meta(2)}, "one float32"),
        (256, "nvfp4", {"tensor_scale": meta(1, dtype=torch.float16)}, "one float32"),
        (256, "nvfp4", {"tensor_scale": torch.ones(1)}, "one float32 on meta"),
        (256, "nvfp4", {"tensor_scale": 0.5}, "one float32"),
        (256, "fp8", {"scale_layout": "tiles"}, 'tiles" is for'),
        (256, "fp8", {"scale_layout": "swizzled"}, "scale_layout must be one of"),
        (256, "nvfp4", {"out": (meta(3, 128), meta(3, 16))}, "3 tensors"),
        (256, "int8", {"out": (meta(3, 256), meta(3, 1))}, "values.*torch.int8"),
        (256, "int8", {"out": (meta(3, 256, dtype=torch.int8), meta(3))}, r"scales: \(3, 1"),
    ],
)
def test_an_option_that_does_not_suit_the_format_is_refused(length, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        hadamard_quantize(meta(3, length), name, **options)


def test_one_tensor_is_no_out_for_quantising():
    with pytest.raises(TypeError, match="values, scales"):
        hadamard_quantize(meta(2, 256), "int8", out=meta(2, 256, dtype=torch.int8))


X = meta(4, 256)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("transform", (X, 1.0, 2), "no dim 2"),
        ("transform", (X, 1.0, 1, None, meta(4)), "pre must have the shape"),
        ("transform", (X, 1.0, 1, meta(2, 4)), "matrix must have the shape"),
        ("quantize", ("fp8", 0, 1.0, False, False, "rows", None, X, 1.0, 0), "the last axis"),
        ("quantize", ("fp8", 96, 1.0, False, False, "rows", None, X, 1.0, -1), "not 96"),
    ],
)
def test_the_operators_check_their_arguments_themselves(name, arguments, cause):
    with pytest.raises((ValueError, IndexError), match=cause):
        getattr(torch.ops.fwt_cuda, name)(*arguments)


def test_the_matrices_follow_their_constructions():
    def characters(q):
        squares = {x * x % q for x in range(1, q)}
        chi = [0] + [1 if x in squares else -1 for x in range(1, q)]
        return torch.tensor([[chi[(j - i) % q] for j in range(q)] for i in range(q)]).float()

    for order in (12, 20, 44, 60, 68, 108, 140, 180):
        h = torch.ones(order, order)
        h[0, 1:], h[1:, 1:] = -1, characters(order - 1).T + torch.eye(order - 1)
        assert torch.equal(hadamard_matrix(order), h)
    for order in (28, 36, 76, 124, 148):
        c, i = torch.ones(order // 2, order // 2), torch.eye(order // 2)
        c[0, 0], c[1:, 1:] = 0, characters(order // 2 - 1)
        h = torch.cat([torch.cat([c + i, c - i], 1), torch.cat([c - i, -c - i], 1)])
        assert torch.equal(hadamard_matrix(order), h)
    assert torch.equal(hadamard_matrix(40), torch.kron(hadamard_matrix(2), hadamard_matrix(20)))
    with pytest.raises(ValueError, match="order 6"):
        hadamard_matrix(6)


@pytest.mark.parametrize(("length", "order"), [(384, 12), (768, 12), (3584, 28), (5120, 20)])
def test_a_models_length_is_no_order(length, order):
    with pytest.raises(ValueError, match=rf"kron\(hadamard_matrix\({order}\), .*{length // order}"):
        hadamard_matrix(length)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.bool, torch.uint16])
def test_a_matrix_needs_a_type_with_signs(dtype):
    with pytest.raises(TypeError, match="entries of -1"):
        hadamard_matrix(12, dtype=dtype)


@pytest.mark.parametrize(
    ("name", "values", "scales"),
    [("fp8", 256, 2), ("int8", 256, 1), ("int4", 128, 1), ("mxfp4", 128, 8)],
)
def test_quantising_traces_with_its_shapes(name, values, scales):
    traced = torch.compile(hadamard_quantize, fullgraph=True, backend="aot_eager")
    assert [t.shape for t in traced(meta(3, 256), name)] == [(3, values), (3, scales)]
