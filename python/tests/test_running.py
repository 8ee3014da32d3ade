"""Long calls: other threads, Ctrl-C, forks and progress bars."""

import io
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow
import pytest
from conftest import ask

import homsig

# Only a test that is failing waits this long.
PATIENCE = 60


def stream(midway: Callable[[], object]) -> pyarrow.RecordBatchReader:
    """A table whose reading, on the native module's own thread, runs `midway`."""
    batch = pyarrow.record_batch({"x": [1]})

    def batches() -> Iterator[pyarrow.RecordBatch]:
        yield batch
        midway()
        yield batch

    return pyarrow.RecordBatchReader.from_batches(batch.schema, batches())


def test_calls_release_the_gil_and_overlap(plain: homsig.Keys) -> None:
    both = threading.Barrier(2, timeout=PATIENCE)

    def count(name: str) -> int:
        return homsig.sign(stream(both.wait), plain.signing, dataset=name).source.count

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(count, "ab")) == [2, 2]


def test_ctrl_c_ends_a_call_while_its_work_is_stuck(plain: homsig.Keys) -> None:
    released, resumed = threading.Event(), threading.Event()

    def interrupt() -> None:
        signal.raise_signal(signal.SIGINT)
        released.wait(PATIENCE)
        resumed.set()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        homsig.sign(stream(interrupt), plain.signing, dataset="d")
    signal.signal(signal.SIGINT, handler)
    assert not resumed.is_set()
    released.set()
    assert resumed.wait(PATIENCE)
    # The abandoned call signs nothing, so the name is still free.
    signed = homsig.sign({"x": [5]}, plain.signing, dataset="d")
    assert ask(plain, signed, "SELECT sum(x) FROM d").value == 5


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_child_of_a_fork_can_work(keys: homsig.Keys) -> None:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        signed = homsig.sign({"x": [5, 6]}, keys.signing, dataset="d")
        query = "SELECT sum(x) FROM d"
        proof = pool.apply_async(homsig.prove, (signed, keys.evaluation, query)).get(PATIENCE)
    assert homsig.verify(proof, keys.verifying, dataset="d", query=query).value == 11


def test_a_bar_names_the_stage(plain: homsig.Keys, monkeypatch: pytest.MonkeyPatch) -> None:
    drawn = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

        def write(self, text: str) -> int:
            if "reading" in text:
                drawn.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Terminal())
    homsig.sign(stream(lambda: drawn.wait(PATIENCE)), plain.signing, dataset="d")
    assert drawn.is_set()


def test_nothing_is_printed_without_a_viewer(capfd: pytest.CaptureFixture[str]) -> None:
    homsig.keygen(max_values=1000)
    assert capfd.readouterr() == ("", "")
