"""The values of an answer, and how things are shown."""

import html
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import pyarrow
import pytest
from conftest import ask

import homsig

DATA = {
    "n": [1, 2, 4],
    "big": [2**62, 2**62, 2**62],
    "price": [0.1, 0.2, None],
    "team": ["a", "a", "b"],
    "paid": [True, True, False],
    "day": [date(2026, 1, 5), date(2026, 2, 5), date(2026, 3, 5)],
    "at": [datetime(2026, 1, 5, 10, 0, 0, 250), datetime(2026, 1, 6), datetime(2026, 1, 7)],
}


@pytest.fixture
def signed(plain: homsig.Keys) -> homsig.SignedTable:
    return homsig.sign(DATA, plain.signing, dataset="d")


@pytest.mark.parametrize(
    ("output", "value", "arrow_type"),
    [
        ("sum(n)", 7, pyarrow.int64()),
        ("sum(big)", 3 * 2**62, pyarrow.decimal128(20, 0)),
        ("sum(price)", Decimal("0.3"), pyarrow.decimal128(1, 1)),
        ("sum(n) > 5", True, pyarrow.bool_()),
        ("min(day)", date(2026, 1, 5), pyarrow.date32()),
        ('min("at")', datetime(2026, 1, 5, 10, 0, 0, 250), pyarrow.timestamp("us")),
        ("round(avg(n), 2)", Decimal("2.33"), pyarrow.decimal128(3, 2)),
        ("avg(n)", Fraction(7, 3), pyarrow.float64()),
        ("stddev_samp(n)", homsig.Rounded(Decimal("1.5275252316519466689")), pyarrow.float64()),
    ],
)
def test_values_and_their_types(
    output: str,
    value: homsig.Value,
    arrow_type: pyarrow.DataType,
    plain: homsig.Keys,
    signed: homsig.SignedTable,
) -> None:
    answer = ask(plain, signed, f"SELECT {output} AS it FROM d")
    assert (answer.header, answer.rows, type(answer.value)) == (["it"], [(value,)], type(value))
    assert answer.to_arrow().schema.types == [arrow_type]
    in_arrow = float(value) if isinstance(value, Fraction | homsig.Rounded) else value
    assert answer.to_arrow().to_pylist() == [{"it": in_arrow}]


def test_a_column_has_one_type_of_number(plain: homsig.Keys, signed: homsig.SignedTable) -> None:
    query = "SELECT team, avg(n), sum(n) / 3.0, sum(price) FROM d GROUP BY team"
    rows = ask(plain, signed, query).rows
    assert repr(rows) == repr(
        [
            ("a", Decimal("1.5"), Fraction(1), Decimal("0.3")),
            ("b", Decimal("4"), Fraction(4, 3), None),
        ]
    )


def test_no_rounded_value_passes_for_exact(plain: homsig.Keys, signed: homsig.SignedTable) -> None:
    answer = ask(plain, signed, "SELECT avg(n), stddev_samp(n) FROM d")
    root = answer.rows[0][1]
    assert isinstance(root, homsig.Rounded)
    assert root not in (root.digits, float(root))
    assert re.search("≈2.33333 +≈1.52753", repr(answer))


def test_an_empty_result_keeps_its_header(plain: homsig.Keys, signed: homsig.SignedTable) -> None:
    answer = ask(plain, signed, "SELECT team FROM d WHERE n > 9 GROUP BY team")
    assert (answer.rows, answer.to_arrow().column_names) == ([], ["team"])
    with pytest.raises(homsig.QueryError, match=r"\.rows"):
        _ = answer.value


def test_an_answer_says_what_was_signed(plain: homsig.Keys, signed: homsig.SignedTable) -> None:
    answer = ask(plain, signed, "SELECT count(*) FROM d")
    assert (answer.sources, answer.key_fingerprint) == ((signed.source,), plain.fingerprint)
    assert signed.source.signed_at
    assert signed.source.signed_at.tzinfo is UTC
    assert answer.revealed == ["the whole table"]


def test_text_stays_text(plain: homsig.Keys) -> None:
    markup = "<img src=x onerror='alert(1)'>&amp;"
    label = f"{markup}\u202e\x1b[2J"
    signed = homsig.sign({markup: [label]}, plain.signing, dataset=markup)
    query = f'SELECT "{markup}" FROM t GROUP BY 1'
    bundle = homsig.prove(
        signed, plain.evaluation, query, bundle=True, verifying_key=plain.verifying
    )
    answer = homsig.verify(bundle, trust=plain.fingerprint)
    assert answer.rows == [(label,)]
    for shown in (signed, bundle, answer):
        page = shown._repr_html_()
        assert set(re.findall(r"<(\w+)", page)) <= {"table", "tr", "th", "td", "bdi"}
        assert markup in html.unescape(page)
        assert not re.search("[\u202e\x1b]", page + repr(shown))


def test_no_secret_and_no_cell_is_shown(keys: homsig.Keys) -> None:
    signed = homsig.sign({"who": ["Hidden"], "pay": [987654]}, keys.signing, dataset="d")
    for shown in (keys, keys.signing, signed):
        text = repr(shown) + shown._repr_html_() + repr(vars(shown))
        public = text.replace(keys.fingerprint, "").replace(signed.fingerprint, "")
        assert not re.search(r"[0-9a-f]{20}|\\x|Hidden|987654", public)
        assert keys.fingerprint in text
