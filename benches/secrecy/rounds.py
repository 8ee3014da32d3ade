"""Timing in rounds, with every result checked, and the interval of crates/report/src/rounds.rs."""

import gc
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter_ns
from typing import Any, TypeVar

import pyblst

Row = dict[str, Any]
T = TypeVar("T")

# A round takes up to SAMPLES samples of an operation, and starts none after TURN_NS.
SAMPLES = 15
TURN_NS = 50_000_000


class BenchError(Exception):
    """A failure whose message is all that the user needs."""


def interval(rounds: list[float]) -> tuple[float, float] | None:
    """The two rounds that enclose the true median 95% of the time. It takes six rounds."""
    count = len(rounds)
    ranks = [
        rank
        for rank in range(count)
        if sum(math.comb(count, below) for below in range(rank + 1)) <= 0.025 * 2**count
    ]
    return (sorted(rounds)[ranks[-1]], sorted(rounds)[-1 - ranks[-1]]) if ranks else None


@dataclass
class Task:
    """One timed call, and the test that each of its results must pass."""

    names: Row
    call: Callable[[], Any]
    is_right: Callable[[Any], bool]
    rounds_ns: list[float] = field(default_factory=list)
    samples: int = 0

    def sample(self) -> int:
        start = perf_counter_ns()
        result = self.call()
        elapsed = perf_counter_ns() - start
        if not self.is_right(result):
            raise BenchError(f"wrong result in {'/'.join(map(str, self.names.values()))}")
        return elapsed

    def take_turn(self) -> None:
        deadline = perf_counter_ns() + TURN_NS
        samples = [self.sample()]
        while len(samples) <= SAMPLES and perf_counter_ns() < deadline:
            samples.append(self.sample())
        # The first sample warms the caches, and counts only where there was no time for another.
        self.add_round(samples[1:] or samples)

    def add_round(self, samples: list[int]) -> None:
        self.rounds_ns.append(median(samples))
        self.samples += len(samples)

    def row(self) -> Row:
        row = self.names | {"median_ns": median(self.rounds_ns)}
        if ends := interval(self.rounds_ns):
            row["low_ns"], row["high_ns"] = ends
        return row | {"samples": self.samples, "rounds_ns": self.rounds_ns}


def pairing() -> Task:
    """blst's Miller loop, and its final exponentiation inside a comparison with e(p, q)."""
    p = pyblst.BlstP1Element().hash_to_group(b"p", b"hs")
    q = pyblst.BlstP2Element().hash_to_group(b"q", b"hs")
    # Decoded points are affine, as in the main benchmark, so the loop starts with no inversion.
    p, q = p.uncompress(p.compress()), q.uncompress(q.compress())
    expected = pyblst.miller_loop(p, q)
    return Task(
        {"operation": "pairing"},
        lambda: pyblst.final_verify(pyblst.miller_loop(p, q), expected),
        bool,
    )


@dataclass
class Plan:
    """The calls to time, and a row of other facts for each case."""

    tasks: list[Task] = field(default_factory=list)
    cases: list[Row] = field(default_factory=list)

    def time(
        self, case: Row, operation: str, call: Callable[[], T], is_right: Callable[[T], bool]
    ) -> None:
        self.tasks.append(Task(case | {"operation": operation}, call, is_right))

    def measure(self, rounds: int) -> Row:
        """Gives every task one turn in each round, with a pairing after each turn."""
        unit = pairing()
        gc.disable()
        for number in range(1, rounds + 1):
            print(f"Round {number} of {rounds}", file=sys.stderr)
            pairings = []
            for task in self.tasks:
                task.take_turn()
                unit.sample()
                pairings.append(unit.sample())
            unit.add_round(pairings)
            gc.collect()
        gc.enable()
        return {
            "pairing_ns": median(unit.rounds_ns),
            "pairing": unit.row(),
            "cases": self.cases,
            "times": [task.row() for task in self.tasks],
        }
