"""Times appending, and query 1 of TPC-H on Dask workers of one thread.

Run it on an idle machine, with an optimised build, the extra `dask` and `tpchgen-cli` installed.
Each scale factor is 6 million rows, and needs 0.3 GB of the temporary folder.
"""

import argparse
import contextlib
import os
import random
import resource
import statistics
import subprocess
import sysconfig
import tempfile
import time
import warnings
from pathlib import Path

import psutil
from distributed import Client

import homsig
from bench import compare

QUERY = Path(__file__).resolve().parents[1] / "crates/harness/src/tables/tpch/queries/q01.sql"
RANGES = {
    "l_quantity": (1, 50),
    "l_extendedprice": ("0.00", "105000.00"),
    "l_discount": ("0.00", "0.10"),
    "l_tax": ("0.00", "0.08"),
    "l_shipdate": ("1992-01-02", "1998-12-01"),
}


def appending(runs: int) -> None:
    def sign(flags: str) -> None:
        hs = Path(sysconfig.get_path("scripts")) / "hs"
        line = f"sign --key keys/signing.key {flags}".split()
        subprocess.run([hs, *line], check=True, capture_output=True)

    draw = random.Random(1).randrange
    for name, rows in ("year", 1_000_000), ("day", 1000):
        lines = (f"{draw(1000)},{draw(10**6) / 100:.2f}\n" for _ in range(rows))
        Path(f"{name}.csv").write_text("a,b\n" + "".join(lines))
    sign("year.csv --dataset year --all --out year.signed")
    ways = {
        "1,000 rows after a million": "day.csv --after year.signed --out day.signed",
        "1,000 rows alone": "day.csv --dataset day --all --out day.signed",
    }
    compare({name: lambda it=flags: sign(it) for name, flags in ways.items()}, runs, 1.5)  # type: ignore[misc]


def cluster(workers: int) -> Client:
    own = {"host": "127.0.0.1", "dashboard_address": None}
    return Client(n_workers=workers, threads_per_worker=1, memory_limit="6GB", **own)


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def on_dask(keys: homsig.Keys, scale: int, workers: list[int], runs: int) -> None:
    folder = f"scale-{scale}"
    generate = f"tpchgen-cli parquet -s {scale} --tables lineitem --parts {6 * scale} -o {folder}"
    subprocess.run(generate.split(), check=True, capture_output=True)
    with cluster(max(workers)) as client:
        start = time.perf_counter()
        parts = homsig.dask.sign(
            client,
            f"{folder}/**/*.parquet",
            keys.signing,
            dataset=f"lineitem-{scale}",
            out=folder,
            columns=list(RANGES),
            public_categories=["l_returnflag", "l_linestatus"],
            ranges=RANGES,  # type: ignore[arg-type]
            keep_missing=False,
        )
        seconds, size = time.perf_counter() - start, sum(map(os.path.getsize, parts))
    print(f"scale {scale}: {len(parts)} parts of {size / 1e6:.0f} MB signed in {seconds:.1f} s")

    query = QUERY.read_text()
    sources: list[homsig.SourceEntry] = [
        {"table": "lineitem", "dataset": f"lineitem-{scale}", "key": keys.verifying}
    ]
    times: dict[int, list[float]] = {count: [] for count in workers}
    for count in workers * runs:
        with cluster(count) as client:
            sent, start = psutil.net_io_counters(pernic=True)["lo"], time.perf_counter()
            proof = homsig.dask.prove(client, parts, keys.evaluation, query, sources=sources)
            times[count].append(time.perf_counter() - start)
            sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - sent.bytes_sent
            memory = max(client.run(peak_bytes).values())
        start = time.perf_counter()
        rows = homsig.verify(proof, sources=sources, query=query).sources[0].count
        print(
            f"{rows} rows on {count}: proved in {times[count][-1]:.1f} s with {memory / 1e9:.2f} "
            f"GB a worker and {peak_bytes() / 1e9:.2f} GB on the client; {sent / 1e6:.1f} MB sent "
            f"with every copy of the key; {len(proof.to_bytes()) / 1e3:.1f} kB verified in "
            f"{time.perf_counter() - start:.3f} s"
        )
    medians = {count: statistics.median(own) for count, own in times.items()}
    for count, median in medians.items():
        print(
            f"median on {count}: {median:.1f} s, {medians[workers[0]] / median:.2f} times as fast"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", homsig.Note)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(HS_STATE=f"{folder}/state", RAYON_NUM_THREADS="1")
        keys = homsig.keygen()
        keys.save("keys")
        print(f"the evaluation key has {os.path.getsize('keys/evaluation.key') / 1e6:.1f} MB")
        appending(5 * arguments.runs)
        on_dask(keys, arguments.scale, arguments.workers, arguments.runs)


if __name__ == "__main__":
    main()
