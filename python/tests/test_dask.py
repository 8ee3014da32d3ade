"""Signing and proving on a real cluster on the loopback address."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import duckdb
import pyarrow
import pyarrow.parquet
import pytest
from conftest import ROOT, Hs
from distributed import Client, WorkerPlugin

import homsig

FILES = [
    {"ward": [1, 2, 1, 3, 2], "name": list("abcab"), "dose": [1, 2, 3, 4, None]},
    {"ward": [3], "name": ["d"], "dose": [0.25]},
    {"ward": [1, 2] * 20, "name": list("ae") * 20, "dose": [n / 2 for n in range(40)]},
]
WARDS = {"ward": [1, 2, 3], "town": ["Ayr", "Ely", "Ayr"]}
TOTAL = "SELECT sum(dose), count(*) FROM visits WHERE ward % 2 = 1"


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    options = {"host": "127.0.0.1", "dashboard_address": None}
    folder = str(tmp_path_factory.mktemp("dask"))
    with Client(n_workers=2, threads_per_worker=1, local_directory=folder, **options) as client:
        yield client


@pytest.fixture
def parts(client: Client, keys: homsig.Keys) -> list[str]:
    Path("visits").mkdir()
    tables = [pyarrow.table(columns) for columns in FILES]
    for number, table in enumerate([*tables, tables[0].slice(0, 0)]):
        pyarrow.parquet.write_table(table, f"visits/{number}.parquet")
    return homsig.dask.sign(
        client, "visits/*.parquet", keys.signing, dataset="visits", out="signed/"
    )


def plainly(query: str) -> list[tuple[Any, ...]]:
    database = duckdb.connect()
    database.register("wards", pyarrow.table(WARDS))
    database.sql("CREATE VIEW visits AS FROM read_parquet('visits/*', union_by_name = true)")
    return database.sql(query).fetchall()


def test_workers_prove_what_one_machine_would(
    client: Client, keys: homsig.Keys, parts: list[str], hs: Hs
) -> None:
    assert sorted(os.listdir("signed")) == [f"visits-0000{number}.signed" for number in range(4)]
    wards = homsig.sign(
        WARDS, keys.signing, dataset="wards", unique="ward", ranges={"ward": (0, 3)}
    )
    queries = [
        TOTAL,
        "SELECT name, median(dose) FROM visits GROUP BY name ORDER BY name",
        "SELECT town, sum(dose) FROM visits JOIN wards USING (ward) GROUP BY 1 ORDER BY 2",
        "SELECT name, dose FROM visits WHERE dose > 0 ORDER BY dose DESC LIMIT 2 OFFSET 1",
    ]
    report = "; ".join(queries)
    proof = homsig.dask.prove(client, [parts, wards], keys.evaluation, report)
    answer = homsig.verify(proof, keys.verifying, dataset=["visits", "wards"], query=report)
    assert [result.rows for result in answer.results] == [plainly(query) for query in queries]

    keys.verifying.save("verifying.key")
    proof = homsig.dask.prove(client, "signed", keys.evaluation, TOTAL)
    assert len(proof.to_bytes()) == len(homsig.prove(parts, keys.evaluation, TOTAL).to_bytes())
    proof.save("proof")
    assert "valid" in hs("verify proof --key verifying.key --dataset visits --query", TOTAL)


def test_parts_signed_together_serve_only_together(
    client: Client, keys: homsig.Keys, parts: list[str]
) -> None:
    for some, missing in (parts[:3], 3), (parts[1:], 0), (parts[:1] + parts[2:], 1):
        with pytest.raises(homsig.ArgumentError, match=f'part {missing} of "visits" is missing'):
            homsig.dask.prove(client, some, keys.evaluation, TOTAL)
    twin = homsig.dask.sign(client, "visits", keys.signing, dataset="visits", out="twin")
    with pytest.raises(homsig.ArgumentError, match="not signed to follow"):
        homsig.prove(parts[:2] + twin[2:], keys.evaluation, TOTAL)

    more = homsig.dask.sign(client, "visits/[01].*", keys.signing, after=parts[-1], out="signed")
    bundle = homsig.dask.prove(client, parts + more, keys.evaluation, TOTAL, bundle=True)
    assert homsig.verify(bundle, keys.verifying).sources[0].count == 46 + 6


def test_errors_name_their_cause_and_leave_no_part(
    client: Client, keys: homsig.Keys, parts: list[str]
) -> None:
    with pytest.raises(homsig.FileError, match="is in the way"):
        homsig.dask.sign(client, "visits", keys.signing, dataset="visits", out="signed")
    with pytest.raises(homsig.NameTaken):
        homsig.dask.sign(client, "visits/[12].*", keys.signing, dataset="visits", out="other")
    schema = homsig.schema({"dose": [0.25]}, ranges={"dose": (0, 10)})
    with pytest.raises(homsig.TableError, match=r'2\.parquet: .*22, column "dose"'):
        homsig.dask.sign(client, "visits", keys.signing, dataset="new", schema=schema, out="other")
    assert (len(os.listdir("signed")), os.listdir("other")) == (4, [])

    with pytest.raises(homsig.QueryError, match="nothing"):
        homsig.dask.prove(client, parts, keys.evaluation, "SELECT nothing FROM visits")
    Path(parts[1]).write_bytes(Path(parts[1]).read_bytes()[:-9])
    with pytest.raises(homsig.FileError, match="visits-00001"):
        homsig.dask.prove(client, parts, keys.evaluation, TOTAL)


def test_secrets_do_not_go_to_another_machine_in_the_clear(
    client: Client, keys: homsig.Keys, monkeypatch: pytest.MonkeyPatch
) -> None:
    # An address that is set aside for documentation, and which nothing here connects to.
    monkeypatch.setattr(client, "nthreads", lambda: {"tcp://192.0.2.1:1": 1})
    with pytest.raises(homsig.ArgumentError, match="turn on TLS"):
        homsig.dask.sign(client, "visits", keys.signing, dataset="visits", out="signed")
    with pytest.raises(homsig.ArgumentError, match="turn on TLS"):
        homsig.dask.prove(client, "signed", keys.evaluation, TOTAL)


class Mortal(WorkerPlugin):  # type: ignore[misc]
    """Logs every message of a worker's actors, and kills so many workers in their last turns."""

    def __init__(self, folder: Path, deaths: int, last_turn: int, of_lead: bool) -> None:
        self.folder, self.deaths, self.last_turn, self.of_lead = folder, deaths, last_turn, of_lead

    def setup(self, worker: Any) -> None:  # noqa: ANN401
        from homsig.dask._prove import _Worker

        self.step = step = _Worker.step

        def logged(actor: _Worker, turn: int, reply: bytes | None) -> bytes | Exception:
            message = step(actor, turn, reply)
            assert isinstance(message, bytes)
            with open(self.folder / f"{turn}.log", "a") as log:
                log.write(f"{message.hex()}\n")
            has_lead = any(str(key).startswith("homsig-prove") for key in worker.active_keys)
            died = len(list(self.folder.glob("*.died")))
            if turn == self.last_turn and has_lead == self.of_lead and died < self.deaths:
                (self.folder / f"{died}.died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return message

        _Worker.step = logged  # type: ignore[assignment, method-assign]

    def teardown(self, worker: Any) -> None:  # noqa: ANN401
        from homsig.dask._prove import _Worker

        _Worker.step = self.step  # type: ignore[method-assign]


def restore(client: Client) -> None:
    """Wait for two workers. Dask does not always start a killed one again."""
    cluster: Any = client.cluster
    for _ in range(5):
        with contextlib.suppress(TimeoutError):
            client.wait_for_workers(2, timeout=30)
            return
        cluster.scale(len(cluster.worker_spec) + 1)
    pytest.fail("no worker starts")


def prove_with_deaths(
    client: Client, keys: homsig.Keys, parts: list[str], deaths: int, turn: int, of_lead: bool
) -> tuple[homsig.Proof, Path]:
    folder = Path(f"log-{deaths}-{of_lead}").absolute()
    folder.mkdir()
    restore(client)
    client.register_plugin(Mortal(folder, deaths, turn, of_lead), name="mortal")
    try:
        with ThreadPoolExecutor(1) as pool:
            proving = pool.submit(homsig.dask.prove, client, parts, keys.evaluation, TOTAL)
            while not wait([proving], timeout=10).done:
                restore(client)
            return proving.result(), folder
    finally:
        restore(client)
        client.unregister_worker_plugin("mortal")


def test_a_proof_starts_again_with_fresh_blinds(
    client: Client, keys: homsig.Keys, parts: list[str]
) -> None:
    _, folder = prove_with_deaths(client, keys, parts, 0, -1, False)
    turns = len(list(folder.glob("*.log")))
    for of_lead in False, True:
        proof, folder = prove_with_deaths(client, keys, parts, 1, turns - 3, of_lead)
        assert (folder / "0.died").exists()
        answer = homsig.verify(proof, keys.verifying, dataset="visits", query=TOTAL)
        assert answer.rows == plainly(TOTAL)

        # The first commitments to advice precede every challenge, so only their blinds can differ.
        logs = [(folder / f"{turn}.log").read_text().split() for turn in range(turns - 3)]
        long = [lines for lines in logs[8:] if lines and min(map(len, lines)) > 500]
        assert len(long[0]) > 2
        chunks = [line[at : at + 80] for line in long[0] for at in range(40, len(line) - 80, 80)]
        assert len(set(chunks)) == len(chunks)


def test_a_proof_that_keeps_losing_workers_fails_clearly(
    client: Client, keys: homsig.Keys, parts: list[str]
) -> None:
    with pytest.raises(homsig.ClusterError, match="could not finish"):
        prove_with_deaths(client, keys, parts, 99, 12, True)


def test_the_example_in_the_manual_runs() -> None:
    Path("visits").mkdir()
    for number, columns in enumerate(FILES):
        pyarrow.parquet.write_table(pyarrow.table(columns), f"visits/{number}.parquet")
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "parts.md").read_text(), re.S)
    # The smaller key is quicker to make, and the test opens no port to other machines.
    example = example.replace("keygen()", "keygen(max_values=64)")
    own = "Client(n_workers=2, host='127.0.0.1', dashboard_address=None)"
    Path("example.py").write_text(example.replace("Client()", own))
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert done.stdout == "[(1, 22), (2, 22), (3, 2)]\n", done.stderr
