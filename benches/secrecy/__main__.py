"""Times homomorphic encryption, and writes the JSON file from which `hs report` draws a page."""

import argparse
import json
import os
import platform
import re
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from . import classical, lattice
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m secrecy", description=__doc__)
    parser.add_argument("out", type=Path, help="the file to write")
    parser.add_argument("--smoke", action="store_true", help="one round, at one size")
    arguments = parser.parse_args()
    try:
        write(arguments.out, json.dumps(measure(arguments.smoke), indent=1) + "\n")
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
