"""Eager calls of hadamard_transform, against float64."""

import itertools

import numpy as np
import pytest
import torch
from fwt_cuda import _formats, _library, _plans, compat, hadamard_matrix, hadamard_transform
from support import DEVICE, TOLERANCE, assert_close, assert_equal, integers, random, reference


@pytest.mark.parametrize("dtype", _formats.TYPES)
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_every_type_and_axis_with_and_without_padding(dtype, dim):
    x = integers(4, 13, 128, dtype=dtype)
    before = x.clone()
    y = hadamard_transform(x, dim=dim, pad=True)
    assert y.dtype == dtype
    assert_equal(y, reference(x, dim=dim))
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
    lambda x: x.conj().imag[:, :1],
]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dim", [0, 1])
def test_views_in_and_out(view, dim):
    whole = integers(16, 64, dtype=torch.complex64)
    x, expected = view(whole), whole.clone()
    view(expected).copy_(reference(x, 0.5, dim))
    assert torch.equal(hadamard_transform(x, 0.5, dim=dim, pad=True), view(expected))
    assert hadamard_transform(x, 0.5, dim=dim, out=x, pad=True) is x
    assert torch.equal(whole, expected)


def test_an_expanded_input_and_an_out_that_overlaps_it():
    x = integers(65)
    expected = reference(x[:64])
    assert_equal(hadamard_transform(x[:64].expand(3, 64))[2], expected)
    assert_equal(hadamard_transform(x[:64], out=x[1:]), expected)


LENGTHS = {12: 3072, 20: 5120, 28: 28672, 36: 18432, 44: 1408, 52: 53248, 68: 17408, 100: 25600}
LENGTHS |= {108: 13824, 148: 18944, 172: 11008, 180: 2880}


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize(
    ("rows", "lengths"),
    [
        (2, [(12, 768), (28, 56), (20, 20), (44, 1408)]),
        pytest.param(37, [*LENGTHS.items(), (12, 12 << 14)], marks=pytest.mark.gpu),
    ],
)
def test_models_lengths_there_and_back(dtype, rows, lengths):
    for order, length in lengths:
        x, scale = random(rows, length, dtype=dtype), length**-0.5
        y = hadamard_transform(x, scale, matrix="auto")
        assert_close(y, reference(x, scale, matrix=hadamard_matrix(order)), dtype)
        assert_close(hadamard_transform(y, scale, matrix="auto", transpose=True), x.double(), dtype)


@pytest.mark.parametrize("dtype", TOLERANCE)
def test_every_mixture_of_options_and_views(dtype):
    views = [
        lambda x: x,
        lambda x: x.mT.contiguous().mT,
        lambda x: x[:, 1:, 1:],
        lambda x: x[::2, :, 8:],
    ]
    for view, dim, order, block, multiplies in itertools.product(
        views, (1, 2), (0, 3), (None, 4), (False, True)
    ):
        x = view(random(3, 6, 40, dtype=dtype))
        options = {"dim": dim, "block": block and block * (order or 1), "transpose": multiplies}
        options["matrix"] = random(order, order, dtype=dtype) if order else None
        if multiplies:
            options["pre"] = random(x.shape[dim], dtype=dtype)
            options["post"] = random(x.shape[dim], 2)[:, 0]
        wanted = reference(x, 0.5, **options)
        for out_dtype in (dtype, torch.float64, torch.bfloat16):
            y = hadamard_transform(x, 0.5, pad=True, out_dtype=out_dtype, **options)
            assert y.dtype == out_dtype and y.is_contiguous()
            assert_close(y, wanted, max(dtype, out_dtype, key=TOLERANCE.get))
        assert_close(hadamard_transform(x, 0.5, pad=True, out=x, **options), wanted, dtype)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64, torch.int32])
