"""Times what real models call, by the library's Python package and by its rivals.

Each result is first held against float64. `./course reproduce models` runs this.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.call import Call, vectors_in
from benchmarks.command import run
from benchmarks.comparison import COPY, NEG, Comparison
from benchmarks.record import has_failure
from benchmarks.ways import HAS_PEER, OURS, PEER, PLAIN, TWO_STEPS

LARGE_BYTES = 1 << 30
SMALL_ORDER_LENGTHS = (768, 3072, 12288, 2560, 5120, 3584, 7168, 14336, 28672)
LARGE_ORDER_LENGTHS = (13824, 18944, 11008, 2880)


def with_matrix(length: int, dtype: str = "bfloat16") -> Call:
    call = Call("", length, dtype)
    return replace(call, case=f"K={call.order}")


def large_arrays() -> Iterator[Comparison]:
    for call in (
        *(with_matrix(length) for length in SMALL_ORDER_LENGTHS),
        *(with_matrix(length, "float32") for length in SMALL_ORDER_LENGTHS),
        *(with_matrix(length) for length in LARGE_ORDER_LENGTHS),
        Call("signs", 128, signs="row"),
        *(Call(name, 128, format=name) for name in ("fp8", "int8", "int4", "mxfp4", "nvfp4")),
        Call("int8 with K=28", 14336, format="int8"),
        Call("padded", 3584, pad=True),
        Call("swapped axes", 128, view="swapped"),
        Call("axis 0", 4096, view="axis 0"),
        *(Call("power of two", 1 << n) for n in range(15, 18)),
        *(Call("power of two", 1 << n, "float32") for n in range(16, 23)),
    ):
        yield Comparison(call, vectors_in(LARGE_BYTES, call), (PEER, OURS), COPY)


def cliffs() -> Iterator[Comparison]:
    """Calls on one layer's 8192 x 3072 activations, where a product is a good rival."""
    in_columns = Call("", 8192, block=16, signs="row")
    for call in (
        Call("cliff: dense 256", 3072, block=256, dense_order=256),
        replace(in_columns, case="cliff: transposed to mxfp4", view="transposed", format="mxfp4"),
        replace(in_columns, case="cliff: axis 0 with signs", view="axis 0"),
        replace(in_columns, case="cliff: axis 0", view="axis 0", signs=None),
    ):
        yield Comparison(call, 8192 * 3072 // call.length, (OURS, PLAIN), NEG)


def decoding() -> Iterator[Comparison]:
    for length in (4096, 14336):
        for call in (
            Call("decoding", length),
            Call("decoding with signs", length, signs="row"),
            Call("decoding to int8", length, format="int8"),
        ):
            for vectors in (1, 8, 64):
                ways = (PEER, OURS, TWO_STEPS)
                yield Comparison(call, vectors, ways, NEG, "graph", has_host_time=True, samples=7)


def host_times() -> Iterator[Comparison]:
    for call in (
        Call("host", 128),
        Call("host with autograd", 128, needs_gradient=True),
        Call("host with signs", 128, signs="row"),
        Call("host with a block", 128, block=32),
        Call("host with a matrix", 768),
        Call("host with out", 128, has_out=True),
        Call("host to int8", 128, format="int8"),
        Call("host to int8 with out", 128, format="int8", has_out=True),
        Call("host to nvfp4", 128, format="nvfp4"),
    ):
        yield Comparison(call, 64, (PEER, OURS), NEG, gpu_clock=None, has_host_time=True)


def main() -> int:
    rows = run(__doc__, lambda: (*large_arrays(), *cliffs(), *decoding(), *host_times()))
    if not HAS_PEER:
        print(f"left out: {PEER} is not installed; day 19's lesson says how to get it")
    return has_failure(rows)


if __name__ == "__main__":
    sys.exit(main())
