"""Times PyTorch's FlashAttention at the challenge's timed shape, with both head sizes.

The input is distributed as the first kind in reference.c, and operations are counted as there.
"""

import argparse
import csv
import statistics
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

if find_spec("torch") is None:
    print("torch is not installed; day 19's lesson says how to get it")
    sys.exit(3)

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

Row = dict[str, object]

HEADS, TOKENS, HEAD_SIZES = 32, 4096, (64, 128)
WARM_UPS, SAMPLES = 5, 21


def measure(work: Callable[[], object]) -> tuple[float, float]:
    """The median in microseconds and its spread, by the method of docs/measuring.md."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(SAMPLES + 1)]  # type: ignore[no-untyped-call]
    for _ in range(WARM_UPS):
        work()
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    samples = [1e3 * events[i].elapsed_time(events[i + 1]) for i in range(SAMPLES)]
    low, median, high = statistics.quantiles(samples)
    return median, (high - low) / median


def timed(head_size: int) -> Row:
    queries, keys, values = (
        torch.empty(1, HEADS, TOKENS, head_size, dtype=torch.float16, device="cuda").uniform_(
            -bound, bound
        )
        for bound in (3, 1, 1)
    )
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        time_us, spread = measure(
            lambda: scaled_dot_product_attention(queries, keys, values, is_causal=True)
        )
    pairs = HEADS * TOKENS * (TOKENS + 1) // 2
    shape = f"{HEADS}x{TOKENS}x{head_size}"
    return {
        "step": "day20/challenges/02",
        "title": "PyTorch's FlashAttention",
        "backend": "gpu",
        "card": torch.cuda.get_device_name(),
        "shape": shape,
        "size": shape,
        "batch": 1,
        "dtype": "float16",
        "status": "pass",
        "time_us": f"{time_us:.5g}",
        "spread": f"{spread:.5g}",
        "rate": f"{4 * pairs * head_size / time_us / 1e3:.0f}",
        "unit": "GFLOP/s",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", type=Path, help="also write the rows to this file")
    path = parser.parse_args().csv

    if not torch.cuda.is_available() or torch.cuda.get_device_capability() < (8, 0):
        print("PyTorch's FlashAttention needs a GPU of compute capability 8.0 or newer")
        return 3
    rows = [timed(head_size) for head_size in HEAD_SIZES]
    for row in rows:
        print("{title}, {shape}, on {card}: {time_us} us, {rate} {unit}".format_map(row))
    if path is not None:
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return 0


if __name__ == "__main__":
    sys.exit(main())