@pytest.mark.parametrize(("shape", "dim"), [((3, 64), 1), ((3, 40), 1), ((48, 3), 0), ((2, 9), 1)])
def test_factors_for_one_block_serve_every_block(dtype, shape, dim):
    x, signs = integers(*shape, dtype=dtype), integers(16, dtype=dtype) * 2 - 1
    whole = integers(shape[dim], dtype=dtype)
    for pre, post in (signs, None), (None, signs), (signs, whole), (whole, signs):
        options = {"dim": dim, "block": 16, "pre": pre, "post": post}
        assert_equal(hadamard_transform(x, pad=True, **options), reference(x, **options))


def test_long_vectors_and_integer_matrices():
    for x in random(1, 1 << 16), random(70000):
        assert_close(hadamard_transform(x, pad=True), reference(x))
    x = integers(3, 48, dtype=torch.int64, largest=99)
    assert_equal(hadamard_transform(x, matrix="auto"), reference(x, matrix=hadamard_matrix(12)))


def test_refusals_of_the_library_are_errors():
    with pytest.raises(ValueError, match="must be 1"):
        hadamard_transform(integers(8, dtype=torch.int32), 0.5)
    with pytest.raises(ValueError, match="must be 1"):
        hadamard_transform(integers(8, dtype=torch.int32), torch.tensor(2, device=DEVICE))
    with pytest.raises(ValueError, match="finite"):
        hadamard_transform(random(8), float("nan"))
    with pytest.raises(ValueError, match="block=64"):
        hadamard_transform(random(10944), matrix="auto")


def test_a_scale_may_be_any_real_number_or_tensor():
    x = integers(3, 48, dtype=torch.bfloat16)
    wanted = reference(x, 2.0, block=16)
    on_cpu, on_device = torch.tensor(2.0), torch.tensor([2], device=DEVICE)
    for scale in 2, np.float64(2), np.float32(2), np.int64(2), on_cpu, on_device:
        assert_equal(hadamard_transform(x, scale, block=16), wanted)
    with pytest.raises(ValueError, match="one real number"):
        hadamard_transform(x, torch.ones(48, device=DEVICE), block=16)


@pytest.mark.parametrize("length", [256, 1 << 16])
def test_float16_sums_may_leave_its_range_before_a_tensor_scales_them(length):
    x = torch.full((length,), 1000.0, dtype=torch.float16, device=DEVICE)
    y = hadamard_transform(x, torch.tensor(1 / length, device=DEVICE))
    assert_equal(y, reference(x, 1 / length))


def test_float16_products_with_pre_and_post_may_leave_its_range():
    x, h = (1000 * random(3, 768)).half(), hadamard_matrix(12)
    large = torch.full_like(x, 1000.0)
    wanted = reference(x, 1e-4, matrix=h, pre=large[0])
    assert_close(hadamard_transform(x, 1e-4, matrix="auto", pre=large[0]), wanted, x.dtype)
    y = torch.vmap(lambda t, m: hadamard_transform(t, 1e-4, matrix="auto", pre=m))(x, large)
    assert_close(y, wanted, x.dtype)
    y = torch.vmap(lambda t, m: hadamard_transform(t, 16.0, matrix="auto", post=m))(x, 1 / large)
    assert_close(y, reference(x, 16.0, matrix=h, post=1 / large[0]), x.dtype)


@pytest.mark.parametrize("setting", ["autocast", pytest.param("tf32", marks=pytest.mark.gpu)])
def test_pytorchs_settings_for_products_cost_no_precision(setting, request):
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    torch.set_float32_matmul_precision("high" if setting == "tf32" else "highest")
    matrix = random(12, 12).requires_grad_()
    for x, dim in (random(1, 70001), 1), (random(96, 8), 0):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=setting == "autocast"):
            y = hadamard_transform(x, dim=dim, matrix=matrix, pad=True)
            (gradient,) = torch.autograd.grad(y, matrix, x)
        wanted = reference(x, dim=dim, matrix=matrix)
        assert_close(y, wanted)
        assert_close(gradient, torch.autograd.grad(wanted, matrix, x.double())[0].double())


