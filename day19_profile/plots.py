"""Draws the course's plots from a folder of results, into that folder."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

import matplotlib

matplotlib.use("svg")

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

Rows = list[dict[str, str]]

BLUE, ORANGE, GREEN, PURPLE, GREY = "#2f6fde", "#e8833a", "#2f9e6e", "#8a5cc7", "#9aa5b1"
COPIES = "time, in copies of the array"


def read(folder: Path, *names: str) -> Rows:
    rows: Rows = []
    for name in names:
        with (folder / f"{name}.csv").open(newline="") as file:
            rows += [row for row in csv.DictReader(file) if row.get("status", "pass") == "pass"]
    return rows


def only(rows: Rows, step: str = "", **values: str) -> Rows:
    return [row for row in rows if step in row["step"] and values.items() <= row.items()]


def numbers(rows: Rows, column: str) -> list[float]:
    return [float(row[column] or 0) for row in rows]


def log_copies(axes: Axes, ticks: list[float]) -> None:
    axes.set_yscale("log")
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(COPIES)


def ladder(axes: Axes, folder: Path) -> None:
    """The ladder"""
    rows = only(read(folder, "day15", "day16", "day17", "day18", "library"), dtype="float32")
    steps = ["15/fwt/01", "15/fwt/04", "16/fwt/01", "16/fwt/06", "17/fwt/01", "17/fwt/04"]
    steps += ["18/fwt/02", "18/fwt/04", "20/fwt/06"]
    for shift, size, colour in ((-0.2, "12", BLUE), (0.2, "24", ORANGE)):
        found = [(i, row) for i, step in enumerate(steps) for row in only(rows, step, size=size)]
        copies = [float(row["ratio"]) for _, row in found]
        bars = axes.barh([i + shift for i, _ in found], copies, 0.4, color=colour)
        axes.bar_label(bars, [f"{c:.2f}" if c < 10 else f"{c:.0f}" for c in copies], padding=3)
        bars.set_label(f"N = {size}")
    titles = [f"Day {step[:2]}: {only(rows, step)[0]['title']}" for step in steps]
    axes.set_yticks(range(len(steps)), titles)
    axes.set(xscale="log", xlabel=COPIES, xlim=(0.7, 5000), ylim=(len(steps) - 0.4, -0.6))
    axes.legend(loc="lower right")


def copies(axes: Axes, folder: Path) -> None:
    """The library against N"""
    peer = read(folder, "peer") if (folder / "peer.csv").exists() else []
    for dtype, style in (("float32", "o-"), ("bfloat16", "s--")):
        for name, colour, rows in (
            ("the library", BLUE, read(folder, "library")),
            ("fast-hadamard-transform", ORANGE, only(peer, "fast-hadamard", case="large")),
        ):
            if rows := only(rows, dtype=dtype):
                x, y = numbers(rows, "size"), numbers(rows, "ratio")
                axes.plot(x, y, style, color=colour, markersize=3, label=f"{name}, {dtype}")
    log_copies(axes, [1, 1.5, 2, 3, 5, 10, 20, 50])
    axes.set_xlabel("N")
    axes.legend()


def roofline(axes: Axes, folder: Path) -> None:
    """The roofline"""
    limits = read(folder, "day19")
    memory, arithmetic = (float(only(limits, f"limits/0{i}")[0]["rate"]) for i in (1, 5))
    axes.plot([0.05, arithmetic / memory, 2000], [0.05 * memory, arithmetic, arithmetic], GREY)
    additions = arithmetic / 2  # A multiply-add is one instruction too, and counts twice.
    axes.plot([additions / memory, 2000], [additions, additions], "--", color=GREY)
    axes.text(0.3, 1.4 * 0.3 * memory, "global memory", rotation=42, color=GREY)
    axes.text(2000, 1.1 * arithmetic, "multiply-adds", color=GREY, ha="right")
    axes.text(14, 0.8 * additions, "additions alone", color=GREY)

    profiles = only(read(folder, "profiles"), dtype="float32")

    def mark(rows: Rows, operations: int, label: str, colour: str, drop: int = -3) -> None:
        dram_bytes, time_ns = (sum(numbers(rows, c)) for c in ("dram_bytes", "time_ns"))
        point = operations / dram_bytes, operations / time_ns
        axes.plot(*point, "o", color=colour)
        axes.annotate(label, point, (7, drop), textcoords="offset points")

    for step, n in (("15/fwt/04", 12), ("16/fwt/01", 12), ("17/fwt/04", 17), ("20/fwt/06", 17)):
        rows = only(profiles, step, size=str(n))
        operations = n * (int(rows[0]["batch"]) << n)
        mark(rows, operations, f"day{step}, N = {n}", BLUE, -9 if step == "16/fwt/01" else -3)
    for step in ("15/gemm/04", "18/gemm/02", "18/gemm/05"):
        rows = only(profiles, step)
        side = int(rows[0]["size"].split("x")[0])
        mark(rows, 2 * side**3, f"day{step}", ORANGE, -9 if step == "18/gemm/02" else -3)
    axes.set(xscale="log", yscale="log", xlabel="operations for each byte of DRAM traffic")
    axes.set_ylabel("GFLOP/s")


def phases(axes: Axes, folder: Path) -> None:
    """Where the time goes at N = 12"""
    rows = only(read(folder, "day18"), "/fwt/", size="12")
    names = [f"{row['step'][-2:]} {row['title']}, {row['dtype']}" for row in rows]
    done = [0.0] * len(rows)
    colours = {"conversion": ORANGE, "layout": PURPLE, "mma": BLUE, "reconstruction": GREEN}
    for phase, colour in colours.items():
        share = [
            float(r[f"{phase}_us"] or 0) * float(r["ratio"]) / float(r["time_us"]) for r in rows
        ]
        axes.barh(names, share, left=done, color=colour, label=phase.replace("mma", "MMA"))
        done = [before + more for before, more in zip(done, share, strict=True)]
    whole = [0 if row["mma_us"] else float(row["ratio"]) for row in rows]
    axes.barh(names, whole, color=GREY, label="one kernel")
    axes.invert_yaxis()
    axes.set_xlabel(COPIES)
    axes.legend(loc="upper right")


def error(axes: Axes, folder: Path) -> None:
    """Error against time at N = 12"""
    sweeps = read(folder, "day18_bytes")
    for step, name, colour in (
        ("05", "05: 1 to 8 slices", ORANGE),
        ("06", "06: 3 to 10 moduli", GREEN),
    ):
        rows = only(sweeps, f"fwt/{step}", dtype="float64")
        x, y = numbers(rows, "ratio"), numbers(rows, "error")
        axes.plot(x, y, "o-", color=colour, markersize=4, label=f"{name}, float64")
    for row in only(read(folder, "day18"), "/fwt/", size="12"):
        if not row["tune"]:
            place = float(row["ratio"]), float(row["error"])
            drop = {"01": 12, "04": 1, "07": -6}.get(row["step"][-2:], -3)
            axes.plot(*place, "o", color=BLUE)
            label = f"{row['step'][-2:]} {row['title'].split(' and ')[0]}" + f", {row['dtype']}" * (
                "07" in row["step"]
            )
            axes.annotate(label, place, (7, drop), textcoords="offset points")
    axes.set(yscale="log", xlabel=COPIES, ylabel="relative error", xlim=(0, None))
    axes.legend(loc="upper right")


def estimates(axes: Axes, folder: Path) -> None:
    """Estimate against measurement"""
    rows = read(folder, "estimates")
    for name, colour in (("steps", GREY), ("tuned", BLUE), ("held out", ORANGE)):
        for card, marker in (("H100", "o"), ("H200", "x")):
            chosen = [row for row in only(rows, set=name) if card in row["card"]]
            times = numbers(chosen, "time_us")
            factors = [e / t for e, t in zip(numbers(chosen, "estimate_us"), times, strict=True)]
            axes.plot(times, factors, marker, color=colour, markersize=3, label=f"{name}, {card}")
    axes.axhspan(0.7, 1.3, color=GREY, alpha=0.15, linewidth=0, label="within 30%")
    log_copies(axes, [0.25, 0.5, 1, 2, 4])
    axes.set(xscale="log", xlabel="measured time, in µs", ylabel="the estimate over that")
    axes.legend(loc="upper right", ncols=2)


def draw(plot: Callable[[Axes, Path], None], folder: Path) -> None:
    figure, axes = pyplot.subplots(figsize=(8, 4.4), layout="constrained")
    try:
        plot(axes, folder)
    except (FileNotFoundError, IndexError):
        print(f"{plot.__name__}.svg is left out: some of its results are not in this folder")
        return
    card = read(folder, next(folder.glob("[dl]*.csv")).stem)[0]["card"]
    axes.set_title(f"{plot.__doc__}" + f" ({card})" * (plot is not estimates), fontsize=10)
    figure.savefig(folder / f"{plot.__name__}.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    style = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "fwt", "legend.frameon": False}
    pyplot.style.use(style | {"axes.spines.top": False, "axes.spines.right": False})
    for plot in (ladder, copies, roofline, phases, error, estimates):
        draw(plot, folder)


if __name__ == "__main__":
    main()
