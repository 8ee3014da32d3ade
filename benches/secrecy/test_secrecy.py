"""Run by scripts/check-secrecy.sh."""

import json
from pathlib import Path

import gmpy2
import pytest

from . import classical, lattice, page
from .__main__ import execute
from .rounds import BenchError, Plan, Row, interval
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


@pytest.fixture(scope="module")
def run() -> Row:
    plan = Plan()
    lattice.plan_operations(plan, "bfv", 12)
    lattice.plan_workload(plan, "bfv", Workload("variance", 20))
    classical.plan_operations(plan, "paillier", 2048)
    classical.plan_workload(plan, "rsa", Workload("variance", 20))
    for task in plan.tasks:
        task.add_round([1000])
    header = {"format": 1, "suite": "test", "date": "", "machine": {"cpu": "<cpu>"}, "rounds": 1}
    rows = {"cases": plan.cases, "times": [task.row() for task in plan.tasks]}
    return header | rows | {"pairing_ns": 1e6, "libraries": {}}


def signatures(preset: str, ns: float) -> Row:
    case = {"scheme": "sumcheck", "preset": preset, "workload": "variance", "n": 20}
    return {"format": 1, "suite": "", "date": "", "machine": {"cpu": ""}, "pairing_ns": 2e6} | {
        "presets": [{"scheme": "sumcheck", "preset": preset, "unreviewed": "yes"}],
        "times": [
            case | {"operation": operation, "threads": threads, "median_ns": ns / threads}
            for operation in page.STEPS.values()
            for threads in (1, 2)
        ],
        "sizes": [case | {"object": name, "bytes": 1560} for name in page.TRAFFIC.values()],
    }


def test_signatures_keep_their_own_unit_and_their_names_stay_text(run: Row) -> None:
    html = page.render(run, [signatures("<i>$x^$\N{RIGHT-TO-LEFT OVERRIDE}", 7e6)])
    assert html.count("7.00 ms<small>3.50 P</small>") == 4 and html.count("1.56 kB") == 3
    assert "<i>" not in html and "<cpu>" not in html and "\N{RIGHT-TO-LEFT OVERRIDE}" not in html
    label = "sumcheck/&lt;i&gt;$x^$\N{REPLACEMENT CHARACTER} (ours, unreviewed)"
    assert f"{label}</text>" in html and f"<td>{label}" in html and "rsa (insecure)" in html


def test_check_sees_a_stale_page_and_a_bad_file_leaves_it_alone(run: Row, tmp_path: Path) -> None:
    (tmp_path / "scale").mkdir()
    main, html = tmp_path / "results.json", tmp_path / "secrecy.html"
    for path in (main, tmp_path / "scale/results.json"):
        path.write_text(json.dumps(signatures("default", 7e6)))
    (tmp_path / "secrecy.json").write_text(json.dumps(run))
    execute("redraw", tmp_path, tmp_path)
    execute("check", tmp_path, tmp_path)
    before = html.read_bytes()
    for mode, content, message in [
        ("check", json.dumps(signatures("default", 8e6)), "out of date"),
        ("redraw", '{"format": 1', "results.json is not JSON"),
        ("redraw", '{"format": 1}', "missing or wrong.*presets"),
    ]:
        main.write_text(content)
        with pytest.raises(BenchError, match=message):
            execute(mode, tmp_path, tmp_path)
    assert html.read_bytes() == before
