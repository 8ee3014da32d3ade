"""Files between Python and `hs`, bundles, and what saving must not do."""

import json
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from conftest import PAYROLL, ROOT, TOTAL, Hs

import homsig


@pytest.fixture(scope="module")
def bundle(keys: homsig.Keys) -> homsig.Bundle:
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as state:
        patch.setenv("HS_STATE", state)
        signed = homsig.sign(PAYROLL, keys.signing, dataset="payroll", columns="pay")
    return homsig.prove(signed, keys.evaluation, TOTAL, bundle=True)


def test_python_takes_each_file_of_hs(hs: Hs) -> None:
    hs("keygen --out keys --max-values 16")
    hs("sign --key keys/signing.key --dataset payroll --column pay --out signed", PAYROLL)
    hs("eval signed --key keys/evaluation.key --out proof --query", TOTAL)
    hs("eval signed --key keys/evaluation.key --bundle --out bundle --query", TOTAL)

    key = homsig.load("keys/verifying.key", homsig.VerifyingKey)
    signed = homsig.sign(PAYROLL, "keys/signing.key", dataset="payroll", columns="pay")
    proofs = [homsig.prove(table, "keys/evaluation.key", TOTAL) for table in ("signed", signed)]
    claims: list[homsig.Proof | str] = ["proof", "bundle", *proofs]
    for proof in claims:
        assert homsig.verify(proof, key, dataset="payroll", query=TOTAL).value == 764900
    for path in [*map(Path, ["signed", "proof", "bundle"]), *Path("keys").iterdir()]:
        assert homsig.load(path).to_bytes() == path.read_bytes()


def test_hs_takes_each_file_of_python(keys: homsig.Keys, hs: Hs) -> None:
    keys.save("keys")
    signed = homsig.sign(PAYROLL, keys.signing, dataset="payroll", columns="pay")
    signed.save("signed")
    homsig.prove(signed, keys.evaluation, TOTAL).save("ours")

    hs("sign --key keys/signing.key --dataset other --all --out other", PAYROLL)
    hs("eval signed --key keys/evaluation.key --out theirs --query", TOTAL)
    for proof in ("ours", "theirs"):
        line = f"verify {proof} --key keys/verifying.key --json --query"
        assert json.loads(hs(line, TOTAL, "--dataset", "payroll"))["rows"] == [["764900"]]
        hs(line, TOTAL, "--dataset", "other", code=1)


def test_files_of_format_version_1_open() -> None:
    folder = ROOT / "crates/cli/tests/fixtures/v1/sumcheck-variance"
    with pytest.warns(homsig.SecurityWarning, match="verifying_key="):
        homsig.prove(folder / "table.signed", folder / "evaluation.key", function="variance")
    name = homsig.load(folder / "table.signed", homsig.SignedTable).source.dataset
    with pytest.warns(homsig.SecurityWarning, match="fingerprint="):
        answer = homsig.verify(
            folder / "result.proof", folder / "verifying.key", dataset=name, function="variance"
        )
    assert answer.sources[0].signed_at is None


def test_a_bundle_never_vouches_for_its_key(
    bundle: homsig.Bundle, keys: homsig.Keys, plain: homsig.Keys
) -> None:
    with pytest.raises(homsig.UnconfirmedSigner, match="trust="):
        homsig.verify(bundle)
    with pytest.raises(homsig.UnconfirmedSigner):
        homsig.verify(bundle, trust=[], dataset="payroll", query=TOTAL)
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(bundle, trust=plain.fingerprint)
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(bundle, plain.verifying)
    assert keys.fingerprint not in repr(bundle)
    assert "764900" not in repr(bundle)
    with pytest.raises(homsig.InvalidProof, match="leaves out the signer"):
        homsig.verify(bundle, trust=[plain.fingerprint, keys.fingerprint])
    answer = homsig.verify(bundle, trust=[keys.fingerprint])
    assert (answer.query, answer.value) == (TOTAL, 764900)


def test_what_is_asked_of_a_bundle_must_match(bundle: homsig.Bundle, keys: homsig.Keys) -> None:
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(bundle, trust=keys.fingerprint, query=f"{TOTAL} WHERE pay > 0")
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(bundle, trust=keys.fingerprint, dataset="wages")
    with pytest.raises(homsig.InvalidProof):
        homsig.verify(bundle, trust=keys.fingerprint, count=13)


def test_a_damaged_file_is_refused(bundle: homsig.Bundle) -> None:
    whole = bundle.to_bytes()
    altered = bytearray(whole)
    altered[len(whole) // 2] ^= 1
    for damaged in (b"", b"id,pay\n1,2\n", whole[:-1], whole[:100], whole + b"\0", bytes(altered)):
        with pytest.raises(homsig.FileError):
            homsig.load(damaged)


def test_a_signing_key_stays_private(plain: homsig.Keys) -> None:
    path = Path("secret")
    path.touch(mode=0o644)
    plain.signing.save(path)
    plain.save("keys")
    assert [file.stat().st_mode & 0o777 for file in (path, Path("keys/signing.key"))] == [0o600] * 2
    path.chmod(0o644)
    with pytest.raises(homsig.FileError, match="chmod 600"):
        homsig.load(path)
    with pytest.raises(homsig.ArgumentError, match="not pickled"):
        pickle.dumps(plain)
    assert pickle.loads(pickle.dumps(plain.verifying)).fingerprint == plain.fingerprint


def test_no_key_is_replaced_unasked(
    bundle: homsig.Bundle, keys: homsig.Keys, plain: homsig.Keys
) -> None:
    plain.save("keys")
    with pytest.raises(homsig.FileError, match="force=True"):
        keys.save("keys")
    for file in (bundle, keys.signing):
        with pytest.raises(homsig.FileError, match="it is a signing key"):
            file.save("keys/signing.key")
    with pytest.raises(homsig.ArgumentError, match="wrong scheme"):
        homsig.Keys(keys.signing, plain.evaluation, keys.verifying).save("keys", force=True)
    assert homsig.load("keys/signing.key").scheme == "plain"
    keys.save("keys", force=True)
    assert homsig.load("keys/signing.key").scheme == "sumcheck"


def test_hs_compare_starts_itself_again(hs: Hs) -> None:
    printed = hs("compare --column pay --function sum --scheme plain --json", PAYROLL)
    assert "764900" in printed
