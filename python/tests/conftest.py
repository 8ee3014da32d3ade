"""What the tests share. They run against the installed package."""

import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path

import pytest

import homsig

ROOT = Path(__file__).parents[2]
PAYROLL = ROOT / "samples" / "payroll.csv"
HS = Path(sysconfig.get_path("scripts")) / "hs"
TOTAL = "SELECT sum(pay) FROM payroll"

Hs = Callable[..., str]


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test works in a folder of its own, with its own record of names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HS_STATE", str(tmp_path / "state"))


@pytest.fixture(scope="session")
def keys() -> homsig.Keys:
    return homsig.keygen(max_values=64)


@pytest.fixture(scope="session")
def plain() -> homsig.Keys:
    """Keys whose proofs take no time, for the tests that are about something else."""
    return homsig.keygen("plain")


@pytest.fixture
def hs() -> Hs:
    """Runs the installed command on a line and more arguments, and returns what it printed."""

    def run(line: str, *more: str | Path, code: int = 0) -> str:
        done = subprocess.run([HS, *line.split(), *more], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout or done.stderr

    return run


def ask(keys: homsig.Keys, signed: homsig.SignedTable, query: str) -> homsig.Answer:
    proof = homsig.prove(signed, keys.evaluation, query)
    return homsig.verify(proof, keys.verifying, dataset=signed.source.dataset, query=query)
