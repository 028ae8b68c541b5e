"""What real models call, by the library's Python package and, where it can, by the peer.

Each result is first held against float64. `./course reproduce models` runs this.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from peer import PEER, Row, measure, write_rows

if find_spec("fwt_cuda") is None:
    print("fwt_cuda is not installed; docs/library.md says how to get it")
    sys.exit(3)

import torch
from fast_hadamard_transform import fast_hadamard_transform_interface as peer
from fwt_cuda import compat, hadamard_matrix, hadamard_quantize, hadamard_transform

Tensor = torch.Tensor
Work = Callable[[Tensor], Any]

OURS = "fwt_cuda"
LENGTHS = {12: (768, 3072, 12288), 20: (2560, 5120), 28: (3584, 7168, 14336, 28672)}
LARGE_ORDERS = {108: 13824, 148: 18944, 172: 11008, 180: 2880}
# The relative L2 distance from float64 that rounding explains.
TOLERANCE = {
    "float32": 1e-6,
    "bfloat16": 4e-3,
    "fp8": 0.04,
    "int8": 0.01,
    "int4": 0.15,
    "mxfp4": 0.15,
}
CHECKED_ROWS = 4


def random_rows(dtype: str, *shape: int) -> Tensor:
    """As many as make 1 GiB, or an eighth of a small card."""
    size = min(1 << 30, torch.cuda.mem_get_info()[1] // 8)
    one = torch.empty(shape, dtype=getattr(torch, dtype), device="cuda")
    return one.new_empty(size // one.nbytes, *shape).uniform_(-1, 1)


def dense(x: Tensor, matrix: Tensor | None = None) -> Tensor:
    """In float64, with the scale 1."""
    if matrix is None:
        return compat.hadamard_transform_ref(x.double())
    parts = compat.hadamard_transform_ref(torch.unflatten(x.double(), -1, (len(matrix), -1)))
    return (matrix.to(parts) @ parts).flatten(-2)


def dequantized(name: str, values: Tensor, scales: Tensor) -> Tensor:
    if name in ("int4", "mxfp4"):
        magnitudes = [0, 0.5, 1, 1.5, 2, 3, 4, 6]
        table = (
            [*range(8), *range(-8, 0)] if name == "int4" else magnitudes + [-m for m in magnitudes]
        )
        codes = torch.stack([values & 15, values >> 4], -1).flatten(-2).long()
        values = torch.tensor(table, device="cuda")[codes]
    scales = torch.exp2(scales - 127.0) if name == "mxfp4" else scales
    return (
        torch.unflatten(values.double(), -1, (scales.shape[-1], -1)) * scales[..., None]
    ).flatten(-2)


def timed(step: str, case: str, x: Tensor, work: Work, reference: Work) -> Row:
    dtype, name = str(x.dtype).removeprefix("torch."), case.split()[0]
    y, wanted = work(x), reference(x[-CHECKED_ROWS:])
    y = (
        dequantized(name, *(t[-CHECKED_ROWS:] for t in y))
        if name in TOLERANCE
        else y[-CHECKED_ROWS:]
    )
    error = float((y - wanted).norm() / wanted.norm())
    row: Row = {
        "step": step,
        "case": case,
        "size": x.shape[-1],
        "dtype": dtype,
        "difference": error,
    }
    row |= {"shape": "x".join(map(str, x.shape)), "card": torch.cuda.get_device_name()}
    if not error <= TOLERANCE.get(name, TOLERANCE[dtype]):
        return row | {"status": "fail"}
    copy = torch.empty_like(x)
    time_us, spread = measure(lambda: work(x))
    ratio = time_us / measure(lambda: copy.copy_(x))[0]
    return row | {"status": "pass", "time_us": time_us, "spread": spread, "ratio": ratio}


def matrix_rows() -> Iterator[Row]:
    for dtype in ("bfloat16", "float32"):
        for order, lengths in LENGTHS.items():
            name = f"hadamard_transform_{order}N"
            # Every fourth row of the matrix for 4 * order has the matrix for order in it.
            matrix = getattr(peer, name)(torch.eye(4 * order, device="cuda"))[::4, ::4].T
            for length in lengths:
                x = random_rows(dtype, length)
                for step, package in ((PEER, peer), (OURS, compat)):
                    yield timed(
                        step, f"K={order}", x, getattr(package, name), partial(dense, matrix=matrix)
                    )
    for order, length in LARGE_ORDERS.items():
        work, reference = (
            partial(hadamard_transform, matrix="auto"),
            partial(dense, matrix=hadamard_matrix(order)),
        )
        yield timed(OURS, f"K={order}", random_rows("bfloat16", length), work, reference)


def fused_rows() -> Iterator[Row]:
    x = random_rows("bfloat16", 128)
    signs = x[0].sign()
    yield timed(
        OURS, "signs", x, partial(hadamard_transform, pre=signs), lambda t: dense(t * signs)
    )
    for name in ("fp8", "int8", "int4", "mxfp4"):
        yield timed(OURS, name, x, partial(hadamard_quantize, format=name), dense)
    x = random_rows("bfloat16", 14336)
    work = partial(hadamard_quantize, format="int8", matrix="auto")
    yield timed(OURS, "int8 with K=28", x, work, partial(dense, matrix=hadamard_matrix(28)))
    x = random_rows("bfloat16", 3584)
    for step, package in ((PEER, peer), (OURS, compat)):
        yield timed(step, "padded", x, package.hadamard_transform, dense)
    x = random_rows("bfloat16", 128, 56).mT
    for step, package in ((PEER, peer), (OURS, compat)):
        yield timed(step, "swapped axes", x, package.hadamard_transform, dense)
    x = random_rows("bfloat16", 4096).view(4096, -1).T
    yield timed(OURS, "axis 0", x, lambda t: hadamard_transform(t.T, dim=0).T, dense)


def host_rows() -> Iterator[Row]:
    """What one eager call costs the CPU. They take turns, since a CPU's pace drifts."""
    for case in ("host", "host with autograd"):
        x = torch.ones(64, 128, dtype=torch.bfloat16, device="cuda", requires_grad=case != "host")
        calls: dict[str, Callable[[], object]] = {
            PEER: partial(peer.hadamard_transform, x, 0.5),
            OURS: partial(hadamard_transform, x, 0.5),
            "torch.neg": partial(torch.neg, x),
        }
        samples: dict[str, list[float]] = {step: [] for step in calls}
        for _ in range(21):
            for step, call in calls.items():
                torch.cuda.synchronize()
                start = time.perf_counter()
                for _ in range(200):
                    call()
                samples[step].append((time.perf_counter() - start) / 200 * 1e6)
        for step, times in samples.items():
            row: Row = {
                "step": step,
                "case": case,
                "size": 128,
                "dtype": "bfloat16",
                "status": "pass",
            }
            yield row | {"card": torch.cuda.get_device_name(), "host_us": statistics.median(times)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", type=Path, required=True)
    return write_rows(parser.parse_args().csv, [*matrix_rows(), *fused_rows(), *host_rows()])


if __name__ == "__main__":
    sys.exit(main())
