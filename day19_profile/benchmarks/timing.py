"""Times a call on the GPU, by the method of docs/measuring.md, and on the CPU that makes it."""

import statistics
import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch

Work = Callable[[], object]

SAMPLES = 21
CALLS_IN_GRAPH = 50
SHORT_CALL_US = 100
CALLS_ON_HOST = 100

# All graphs share one pool of memory, which PyTorch keeps only while one of its graphs lives.
_graphs: list[torch.cuda.CUDAGraph] = []


class Time(NamedTuple):
    median_us: float
    spread: float


def _time_with_events(work: Work, samples: int) -> Time:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(samples + 1)]  # type: ignore[no-untyped-call]
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    low, median, high = statistics.quantiles(
        1e3 * events[i].elapsed_time(events[i + 1]) for i in range(samples)
    )
    return Time(median, (high - low) / median)


@cache
def _capture_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]


def measure_in_graph(work: Work, samples: int = SAMPLES) -> Time:
    """Leaves out the time that the CPU takes to queue the work."""
    graph = torch.cuda.CUDAGraph()
    work()  # A first call may load a kernel or upload a table, which a graph cannot capture.
    torch.cuda.synchronize()
    # `torch.cuda.graph` would free the cached memory, and the driver's clearing of freed memory
    # slows whatever is timed next.
    with torch.cuda.stream(_capture_stream()):
        graph.capture_begin(_graphs[0].pool() if _graphs else None)
        for _ in range(CALLS_IN_GRAPH):
            work()
        graph.capture_end()
    _graphs.append(graph)
    median_us, spread = _time_with_events(graph.replay, samples)
    return Time(median_us / CALLS_IN_GRAPH, spread)


def measure(work: Work, samples: int = SAMPLES) -> Time:
    """Uses a graph only for a call so short that the CPU could set its pace."""
    eager = _time_with_events(work, samples)
    return eager if eager.median_us >= SHORT_CALL_US else measure_in_graph(work, samples)


def measure_on_host(works: dict[str, Work], samples: int = SAMPLES) -> dict[str, float]:
    """The CPU's microseconds for an eager call. The works take turns, since a CPU's pace drifts."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(samples):
        for name, work in works.items():
            torch.cuda.synchronize()
            start = time.perf_counter()
            for _ in range(CALLS_ON_HOST):
                work()
            times[name].append(1e6 * (time.perf_counter() - start) / CALLS_ON_HOST)
    return {name: statistics.median(each) for name, each in times.items()}
