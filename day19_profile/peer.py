"""The course's kernels against fast-hadamard-transform, QuACK if it is there, and a dense product.

Outputs are compared first, and what disagrees gets no time. `./course reproduce peer` runs this.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks import require
from benchmarks.record import Row, has_failure, write_rows
from benchmarks.timing import measure

require("fast_hadamard_transform", "day 19's lesson")

import torch  # noqa: E402
from fast_hadamard_transform import hadamard_transform  # noqa: E402

Case = tuple[str, int, int]  # Type, N, batch.

PEER, QUACK, DENSE = "fast-hadamard-transform", "QuACK", "torch.matmul"
HAS_QUACK = find_spec("quack") is not None
STEPS = {
    "float32": ["day16/fwt/06", "day17/fwt/04", "day18/fwt/04", "day18/fwt/07", "day20/fwt/06"],
    "bfloat16": ["day18/fwt/08", "day20/fwt/06"],
}
LOSSY_STEP = "day18/fwt/03"
LENGTHS = range(3, 16)
QUACK_LENGTHS = (3, 5, 7, 8, 10, 12, 13, 14, 15)  # It compiles a kernel for each.
SMALL_BATCHES = {7: 64, 12: 16, 13: 1, 15: 1}
# The relative L2 distance at which two right answers can lie.
AGREEMENT = {"float32": 1e-6, "bfloat16": 8e-3, LOSSY_STEP: 1e-3}


def scale_of(n: int) -> float:
    """As in common/tracks/fwt_track.c."""
    return float(0.9 * 2 ** (-n / 2))


def random_input(case: Case) -> torch.Tensor:
    dtype, n, batch = case
    return torch.empty(batch, 1 << n, dtype=getattr(torch, dtype), device="cuda").uniform_(-1, 1)


def large(dtype: str, n: int) -> Case:
    """1 GiB, or an eighth of a small card."""
    size = min(1 << 30, 1 << torch.cuda.mem_get_info()[1].bit_length() - 4)
    return dtype, n, size // getattr(torch, dtype).itemsize >> n


def row_of(step: str, case: Case, **more: object) -> Row:
    dtype, n, batch = case
    naming: Row = {"step": step, "shape": f"{batch}x2^{n}", "size": n, "batch": batch}
    return naming | {"dtype": dtype, "status": "pass", "card": torch.cuda.get_device_name()} | more


def distance(y: torch.Tensor, x: torch.Tensor, n: int) -> float:
    theirs = hadamard_transform(x, scale_of(n)).double()
    return float((y.double() - theirs).norm() / theirs.norm())


def time_in_torch(step: str, case: Case, work: Callable[[torch.Tensor], torch.Tensor]) -> Row:
    x = random_input(case)
    copy = torch.empty_like(x)
    difference = distance(work(x[:16]), x[:16], case[1])
    if not difference <= 4 * AGREEMENT[case[0]]:  # A dense sum rounds far more often.
        return row_of(step, case, status="fail", difference=difference)
    time_us, spread = measure(lambda: work(x))
    ratio = time_us / measure(lambda: copy.copy_(x))[0]
    return row_of(step, case, difference=difference, time_us=time_us, spread=spread, ratio=ratio)


def torch_rows(case: Case) -> Iterator[Row]:
    n, scale = case[1], scale_of(case[1])
    yield time_in_torch(PEER, case, lambda x: hadamard_transform(x, scale))
    if HAS_QUACK and n in QUACK_LENGTHS:
        from quack import transform

        yield time_in_torch(QUACK, case, lambda x: transform.hadamard_transform(x, scale))
    if n in (7, 12):
        h = torch.ones(1, 1, device="cuda")
        for _ in range(n):
            h = torch.kron(h, torch.tensor([[1.0, 1.0], [1.0, -1.0]], device="cuda"))
        h = (scale * h).to(getattr(torch, case[0]))
        yield time_in_torch(DENSE, case, lambda x: x @ h)


def step_rows(build: Path, step: str, dtype: str, cases: list[Case]) -> Iterator[Row]:
    """The step's own program makes an input and transforms it, and then times itself."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [
            str(build / step[:5]),
            step,
            "--dtype",
            dtype,
            "--csv",
            str(folder / "rows"),
            "--without-edges",
        ]
        sizes = ["--size", ",".join(str(n) for _, n, _ in cases)]
        subprocess.run([*command, *sizes, "--batch", "16", "--save", name], check=True)
        batch = ["--batch", str(cases[0][2])] if len(cases) == 1 else []
        subprocess.run([*command, *sizes, *batch], stdout=subprocess.DEVNULL, check=False)
        with (folder / "rows").open() as file:
            rows = [row for row in csv.DictReader(file) if row["status"] != "skip"]
        for row in rows:
            n = int(row["size"])
            x, y = (
                torch.from_file(f"{name}/{side}{n}", size=16 << n, dtype=getattr(torch, dtype))
                .cuda()
                .view(16, -1)
                for side in "xy"
            )
            difference = distance(y, x, n)
            agrees = difference <= AGREEMENT.get(step, AGREEMENT[dtype])
            verdict = {} if agrees else {"status": "fail", "time_us": "", "ratio": ""}
            yield {**row, "difference": difference, **verdict}


def all_rows(build: Path) -> Iterator[Row]:
    for dtype, steps in STEPS.items():
        cases = [large(dtype, n) for n in LENGTHS]
        for case in cases:
            yield from (row | {"case": "large"} for row in torch_rows(case))
        for step in steps + [LOSSY_STEP] * (dtype == "float32"):
            yield from (row | {"case": "large"} for row in step_rows(build, step, dtype, cases))
    for n, batch in SMALL_BATCHES.items():
        case = ("bfloat16", n, batch)
        rows = [*torch_rows(case)]
        for step in STEPS["bfloat16"]:
            rows += step_rows(build, step, "bfloat16", [case])
        yield from (row | {"case": "small"} for row in rows)


def profiled_rows() -> Iterator[Row]:
    """One call for each row, after a kernel that marks it: what profiler/nsight.c expects."""
    mark = torch.zeros(1, device="cuda")
    for case in (large(dtype, n) for dtype in STEPS for n in (7, 12, 15)):
        x = random_input(case)
        with torch.cuda.profiler.profile():
            mark.fill_(1)
            hadamard_transform(x, scale_of(case[1]))
        yield row_of(PEER, case)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with the days' programs")
    parser.add_argument("--csv", type=Path, required=True)
    parser.add_argument("--profiled", action="store_true", help="only launch the peer's kernels")
    arguments = parser.parse_args()

    rows = [*(profiled_rows() if arguments.profiled else all_rows(arguments.build))]
    if not HAS_QUACK and not arguments.profiled:
        print("left out: QuACK is not installed; day 19's lesson says how to get it")
    write_rows(arguments.csv, rows)
    return has_failure(rows)


if __name__ == "__main__":
    sys.exit(main())
