"""Bad input gives one of the package's exceptions, and says what is wrong."""

import inspect
import re
from collections.abc import Iterator

import pandas
import pyarrow
import pytest
from conftest import ROOT

import homsig
from homsig import _native

MISTAKES = [
    ("keygen('bf11')", homsig.ArgumentError, "does not have it"),
    ("keygen('rsa')", homsig.ArgumentError, "sumcheck"),
    ("keygen(max_values=-1)", homsig.ArgumentError, "^max_values=: "),
    ("keygen(max_values='many')", homsig.ArgumentError, "^max_values=: "),
    ("keygen(value_bits=0)", homsig.ArgumentError, "value_bits="),
    ("keygen('cft22', max_values=10**7)", homsig.LimitError, "max_values="),
    ("sign(data, keys, dataset='e')", homsig.ArgumentError, r"take \.signing"),
    ("sign(data, keys.verifying, dataset='e')", homsig.ArgumentError, "needs a signing key"),
    ("sign(data, keys.signing, dataset='')", homsig.ArgumentError, "dataset="),
    ("sign(data, keys.signing, dataset='\\ud800')", homsig.ArgumentError, "dataset"),
    ("sign(data, keys.signing, dataset='e', columns='z')", homsig.TableError, "no column"),
    ("sign(data, keys.signing, dataset='e', unique='z')", homsig.ArgumentError, "no column"),
    ("sign(data, keys.signing, dataset='e', quote='x')", homsig.ArgumentError, '"double" or'),
    ("sign(data, keys.signing, dataset='e', ranges={'x': 5})", homsig.ArgumentError, "two ends"),
    ("sign(data, keys.signing, dataset='e', ranges={'x': (0, 1)})", homsig.TableError, "outside"),
    ("sign([1, 2], keys.signing, dataset='e')", homsig.ArgumentError, "type list"),
    ("sign({}, keys.signing, dataset='e')", homsig.TableError, ""),
    ("sign({'x': []}, keys.signing, dataset='e')", homsig.TableError, "no rows"),
    ("sign(DataFrame({'x': [1, 'a']}), keys.signing, dataset='e')", homsig.TableError, "column x"),
    ("sign('absent.csv', keys.signing, dataset='e')", homsig.TableError, "absent.csv"),
    ("prove(signed, keys.evaluation)", homsig.ArgumentError, "query= or function="),
    ("prove([], keys.evaluation, query)", homsig.QueryError, "no signed table"),
    ("prove(data, keys.evaluation, query)", homsig.ArgumentError, "needs a signed table"),
    ("prove(signed, keys.evaluation, 'SELEC')", homsig.QueryError, ""),
    ("prove(signed, keys.evaluation, 'SELECT ' + '(' * 10**5)", homsig.QueryError, ""),
    ("prove(signed, keys.evaluation, function='sum')", homsig.QueryError, "columns="),
    ("prove(signed, keys.evaluation, query, bundle=True)", homsig.ArgumentError, "verifying_key="),
    ("prove(signed, keygen('plain').evaluation, query)", homsig.ArgumentError, "wrong key"),
    ("verify(proof, keys.verifying, query=query)", homsig.ArgumentError, "dataset="),
    ("verify(proof, keys.verifying, dataset='d')", homsig.ArgumentError, "query="),
    ("verify(proof, trust=keys.fingerprint)", homsig.ArgumentError, "no bundle"),
    ("verify(signed, keys.verifying)", homsig.ArgumentError, "needs a proof or a bundle"),
    ("load('absent')", homsig.FileError, "absent"),
    ("load(5)", homsig.ArgumentError, "PathLike"),
    ("load('absent', 'proof')", homsig.ArgumentError, "kind="),
    ("proof.save('absent/proof')", homsig.FileError, "cannot write"),
    ("Proof('file')", homsig.ArgumentError, "homsig.load"),
]


@pytest.mark.parametrize(("call", "expected", "message"), MISTAKES, ids=lambda it: str(it)[:70])
def test_a_mistake(call: str, expected: type[Exception], message: str, plain: homsig.Keys) -> None:
    data, query = {"x": [1, 2], "y": [3, 4]}, "SELECT sum(x) FROM d"
    signed = homsig.sign(data, plain.signing, dataset="d")
    proof = homsig.prove(signed, plain.evaluation, query)
    names = {"keys": plain, "data": data, "query": query, "signed": signed, "proof": proof}
    with pytest.raises(expected, match=message or None) as raised:
        eval(call, {**vars(homsig), **names, "DataFrame": pandas.DataFrame})
    assert isinstance(raised.value, homsig.Error)


def test_a_stream_that_fails_signs_nothing(plain: homsig.Keys) -> None:
    batch = pyarrow.record_batch({"x": [1]})

    def batches() -> Iterator[pyarrow.RecordBatch]:
        yield batch
        raise OSError("the connection is lost")

    stream = pyarrow.RecordBatchReader.from_batches(batch.schema, batches())
    with pytest.raises(homsig.TableError, match="the connection is lost"):
        homsig.sign(stream, plain.signing, dataset="d")


def test_a_panic_is_an_internal_error(monkeypatch: pytest.MonkeyPatch) -> None:
    def panic(*_: object) -> None:
        raise _native.PanicException("index out of bounds")

    monkeypatch.setattr(_native, "keygen", panic)
    with pytest.raises(homsig.InternalError, match="index out of bounds"):
        homsig.keygen()


def test_all_advice_names_real_keywords() -> None:
    functions = [homsig.keygen, homsig.sign, homsig.prove, homsig.verify, homsig.Keys.save]
    keywords = {name for it in functions for name in inspect.signature(it).parameters}  # type: ignore[arg-type]
    sources = [path.read_text() for path in (ROOT / "python" / "src").rglob("*.rs")]
    code = re.sub(r"//.*", "", "".join(sources))
    advised = set(re.findall(r"\b([a-z_]+)=", code))
    assert {"trust", "round"} <= advised <= keywords
    assert not re.search(r"--[a-z]", code)
