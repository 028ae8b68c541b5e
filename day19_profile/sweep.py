"""Looks for calls at which the library is slower than the plain PyTorch way to the same result.

Each call is timed on a large array, and on the few vectors of a model that is decoding. The exit
status is 1 if any is wrong. `./course reproduce sweep` runs this.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from benchmarks.call import Call, View, vectors_in
from benchmarks.command import run
from benchmarks.comparison import Comparison
from benchmarks.record import Row, has_failure
from benchmarks.ways import OURS, PLAIN

# Far more than L2 holds, and enough that a call needs no graph, which would take 50 times as long.
LARGE_BYTES = 1 << 28
DECODING_VECTORS = 8
SAMPLES = 5
# A call loses if it takes this much longer, or more than the two spreads if they are larger.
TOLERANCE = 0.05


def lengths_and_orders() -> Iterator[Call]:
    for n in (3, 5, 7, 8, 10, 12, 14, 15, 16, 17, 20):
        yield Call("power of two", 1 << n)
    for length in (48, 80, 96, 768, 1152, 1408, 2880, 3584, 5120, 9216, 11008, 13824, 14336):
        yield Call("built-in matrix", length)
    for length in (17408, 18944, 25600, 28672, 53248, 12 << 13):
        yield Call("built-in matrix", length)
    for length in (100, 3584):
        yield Call("padded", length, pad=True)


def matrices_and_blocks() -> Iterator[Call]:
    for order in (16, 32, 64, 128, 256):
        yield Call(f"dense {order} as the block", 3072, block=order, dense_order=order)
    for order, length in ((3, 3072), (28, 3584), (64, 4096), (256, 4096)):
        yield Call(f"dense {order}", length, dense_order=order)
    for block in (16, 32, 128, 1024):
        yield Call(f"block {block}", 3072, block=block)
        yield Call(f"block {block} with its signs", 3072, block=block, signs="block")
    yield Call("block 96", 3072, block=96)
    for length in (128, 4096, 14336, 1 << 16):
        yield Call("signs", length, signs="row")


def axes_and_views() -> Iterator[Call]:
    views: tuple[View, ...] = ("axis 0", "transposed", "gaps", "unaligned")
    for view in views:
        for length in (128, 4096, 3584):
            yield Call(view, length, view=view)
        for block in (16, 128):
            name = f"{view}: block {block} with its signs"
            yield Call(name, 4096, view=view, block=block, signs="block")
    yield Call("axis 0: block 32 with signs", 4096, view="axis 0", block=32, signs="row")
    yield Call("swapped axes", 128, view="swapped")


def types() -> Iterator[Call]:
    for dtype in ("float16", "float32", "float64", "complex64"):
        for length in (128, 4096, 3584):
            yield Call("type", length, dtype)
    for dtype in ("float16", "float32"):
        yield Call("type with signs", 11008, dtype, signs="row")
        yield Call("type with dense 256 as the block", 3072, dtype, block=256, dense_order=256)


def formats() -> Iterator[Call]:
    for name in ("fp8", "int8", "int4", "mxfp4", "nvfp4"):
        yield Call(name, 14336, format=name)
        yield Call(f"{name}: block 32", 4096, format=name, block=32)
    yield Call("fp8 in columns", 4096, format="fp8", block=128, scale_layout="columns")
    yield Call("mxfp4 rounded up", 4096, format="mxfp4", block=32, round_up=True)
    yield Call("nvfp4 and its scale", 4096, format="nvfp4", block=16, finds_tensor_scale=True)
    for name in ("mxfp4", "nvfp4"):
        call = Call(f"{name} in tiles", 4096, format=name, block=16, signs="block")
        yield replace(call, scale_layout="tiles")
        yield replace(call, case=f"{name}: transposed", view="transposed")


def comparisons() -> Iterator[Comparison]:
    ways = (OURS, PLAIN)
    for kind in (lengths_and_orders, matrices_and_blocks, axes_and_views, types, formats):
        for call in kind():
            large = replace(call, case=f"large {call.case}")
            small = replace(call, case=f"decoding {call.case}")
            yield Comparison(large, vectors_in(LARGE_BYTES, call), ways, PLAIN, samples=SAMPLES)
            yield Comparison(small, DECODING_VECTORS, ways, PLAIN, "graph", samples=SAMPLES)


def loses(ours: Row, plain: Row) -> bool:
    if "ratio" not in ours:  # One of the two ways failed, and got no time.
        return False
    return bool(ours["ratio"] > 1 + max(TOLERANCE, ours["spread"] + plain["spread"]))


def main() -> int:
    rows = run(__doc__, comparisons)
    losses = [(a, b) for a, b in pairwise(rows) if a["step"] == OURS and loses(a, b)]
    print(f"\n{len(losses)} of {len(rows) // 2} calls lose to plain PyTorch")
    for ours, plain in sorted(losses, key=lambda pair: -pair[0]["ratio"]):
        print(
            f"  {ours['case']}, {ours['shape']} {ours['dtype']}: {ours['time_us']:.2f} us against "
            f"{plain['time_us']:.2f} us, {ours['ratio']:.2f} times as long"
        )
    for row in rows:
        if row["status"] == "fail":
            print(f"{row['step']} failed at {row['case']}, {row['shape']}: {row['note']}")
    return has_failure(rows)


if __name__ == "__main__":
    sys.exit(main())
