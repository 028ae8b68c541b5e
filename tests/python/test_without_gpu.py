"""The installed package, as far as it goes with tensors that hold no data."""

import ctypes

import pytest
import torch
from fwt_cuda import _library, _tensors, hadamard_transform


def meta(*shape, **options):
    return torch.empty(*shape, device="meta", **options)


@pytest.mark.parametrize(
    ("x", "options", "error", "cause"),
    [
        (torch.ones(8), {}, ValueError, "needs a CUDA tensor"),
        (meta(8, dtype=torch.int8), {}, TypeError, "torch.int8"),
        (meta(2, 8), {"dim": 2}, IndexError, "no dim 2"),
        (meta(8), {"out": meta(4)}, ValueError, "shape, type and device"),
        (meta(8, requires_grad=True), {"out": meta(8)}, RuntimeError, "gradient"),
    ],
)
def test_refusals_name_their_cause(x, options, error, cause):
    with pytest.raises(error, match=cause):
        hadamard_transform(x, **options)


def test_it_traces_as_one_graph_with_its_gradient():
    x = meta(3, 12, 5, requires_grad=True)
    traced = torch.compile(hadamard_transform, fullgraph=True, backend="aot_eager")
    y = traced(x.transpose(0, 2), 0.5, dim=1)
    y.sum().backward()
    assert y.shape == (5, 12, 3) and y.is_contiguous() and x.grad.shape == x.shape


def test_views_that_the_library_takes_as_they_are():
    x = torch.empty(4, 6, 256)
    assert _tensors._row_stride(x, 1) == 0
    assert _tensors._row_stride(x[:, :, 1:129], 2) == 256
    assert _tensors._row_stride(x[:, :4], 1) == 6 * 256
    for other in (x[:, :4], x[..., ::2], x.transpose(1, 2), x[0, 0].expand(3, 256)):
        assert _tensors._row_stride(other, other.ndim - 1) is None


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("struct_size", 8, "options"),
        ("scale", float("nan"), "scale"),
        ("type", len(_tensors.TYPES), "type"),
        ("inner", 1 << 60, "2 TiB"),
        ("input_stride", 1, "stride"),
        ("output_stride", 9, "overlap"),
        ("scratch", 1, "pointer"),
    ],
)
def test_each_option_reaches_the_library(field, value, cause):
    options = _library.Options(ctypes.sizeof(_library.Options), 1.0, inner=1)
    setattr(options, field, value)
    with pytest.raises(ValueError, match=cause):
        _library.check(_library.transform(4096, 4096, 8, 2, options))
