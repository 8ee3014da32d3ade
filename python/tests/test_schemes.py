"""Every scheme, from keys to a verified answer."""

import json
import re
from decimal import Decimal

import pytest
from conftest import PAYROLL, ROOT, Hs, ask

import homsig

SCHEMES = ["plain", "bfkw09", "power-sums", "cft22", "bcfl23", "bfl26", "gvw15", "sumcheck"]


def test_the_list_has_every_scheme(hs: Hs) -> None:
    assert {it["scheme"] for it in json.loads(hs("schemes --json"))} == set(SCHEMES)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_function_verifies_here_and_in_hs(scheme: str, hs: Hs) -> None:
    keys = homsig.keygen(scheme, max_values=3, value_bits=8)
    signed = homsig.sign({"x": [1, 2.5, 4]}, keys.signing, dataset="d")
    proof = homsig.prove(signed, keys.evaluation, function="mean")
    assert homsig.verify(proof, keys.verifying, dataset="d", function="mean").value == Decimal(
        "2.5"
    )
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(proof, keys.verifying, dataset="e", function="mean")

    homsig.prove(
        signed, keys.evaluation, function="sum", bundle=True, verifying_key=keys.verifying
    ).save("sum.hs")
    assert "sum(x) = 7.5" in hs("verify sum.hs --trust", keys.fingerprint)


def test_columns_and_weights_are_those_of_hs(plain: homsig.Keys, hs: Hs) -> None:
    transcript = ROOT / "samples" / "transcript.csv"
    signed = homsig.sign(transcript, plain.signing, dataset="t", keep_missing=False)
    credits = [6, 6, 2, 6, 4, 2, 6, 4]
    proof = homsig.prove(
        signed, plain.evaluation, function="weighted-sum", columns="grade", weights=credits
    )
    proof.save("p")
    plain.save("keys")
    line = "verify p --key keys/verifying.key --dataset t --function weighted-sum --column grade"
    assert "= 129.4" in hs(f"{line} --weights-column credits --weights", transcript)
    with pytest.raises(homsig.InvalidProof, match="other weights"):
        homsig.verify(
            proof,
            plain.verifying,
            dataset="t",
            function="weighted-sum",
            columns="grade",
            weights=credits[::-1],
        )


def test_a_join_and_a_report(keys: homsig.Keys) -> None:
    payroll = homsig.sign(PAYROLL, keys.signing, dataset="payroll")
    sites_file = ROOT / "samples" / "sites.csv"
    sites = homsig.sign(sites_file, keys.signing, dataset="sites", unique="department")
    query = """SELECT count(*) FROM payroll p JOIN sites s ON p.department = s.department;
               SELECT count(bonus) FROM payroll"""
    proof = homsig.prove([sites, payroll], keys.evaluation, query)
    names = ["payroll", "sites"]
    answer = homsig.verify(proof, keys.verifying, dataset=names, query=query, count={"sites": 4})
    assert [result.rows for result in answer.results] == [[(13,)], [(10,)]]
    with pytest.raises(homsig.QueryError, match=r"\.results"):
        answer.to_arrow()
    with pytest.raises(homsig.InvalidProof, match="row count"):
        homsig.verify(proof, keys.verifying, dataset=names, query=query, count={"sites": 5})
    for count in (4, {"site": 4}):
        with pytest.raises(homsig.ArgumentError, match="count="):
            homsig.verify(proof, keys.verifying, dataset=names, query=query, count=count)


def test_the_key_that_an_error_advises_serves() -> None:
    data = {"x": [1, 2, 3, 900]}
    small = homsig.keygen("cft22", max_values=2, value_bits=4)
    with pytest.raises(homsig.LimitError) as raised:
        homsig.sign(data, small.signing, dataset="d")
    call = re.search(r"keygen\(.*\)", str(raised.value))
    assert call
    larger = eval(call[0], {"keygen": homsig.keygen})
    signed = homsig.sign(data, larger.signing, dataset="d")
    assert ask(larger, signed, "SELECT sum(x) FROM d").value == 906


def test_an_insecure_preset_needs_an_opt_in_and_warns() -> None:
    with pytest.raises(homsig.ArgumentError, match="insecure=True"):
        homsig.keygen("gvw15/toy", max_values=2)
    with pytest.warns(homsig.SecurityWarning, match="gvw15/toy"):
        homsig.keygen("gvw15/toy", max_values=2, insecure=True)