def test_a_plan_serves_only_the_calls_that_it_was_made_for():
    """Each call differs from the first in one thing, and comes after the first has its plan."""
    x, signs = integers(16, 32), integers(32)
    first = {"x": x[:, :16], "scale": 1.0, "pre": signs[:16]}
    for change in (
        {},
        {"scale": 0.5},
        {"x": x[:, 16:]},
        {"x": x[:, ::2]},
        {"x": x[:8, :16]},
        {"x": x.half()[:, :16]},
        {"pre": signs[::2]},
        {"pre": signs[:16].half()},
        {"pre": None, "post": signs[:16]},
        {"dim": 0},
        {"block": 4},
    ):
        assert_equal(hadamard_transform(**first | change), reference(**first | change))
    with pytest.raises(ValueError, match="pre must"):
        hadamard_transform(**first | {"pre": signs[:8]})


def test_the_number_of_plans_is_bounded(monkeypatch):
    monkeypatch.setattr(_plans, "_MAX_PLANS", 3)
    for rows in range(1, 9):
        assert_equal(hadamard_transform(integers(rows, 2)), reference(integers(rows, 2)))
    assert len(_plans.kept) <= 3


@pytest.fixture
def library_calls(monkeypatch):
    """The arrays of each call that reaches the library."""
    calls, run = [], _library.run
    monkeypatch.setattr(_library, "run", lambda *given: calls.append(given[3:]) or run(*given))
    return calls


def test_the_library_reads_and_writes_these_views_where_they_lie(library_calls):
    whole, out = integers(4, 6, 64), torch.zeros(4, 6, 80, device=DEVICE)
    for x, dim, y in (
        (whole[:, :, 1:33], 2, out[:, :, 8:40]),
        (whole[:, :4], 1, out.view(4, -1)[:, :256].view(4, 4, 64)),
        (whole.view(4, 16, 24).mT, 2, out.view(4, 24, 20)[..., :16]),
    ):
        library_calls.clear()
        assert_equal(hadamard_transform(x, dim=dim, out=y), reference(x, dim=dim))
        (arrays,) = library_calls
        assert arrays[0] is x and arrays[-1] is y


def test_the_library_turns_long_rows_round(library_calls):
    x, signs = integers(3072, 48, dtype=torch.bfloat16).T, integers(16, dtype=torch.bfloat16) * 2
    assert_equal(hadamard_transform(x, block=16, pre=signs), reference(x, block=16, pre=signs))
    assert [arrays[0] is x for arrays in library_calls] == [True]

    # A block that is too long for that is turned by one call, and transformed by the next.
    library_calls.clear()
    wanted = reference(x, matrix=hadamard_matrix(12))
    assert_close(hadamard_transform(x, matrix="auto"), wanted, torch.bfloat16)
    assert [arrays[0] is x for arrays in library_calls] == [True, False]
    assert_close(hadamard_transform(x.T, matrix="auto", dim=0), wanted.T, torch.bfloat16)


def test_a_default_device_changes_nothing_but_the_place_of_a_matrix(library_calls):
    x = integers(3, 48)
    wanted = reference(x, matrix=hadamard_matrix(12))
    with torch.device("meta"):
        assert hadamard_matrix(12).is_meta and hadamard_matrix(12, device="cpu").is_cpu
        doubles = hadamard_transform(x.double(), matrix="auto")
        hadamard_transform(x, matrix="auto", out=x)
    assert library_calls[-1][-1] is x
    assert_equal(x, wanted)
    assert_equal(doubles, wanted)


@pytest.mark.parametrize("order", [12, 20, 28, 40])
def test_compat_pads_to_four_times_the_order_at_least(order):
    function = getattr(compat.fast_hadamard_transform_cuda, f"fast_hadamard_transform_{order}N")
    matrix = function(torch.eye(4 * order, device=DEVICE))[::4, ::4].T
    assert_equal(matrix @ matrix.T, order * torch.eye(order, device=DEVICE))
    for length, block in (order, 4 * order), (5 * order, 8 * order):
        x = integers(3, length)
        assert_equal(function(x, 2), reference(x, 2, matrix=matrix, block=block))
