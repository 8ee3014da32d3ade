"""Signing by a shared schema, and after an earlier part."""

import json
import pickle
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from conftest import PAYROLL, Hs, ask

import homsig
from homsig import _native, _sign

MONDAY = {"ward": ["care", "births"], "dose": [1.25, 2], "day": [date(2026, 3, 2)] * 2}
TUESDAY = {"day": [date(2026, 3, 3)], "dose": [4], "ward": ["care"]}


@pytest.fixture
def visits() -> homsig.Schema:
    return homsig.schema(
        MONDAY, public_categories="ward", ranges={"dose": (0, 50)}, keep_missing=False
    )


def test_a_schema_is_that_of_the_signing_and_the_file_of_hs(plain: homsig.Keys, hs: Hs) -> None:
    schema = homsig.schema(PAYROLL, unique="id")
    signed = homsig.sign(PAYROLL, plain.signing, dataset="payroll", unique="id")
    assert schema.columns == signed.columns

    schema.save("python.toml")
    hs("schema --all --unique id --out hs.toml", PAYROLL)
    assert Path("python.toml").read_text() == Path("hs.toml").read_text() == schema.to_toml()
    assert homsig.Schema.load("hs.toml") == pickle.loads(pickle.dumps(schema)) == schema
    assert "department" in repr(schema)
    again = homsig.sign(PAYROLL, plain.signing, dataset="payroll", schema=Path("hs.toml"))
    assert again.columns == signed.columns


def test_unlike_frames_get_the_same_columns(plain: homsig.Keys, visits: homsig.Schema) -> None:
    mixed = pandas.DataFrame({"Note": [object()], **TUESDAY})
    mixed["day"] = pandas.to_datetime(mixed["day"])
    as_text = {"ward": ["care"], "dose": ["4.000"], "day": ["2026-03-03"]}
    frames: list[Any] = [mixed, polars.DataFrame(TUESDAY), as_text]
    for number, frame in enumerate(frames):
        signed = homsig.sign(frame, plain.signing, dataset=f"d{number}", schema=visits)
        assert signed.columns == visits.columns
        assert ask(plain, signed, "SELECT * FROM t").rows == [("care", 4, date(2026, 3, 3))]


def test_a_table_without_rows_is_an_empty_part(keys: homsig.Keys, visits: homsig.Schema) -> None:
    pyarrow.parquet.write_table(pyarrow.table(MONDAY).slice(0, 0), "empty.parquet")
    tables: list[Any] = ["empty.parquet", pandas.DataFrame(columns=list(MONDAY))]
    for number, table in enumerate([*tables, polars.DataFrame(MONDAY).clear()]):
        signed = homsig.sign(table, keys.signing, dataset=f"d{number}", schema=visits)
        assert (signed.source.count, signed.columns) == (0, visits.columns)


@pytest.mark.parametrize(
    ("column", "cell", "advice", "flags"),
    [
        ("dose", 1.255, r'round=\{"dose": 2\}', {"round": {"dose": 2}}),
        ("dose", 51, r"0\.\.50; .*skip_lines=\[2\]", {"skip_lines": [2]}),
        ("dose", None, "skip_missing=True", {"skip_missing": True}),
        ("ward", "eyes", r"labels; .*skip_lines=\[2\]", {"skip_lines": [2]}),
    ],
)
def test_a_cell_that_does_not_fit_is_named_and_the_advice_works(
    plain: homsig.Keys,
    visits: homsig.Schema,
    column: str,
    cell: object,
    advice: str,
    flags: dict[str, Any],
) -> None:
    first, second = pyarrow.table(MONDAY).to_pylist()
    table = pyarrow.Table.from_pylist([first, {**second, column: cell}])
    pyarrow.parquet.write_table(table, "v.parquet")
    with pytest.raises(homsig.TableError, match=f'v.parquet: line 2, column "{column}".*{advice}'):
        homsig.sign("v.parquet", plain.signing, dataset="v", schema=visits)
    signed = homsig.sign("v.parquet", plain.signing, dataset="v", schema=visits, **flags)
    assert ask(plain, signed, "SELECT min(dose) FROM t").value == Decimal("1.25")


def test_a_part_follows_a_signed_table_in_any_form(plain: homsig.Keys, hs: Hs) -> None:
    first = homsig.sign(MONDAY, plain.signing, dataset="visits")
    first.save("0.signed")
    Path("0.json").write_text(hs("inspect 0.signed --json"))
    with pytest.raises(homsig.NameTaken, match="after="):
        homsig.sign(TUESDAY, plain.signing, dataset="visits")

    forms: list[homsig.SignedTable | str | Path] = [first, "0.signed", Path("0.json")]
    for after in forms:
        second = homsig.sign(TUESDAY, plain.signing, after=after)
        assert (second.source.dataset, second.columns) == ("visits", first.columns)
        assert (first.source.part, second.source.part) == (0, 1)
        second.save("1.signed")
        assert json.loads(hs("inspect 1.signed --json"))["part"]["after"] == first.fingerprint
    with pytest.raises(homsig.NameTaken, match="after= the newest part"):
        homsig.sign(MONDAY, plain.signing, after=first)
    assert homsig.sign(MONDAY, plain.signing, after=second).source.part == 2


def test_parts_that_are_signed_together(plain: homsig.Keys, visits: homsig.Schema) -> None:
    first = homsig.sign(MONDAY, plain.signing, dataset="visits", schema=visits)
    parts = [
        _sign.sign_at(TUESDAY, plain.signing, {}, "visits", visits, place, False, False)[0]
        for place in _native.places(2, first._file)
    ]
    assert [part.source.part for part in parts] == [1, 2]
    with pytest.raises(homsig.ArgumentError, match="the last of them"):
        homsig.sign(MONDAY, plain.signing, after=parts[0])
    assert homsig.sign(MONDAY, plain.signing, after=parts[1]).source.part == 3
    with pytest.raises(homsig.LimitError, match="at most 10000 parts"):
        _native.places(10_000, first._file)


def test_arguments_that_do_not_go_together(
    plain: homsig.Keys, keys: homsig.Keys, visits: homsig.Schema
) -> None:
    first = homsig.sign(MONDAY, plain.signing, dataset="visits")
    wrong: list[tuple[dict[str, Any], str]] = [
        ({}, "give dataset="),
        ({"after": first, "dataset": "other"}, "leave out dataset="),
        ({"after": first, "schema": visits}, "leave out schema="),
        ({"after": first, "unique": "ward"}, "leave out unique="),
        ({"after": 3}, "after= is a signed table"),
        ({"after": plain.verifying}, "needs a signed table"),
        ({"dataset": "d", "schema": visits, "columns": "dose"}, "leave out columns="),
    ]
    for arguments, advice in wrong:
        with pytest.raises(homsig.ArgumentError, match=advice):
            homsig.sign(TUESDAY, plain.signing, **arguments)
    with pytest.raises(homsig.ArgumentError, match="give the key that signed it"):
        homsig.sign(TUESDAY, keys.signing, after=first)
    with pytest.raises(homsig.ArgumentError, match="no keyword colums="):
        homsig.schema(MONDAY, colums="dose")  # type: ignore[call-arg]
    with pytest.raises(homsig.FileError, match=r"payroll\.csv: the schema cannot be used: line 1"):
        homsig.Schema.load(PAYROLL)
    with pytest.raises(homsig.FileError, match=r"absent\.json"):
        homsig.sign(TUESDAY, plain.signing, after="absent.json")
