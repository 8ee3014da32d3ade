"""Run by scripts/check-secrecy.sh."""

import gmpy2
import pytest

from . import classical, lattice
from .rounds import BenchError, Plan, interval
from .workloads import Workload, seeded


@pytest.mark.parametrize(
    ("label", "first", "checksum"),
    [
        ("values", [196, 224, 143, 231], 638_027_474_481),
        ("weights", [241, 207, 128, 113], 635_105_542_603),
    ],
)
def test_seeded_values_equal_the_rust_ones(label: str, first: list[int], checksum: int) -> None:
    """The figures are those of the test in crates/harness/src/data.rs."""
    values = seeded(label, 100_000)
    assert seeded(label, 4) == values[:4] == first
    assert sum(place * value for place, value in enumerate(values, 1)) == checksum


def test_intervals_match_the_tables_of_the_sign_test() -> None:
    ends = [interval(list(range(count, 0, -1))) for count in (5, 6, 10, 40)]
    assert ends == [None, (1, 6), (2, 9), (14, 27)]


@pytest.mark.parametrize("bits", classical.SECURITY_BITS)
def test_elgamal_works_in_a_group_of_prime_order(bits: int) -> None:
    p = classical.ffdhe_prime(bits)
    assert p.bit_length() == bits and gmpy2.is_prime(p // 2) and gmpy2.powmod(2, p // 2, p) == 1


@pytest.mark.parametrize("scheme", [*lattice.SCHEMES, "paillier"])
def test_a_wrong_result_stops_the_run(scheme: str, monkeypatch: pytest.MonkeyPatch) -> None:
    plan, workload = Plan(), Workload("weighted-sum", 20)
    expected = workload.outputs()
    if scheme == "paillier":
        monkeypatch.setattr(Workload, "outputs", lambda _: [expected[0] + 1])
        classical.plan_workload(plan, scheme, workload)
    else:
        monkeypatch.setattr(Workload, "outputs", lambda _: expected)
        lattice.plan_workload(plan, scheme, workload)
        expected[0] += 1
    for task in plan.tasks[1:]:
        with pytest.raises(BenchError, match=f"wrong result in {scheme}"):
            task.take_turn()
    assert len(plan.tasks) == 4
