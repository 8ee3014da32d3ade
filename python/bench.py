"""Times the package against the command: signing from Arrow and from CSV, and proving.

Run it on an idle machine, with an optimised build installed. The ways take turns, and each figure
is a median. Both ways of proving start from the same files and end with a file.
"""

import argparse
import contextlib
import os
import random
import statistics
import subprocess
import sysconfig
import tempfile
import time
import warnings
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow
import pyarrow.csv

import homsig

QUERY = """SELECT team, count(*), sum(pay), round(avg(hours), 2) FROM staff
           WHERE hired >= DATE '2010-01-01' GROUP BY team"""


def staff(rows: int) -> pyarrow.Table:
    draw = random.Random(1).randrange
    pay = [Decimal(draw(2_000_000, 20_000_000)).scaleb(-2) for _ in range(rows)]
    return pyarrow.table(
        {
            "team": [f"team {draw(8)}" for _ in range(rows)],
            "hired": [date(2000, 1, 1) + timedelta(draw(9000)) for _ in range(rows)],
            "pay": pyarrow.array(pay, pyarrow.decimal128(12, 2)),
            "hours": [draw(100, 450) / 10 for _ in range(rows)],
            "grade": [draw(1, 12) for _ in range(rows)],
        }
    )


def compare(ways: dict[str, Callable[[], object]], runs: int, most: float) -> None:
    """Prints the times of two ways, and the ratio of the first to the second."""
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(runs):
        for name, way in ways.items():
            start = time.perf_counter()
            way()
            times[name].append(time.perf_counter() - start)
    for name, taken in times.items():
        print(
            f"{name:16} {statistics.median(taken):7.3f} s  ({min(taken):.3f} to {max(taken):.3f})"
        )
    first, second = map(statistics.median, times.values())
    print(f"{'ratio':16} {first / second:7.3f}    (the target is at most {most})\n")


def measure(rows: int, runs: int, hs: Path) -> None:
    table = staff(rows)
    pyarrow.csv.write_csv(table, "staff.csv")
    keys = homsig.keygen(max_values=rows, progress=False)
    keys.save("keys")

    def sign(data: pyarrow.Table | str) -> homsig.SignedTable:
        return homsig.sign(
            data, keys.signing, dataset="staff", public_categories="team", progress=False
        )

    def prove() -> None:
        homsig.prove("signed", "keys/evaluation.key", QUERY, progress=False).save("proof")

    def evaluate() -> None:
        arguments = ["signed", "--key", "keys/evaluation.key", "--query", QUERY, "--out", "proof"]
        subprocess.run([hs, "eval", *arguments], check=True, capture_output=True)

    sign(table).save("signed")
    print(f"{rows} rows, medians of {runs} runs\n")
    signers = {"sign from Arrow": lambda: sign(table), "sign from CSV": lambda: sign("staff.csv")}
    compare({**signers}, runs, most=1.0)
    compare({"prove": prove, "hs eval": evaluate}, runs, most=1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    installed = Path(sysconfig.get_path("scripts")) / "hs"
    parser.add_argument("--hs", type=Path, default=installed, help="by default, the package's own")
    arguments = parser.parse_args()
    hs = arguments.hs.resolve()
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["HS_STATE"] = folder
        measure(arguments.rows, arguments.runs, hs)


if __name__ == "__main__":
    main()
