"""Checks and times several ways to the result of one call, on the same tensors."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import torch

from .call import Call, Operands, draw
from .check import distance_from_float64, tolerance_of
from .record import Row
from .timing import SAMPLES, Work, measure, measure_in_graph, measure_on_host
from .ways import WAYS

COPY, NEG = "copy", "torch.neg"


@dataclass(frozen=True)
class Comparison:
    call: Call
    vectors: int
    ways: tuple[str, ...]
    baseline: str  # COPY, NEG, or one of `ways`.
    # "events" uses a graph only for a short call, and "graph" always.
    gpu_clock: Literal["events", "graph"] | None = "events"
    has_host_time: bool = False
    samples: int = SAMPLES

    @property
    def label(self) -> str:
        return f"{self.call.case}, {self.vectors}x{self.call.length} {self.call.dtype_name}"


def _check_ways(c: Comparison, t: Operands) -> tuple[dict[str, Row], dict[str, Work]]:
    """A row for each way that can make the call, and the work of those that are right."""
    rows: dict[str, Row] = {}
    works: dict[str, Work] = {}
    for name in c.ways:
        try:
            if (way := WAYS[name](c.call, t)) is None:
                continue
            distance = distance_from_float64(c.call, t, way)
        except (TypeError, ValueError, RuntimeError) as error:  # The other calls still get times.
            rows[name] = {"status": "fail", "note": str(error)}
            continue
        rows[name] = {"status": "pass", "difference": distance}
        if distance <= tolerance_of(c.call):
            works[name] = way.work
        else:
            rows[name] |= {"status": "fail", "note": f"{distance:.2g} from float64"}
    return rows, works


def compare(c: Comparison) -> list[Row]:
    t = draw(c.call, c.vectors)
    rows, works = _check_ways(c, t)
    if c.baseline == NEG:
        rows[NEG], works[NEG] = {"status": "pass"}, partial(torch.neg, t.x)
    elif c.baseline == COPY:
        works[COPY] = partial(torch.empty_like(t.x).copy_, t.x)

    if c.gpu_clock is not None:
        clock = measure_in_graph if c.gpu_clock == "graph" else measure
        times = {name: clock(work, c.samples) for name, work in works.items()}
        for name in rows.keys() & times.keys():
            rows[name] |= {"time_us": times[name].median_us, "spread": times[name].spread}
            if c.baseline in times:
                rows[name]["ratio"] = times[name].median_us / times[c.baseline].median_us
    if c.has_host_time:
        for name, host_us in measure_on_host(works, c.samples).items():
            rows[name]["host_us"] = host_us

    naming = {
        "case": c.call.case,
        "shape": "x".join(map(str, t.x.shape)),
        "size": c.call.length,
        "batch": t.x.numel() // c.call.length,
        "dtype": c.call.dtype_name,
        "card": torch.cuda.get_device_name(),
        "baseline": c.baseline,
    }
    return [{"step": name} | naming | row for name, row in rows.items()]
