"""The command line of a script that is a list of comparisons."""

import argparse
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import torch

from .comparison import Comparison, compare
from .record import Row, write_rows


def _summary(row: Row) -> str:
    forms = {"time_us": "{:.2f} us", "ratio": "({:.2f})", "host_us": "host {:.1f} us"}
    figures = [form.format(row[column]) for column, form in forms.items() if column in row]
    return f"{row['step']} {' '.join(figures) or 'FAILED: ' + row['note']}"


def run(description: str | None, comparisons: Callable[[], Iterable[Comparison]]) -> list[Row]:
    """Prints a line for each comparison that is chosen, and returns the rows."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--csv", type=Path, help="also write the results to this file")
    parser.add_argument(
        "--only",
        type=re.compile,
        default="",
        metavar="REGEX",
        help="run the cases whose labels match, such as 'int8|x14336 bfloat16'",
    )
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    chosen = [c for c in comparisons() if arguments.only.search(c.label)]
    if not chosen:
        parser.error("no label matches. There are:\n" + "\n".join(c.label for c in comparisons()))

    torch.manual_seed(0)
    rows: list[Row] = []
    try:
        for c in chosen:
            new_rows = compare(c)
            print(f"{c.label}: {'; '.join(map(_summary, new_rows))}", flush=True)
            rows += new_rows
    finally:  # A kernel that crashes does not lose the results before it.
        if arguments.csv:
            write_rows(arguments.csv, rows)
    return rows
