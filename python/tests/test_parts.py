"""Several signers, and appending."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from conftest import Hs

import homsig

QUERY = "SELECT sum(dose), count(*) FROM visits"
DOSES: dict[str, list[float]] = {"north": [1.5, 2], "south": [4], "west": [0.5, 1, 1]}


@pytest.fixture(scope="module")
def signers() -> dict[str, homsig.Keys]:
    return {name: homsig.keygen(max_values=8 * len(name)) for name in DOSES}


def signed_by(signers: dict[str, homsig.Keys]) -> list[homsig.SignedTable]:
    schema = homsig.schema({"dose": [0.5]})
    return [
        homsig.sign({"dose": DOSES[name]}, keys.signing, dataset=name, schema=schema)
        for name, keys in signers.items()
    ]


def sources_of(signers: dict[str, homsig.Keys]) -> list[homsig.SourceEntry]:
    return [
        {"table": "visits", "dataset": name, "key": it.verifying} for name, it in signers.items()
    ]


def test_one_proof_covers_three_signers_and_names_each(
    signers: dict[str, homsig.Keys], hs: Hs
) -> None:
    sources, keys = sources_of(signers), [keys.evaluation for keys in signers.values()]
    bundle = homsig.prove(signed_by(signers), keys, QUERY, sources=sources, bundle=True)
    trusted = [keys.verifying.fingerprint for keys in signers.values()]
    for answer in homsig.verify(bundle, sources=sources), homsig.verify(bundle, trust=trusted):
        assert answer.rows == [(Decimal(10), 6)]
        named = [(it.table, it.dataset, it.key, it.count) for it in answer.sources]
        assert named == [
            ("visits", n, k, len(DOSES[n])) for n, k in zip(DOSES, trusted, strict=True)
        ]
        assert all(fingerprint in repr(answer) for fingerprint in trusted)
    with pytest.raises(homsig.InvalidProof, match="not that of a signer whom you named"):
        homsig.verify(bundle, trust=trusted[:2])

    text = ""
    for name, pair in signers.items():
        pair.verifying.save(f"{name}.key")
        text += f"[[source]]\ntable = 'visits'\ndataset = '{name}'\nkey = '{name}.key'\n"
    Path("sources.toml").write_text(text)
    homsig.prove(signed_by(signers), keys, QUERY, sources="sources.toml").save("proof")
    assert "10" in hs("verify proof --sources sources.toml --query", QUERY)
    assert homsig.verify("proof", sources="sources.toml", query=QUERY).rows == [(10, 6)]


def test_a_signer_that_is_left_out_is_named(signers: dict[str, homsig.Keys]) -> None:
    sources, signed = sources_of(signers), signed_by(signers)
    keys = [keys.evaluation for keys in signers.values()]
    with pytest.raises(homsig.ArgumentError, match='lacks the dataset "west"'):
        homsig.prove(signed[:2], keys, QUERY, sources=sources)
    with pytest.raises(homsig.ArgumentError, match=r'"west".*evaluation key is not given'):
        homsig.prove(signed, keys[:2], QUERY, sources=sources)
    short = homsig.prove(signed[:2], keys, QUERY, sources=sources[:2], bundle=True)
    with pytest.raises(homsig.InvalidProof, match='lacks the dataset "west"'):
        homsig.verify(short, sources=sources)
    with pytest.raises(homsig.InvalidProof, match="leaves out the signer"):
        homsig.verify(short, [keys.verifying for keys in signers.values()])
    with pytest.raises(homsig.ArgumentError, match="leave out count="):
        homsig.verify(short, sources=[sources[0], {**sources[1], "count": 5}], count={"south": 1})
    with pytest.raises(homsig.ArgumentError, match="list of dicts"):
        homsig.verify(short, sources=[{"dataset": "north"}])  # type: ignore[typeddict-item]


def test_an_answer_says_as_of_when(keys: homsig.Keys) -> None:
    first = homsig.sign({"dose": [1.5]}, keys.signing, dataset="visits")
    second = homsig.sign({"dose": [2]}, keys.signing, after=first)
    bundle = homsig.prove([second, first], keys.evaluation, QUERY, bundle=True)
    answer = homsig.verify(bundle, keys.verifying, not_before=date(2020, 1, 1))
    assert (answer.rows, answer.sources[0].parts) == ([(Decimal("3.5"), 2)], 2)
    assert answer.as_of == second.source.signed_at
    with pytest.raises(homsig.InvalidProof, match="may not be from before"):
        homsig.verify(bundle, keys.verifying, not_before=datetime.now(UTC) + timedelta(minutes=1))
