"""Times homomorphic encryption, and writes results/secrecy.json and results/secrecy.html."""

import argparse
import json
import os
import platform
import re
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from . import classical, lattice, page
from .rounds import BenchError, Plan, Row
from .workloads import WORKLOADS

ROUNDS = 10
LIBRARIES = (
    "seal-python",
    "tno.mpc.encryption_schemes.paillier",
    "tno.mpc.encryption_schemes.elgamal",
    "gmpy2",
    "pycryptodome",
    "pyblst",
)


def cpu() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.machine()


def measure(is_smoke: bool) -> Row:
    print("Making keys and choosing parameters", file=sys.stderr)
    plan, rounds, sizes = Plan(), 1 if is_smoke else ROUNDS, slice(1 if is_smoke else None)
    for family, presets in ((lattice, lattice.STANDARD), (classical, classical.SECURITY_BITS)):
        for scheme in family.SCHEMES:
            for preset in list(presets)[sizes]:
                family.plan_operations(plan, scheme, preset)
            for workload in WORKLOADS:
                family.plan_workload(plan, scheme, workload)
    return {
        "format": 1,
        "suite": "smoke" if is_smoke else "secrecy",
        "date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "machine": {"cpu": cpu(), "cores": os.cpu_count(), "python": platform.python_version()},
        "libraries": {name: version(name) for name in LIBRARIES},
        "rounds": rounds,
    } | plan.measure(rounds)


def read(path: Path) -> Row:
    try:
        run = json.loads(path.read_bytes())
    except ValueError as error:
        raise BenchError(f"{path} is not JSON: {error}") from error
    if not isinstance(run, dict) or run.get("format") != 1:
        raise BenchError(f"{path} is not a results file of format 1")
    return run


def write(path: Path, content: str) -> None:
    """Replaces the file whole, or leaves it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content.encode())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    print(f"Wrote {path}", file=sys.stderr)


def execute(mode: str, results: Path, out: Path) -> None:
    """Takes the signatures' figures from `results`, and keeps its own two files in `out`."""
    sources = [results / "results.json", results / "scale/results.json"]
    signature_runs = [read(path) for path in sources]
    data, html = out / "secrecy.json", out / "secrecy.html"
    if mode in ("full", "smoke"):
        write(data, json.dumps(measure(mode == "smoke"), indent=1) + "\n")
    elif not data.exists():
        raise BenchError(f"{data} is missing. Run scripts/bench-secrecy.sh to measure it")
    try:
        drawn = page.render(read(data), signature_runs)
    except (LookupError, TypeError, ValueError, ZeroDivisionError) as error:
        files = ", ".join(map(str, [data, *sources]))
        raise BenchError(f"a member is missing or wrong in one of {files}: {error!r}") from error
    if mode != "check":
        write(html, drawn)
    elif not html.exists() or html.read_text("utf-8", "replace") != drawn:
        raise BenchError(f"{html} is out of date. Run scripts/bench-secrecy.sh redraw")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench-secrecy.sh", description=__doc__)
    parser.add_argument(
        "mode",
        nargs="?",
        default="full",
        choices=["full", "smoke", "redraw", "check"],
        help="full: about 4 minutes (the default); smoke: a short run into target/secrecy-smoke; "
        "redraw: the page from the JSON files; check: fail unless the page is the one they give",
    )
    mode, results = parser.parse_args().mode, Path("results")
    smoke = Path(os.environ.get("CARGO_TARGET_DIR") or "target", "secrecy-smoke")
    try:
        execute(mode, results, smoke if mode == "smoke" else results)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
