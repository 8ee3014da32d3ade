"""Proving with each part on a worker.

One task is the lead. It starts an actor on each worker, and carries messages between those and its
own share of the proof. If a worker dies, the task fails and Dask runs it again. All that is random
is drawn inside the task, so a new attempt shares no blind with an old one.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, overload

from .. import _inputs, _native
from .._calling import native, warn
from .._errors import ArgumentError, FileError, Note, SecurityWarning
from .._files import Bundle, File, Path, Proof, SignedTable, given
from .._inputs import Columns
from .._prove import EvaluationKeys, Job
from .._sources import Sources, several
from . import _cluster

if TYPE_CHECKING:
    from distributed import Client

Part: TypeAlias = SignedTable | Path
Parts: TypeAlias = Part | Sequence[Part | Sequence[Part]]


@overload
def prove(
    client: Client,
    parts: Parts,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    bundle: Literal[False] = False,
    private_network: bool = False,
) -> Proof: ...
@overload
def prove(
    client: Client,
    parts: Parts,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    bundle: Literal[True],
    private_network: bool = False,
) -> Bundle: ...
def prove(
    client: Client,
    parts: Parts,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    bundle: bool = False,
    private_network: bool = False,
) -> Proof | Bundle:
    """As `homsig.prove`, with the parts shared out among the workers. The proof is the same.

    Args:
        client: A `distributed.Client`.
        parts: What `homsig.dask.sign` returned, a folder or a pattern of signed files, or a list of
            those and of any tables to join. A worker reads each file, and a table is sent whole.
        key: The evaluation key, or a list with that of each signer. It must be of sumcheck.
        query: As for `homsig.prove`, as are `sources`, `function`, `columns` and `bundle`.
        private_network: Allow other machines without TLS.

    Raises:
        ClusterError: The cluster has no worker, or they kept dying.
    """
    _cluster.check(client, private_network)
    job = Job(key, sources, None, bundle, False)
    listed = [part for it in several(parts) for part in several(it)]
    tables = [given(it, SignedTable, False) for it in listed if isinstance(it, File)]
    paths = [it for it in listed if not isinstance(it, File)]
    files = [file for path in paths for file in _cluster.files(path, ".signed")]
    if not listed:
        raise ArgumentError("no signed table is given")
    try:
        sizes = [(os.path.getsize(file), file) for file in files]
    except OSError as error:
        raise FileError(_native.safe(str(error))) from None
    asked = _inputs.question(query, function, columns, None)
    [(proof, notes, warnings)] = _cluster.results(
        [_cluster.submit(client, _Lead(job, asked, tables, sizes).prove)]
    )
    warn(SecurityWarning, job.insecurities() + warnings)
    warn(Note, notes)
    return cast(Proof | Bundle, proof)


class _Lead:
    """The task that makes the proof."""

    def __init__(
        self,
        job: Job,
        asked: dict[str, object],
        tables: list[SignedTable],
        sizes: list[tuple[int, str]],
    ) -> None:
        self._job, self._asked, self._tables, self._sizes = job, asked, tables, sizes

    def prove(self) -> tuple[Proof | Bundle, list[str], list[str]]:
        from distributed import get_worker, worker_client

        with worker_client() as client:
            shares = _shares(self._sizes, client.nthreads())
            starting = [
                client.submit(
                    _Worker,
                    number,
                    paths,
                    self._job,
                    self._asked,
                    actor=True,
                    key=f"homsig-worker-{os.urandom(8).hex()}",
                    workers=[address],
                    # Or it would wait for ever for a worker that has just died.
                    allow_other_workers=True,
                )
                for number, (address, paths) in enumerate(shares.items(), 1)
            ]
            workers = [future.result() for future in starting]
            tables, threads = [it._file for it in self._tables], get_worker().state.nthreads
            with native():
                lead = _native.Machine(0, tables, [], self._job.asking(self._asked), threads)

            turn, reply = 0, None
            while turn == 0 or reply is not None:
                sent = [worker.step(turn, reply) for worker in workers]
                messages = [_unless_failed(it.result()) for it in sent]
                with native():
                    lead.give(messages)
                    turn, reply = turn + 1, lead.take()
        file, notes, warnings = lead.proved()
        is_bundle = file.facts()["kind"] == "table-bundle"
        return Bundle(file) if is_bundle else Proof(file), notes, warnings


def _shares(sizes: list[tuple[int, str]], threads: dict[str, int]) -> dict[str, list[str]]:
    """The files of each worker that gets any, with about as many bytes for each thread."""
    loads = dict.fromkeys(threads, 0)
    shares: dict[str, list[str]] = {}
    for size, path in sorted(sizes, reverse=True):
        address = min(loads, key=lambda it: (loads[it] + size) / threads[it])
        loads[address] += size
        shares.setdefault(address, []).append(path)
    return shares


def _unless_failed(message: bytes | Exception) -> bytes:
    if isinstance(message, Exception):
        raise message
    return message


class _Worker:
    """The actor that holds some parts during one attempt."""

    def __init__(self, number: int, paths: list[str], job: Job, asked: dict[str, object]) -> None:
        self._start = (number, paths, job.asking(asked))
        self._machine: _native.Machine | None = None
        self._turn = 0

    def step(self, turn: int, reply: bytes | None) -> bytes | Exception:
        """Take the lead's reply, and give the next message."""
        # Dask makes an actor anew if its worker dies, and a new one must not join in halfway.
        if turn != self._turn:
            raise ConnectionError("a worker was lost in the middle of the proof")
        self._turn += 1
        return _cluster.settled(self._next, reply)

    def _next(self, reply: bytes | None) -> bytes:
        from distributed import get_worker

        with native():
            if self._machine is None:
                number, paths, job = self._start
                self._machine = _native.Machine(number, [], paths, job, get_worker().state.nthreads)
            if reply is not None:
                self._machine.give([reply])
            return self._machine.take() or b""
