"""Writes results with the columns of the files in docs/results/."""

import csv
from pathlib import Path
from typing import Any

Row = dict[str, Any]

COLUMNS = (
    "step,title,shape,size,batch,dtype,status,card,case,difference,time_us,spread,baseline,ratio"
)


def write_rows(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, [*COLUMNS.split(","), "host_us"], extrasaction="ignore")
        writer.writeheader()
        for row in rows:
            short = {key: f"{value:.5g}" for key, value in row.items() if isinstance(value, float)}
            writer.writerow({"baseline": "copy"} | row | short)


def has_failure(rows: list[Row]) -> bool:
    return any(row["status"] == "fail" for row in rows)
