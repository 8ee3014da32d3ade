"""The ways in which a table comes, and the keywords that say how to read it."""

import ast
import gzip
import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.csv
import pyarrow.parquet
import pytest
from conftest import PAYROLL, Hs, ask

import homsig

FORMS = ["csv", "gzip", "parquet", "xlsx", "pandas", "polars", "duckdb", "pyarrow", "dict"]


def payroll_as(form: str) -> Any:  # noqa: ANN401
    table = pyarrow.csv.read_csv(PAYROLL)
    if form == "gzip":
        Path("file").write_bytes(gzip.compress(PAYROLL.read_bytes()))
    elif form == "parquet":
        pyarrow.parquet.write_table(table, "file")
    elif form == "xlsx":
        table.to_pandas().to_excel("file.xlsx", index=False)
        return "file.xlsx"
    in_memory = {
        "csv": lambda: PAYROLL,
        "pandas": table.to_pandas,
        "polars": lambda: polars.read_csv(PAYROLL, try_parse_dates=True),
        "duckdb": lambda: duckdb.read_csv(str(PAYROLL)),
        "pyarrow": lambda: table,
        "dict": table.to_pydict,
    }
    return in_memory[form]() if form in in_memory else "file"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form: str, plain: homsig.Keys) -> None:
    signed = homsig.sign(payroll_as(form), plain.signing, dataset="payroll")
    query = """SELECT department, count(bonus), sum(pay), min(hired), max(bonus)
               FROM payroll WHERE id < 13 GROUP BY department"""
    assert ask(plain, signed, query).rows == [
        ("Research", 3, 278100, date(2014, 10, 20), 5000),
        ("Sales", 4, 190700, date(2017, 11, 6), 12000),
        ("Support", 2, 167100, date(2015, 7, 27), 1200),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_columns_chooses_and_keeps_types(form: str, plain: homsig.Keys) -> None:
    signed = homsig.sign(
        payroll_as(form),
        plain.signing,
        dataset="payroll",
        columns=["pay", "hired", "id"],
        categories="id",
        public_categories="department",
        ranges={"pay": (0, Decimal("100000.00"))},
        unique="id",
    )
    assert [(column.name, column.holds) for column in signed.columns] == [
        ("pay", "numbers"),
        ("hired", "dates"),
        ("id", "hidden labels"),
        ("department", "public labels"),
    ]
    pay, _, key, department = signed.columns
    assert (pay.places, pay.range, key.unique) == (2, (0, 100000), True)
    assert department.labels == ("Legal", "Research", "Sales", "Support")


def test_columns_leaves_out_what_cannot_be_signed(plain: homsig.Keys) -> None:
    wide: dict[str, object] = {f"c{number}": [number] for number in range(100)}
    with pytest.raises(homsig.TableError, match="columns="):
        homsig.sign(wide, plain.signing, dataset="d")
    signed = homsig.sign(wide | {"lists": [[1]]}, plain.signing, dataset="d", columns="c99")
    assert ask(plain, signed, "SELECT sum(c99) FROM d").value == 99
    with pytest.raises(homsig.TableError, match="none is chosen"):
        homsig.sign(wide, plain.signing, dataset="e", columns=[])
    mixed = pandas.DataFrame({"note": [1, "a"], "x": [5, 9]})
    assert homsig.sign(mixed, plain.signing, dataset="e", columns="x").source.count == 2


def test_only_a_named_index_is_signed(plain: homsig.Keys) -> None:
    frame = pandas.DataFrame({"id": [1, 2, 3], "x": [5, 9, 7]})
    for name, table in {"sorted": frame.sort_values("x"), "indexed": frame.set_index("id")}.items():
        signed = homsig.sign(table, plain.signing, dataset=name)
        assert [column.name for column in signed.columns] == ["id", "x"]


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ({"x": [0.1 + 0.2, 1000.5]}, {}),
        ({"0": [1, 2], "1": [0.1 + 0.2, 1000.5]}, {}),
        ({"x": [1, None]}, {"keep_missing": False}),
        ("x\n12%\n15%\n", {"numbers": "x"}),
        ('x,y\n"1,234",1\n"2,345",2\n', {}),
        ("x,y\n1,2\n3\n", {}),
        ("x,y\n1,2\n3,4\n5,6\nTotal,12\n", {}),
        ("x,y\n1,2\n,\n3,4\n", {}),
        ("x,y\n1,2\n-9999,4\n3,5\n", {}),
        ("day,y\n01/02/2026,2\n03/04/2026,4\n", {"dates": "day"}),
        ('"a ""b"" \\",y\n0.30000000000000004,1\n1000.5,2\n', {"quote": "double"}),
    ],
)
def test_the_first_keyword_advised_settles_the_error(
    data: Any,  # noqa: ANN401
    keywords: dict[str, Any],
    plain: homsig.Keys,
) -> None:
    if isinstance(data, str):
        Path("t.csv").write_text(data)
        data = "t.csv"
    with pytest.raises(homsig.TableError) as raised:
        homsig.sign(data, plain.signing, dataset="d", **keywords)
    assert "--" not in str(raised.value)
    advised = re.search(r'(\w+)=(True|"\w+"|\[.*?\]|\{.*?\})', str(raised.value))
    assert advised
    keywords = keywords | {advised[1]: ast.literal_eval(advised[2])}
    assert homsig.sign(data, plain.signing, dataset="d", **keywords).source.count >= 1


def test_a_name_is_signed_once_between_python_and_hs(plain: homsig.Keys, hs: Hs) -> None:
    plain.save("keys")
    hs("sign --key keys/signing.key --dataset payroll --all --out signed", PAYROLL)
    homsig.sign(PAYROLL, plain.signing, dataset="payroll")
    with pytest.raises(homsig.NameTaken, match="again=True"):
        homsig.sign({"pay": [1]}, plain.signing, dataset="payroll")

    again = homsig.sign({"pay": [1]}, plain.signing, dataset="payroll", again=True)
    proof = homsig.prove(again, plain.evaluation, function="sum")
    with pytest.raises(homsig.InvalidProof, match="fingerprint="):
        homsig.verify(proof, plain.verifying, dataset="payroll", function="sum")
    pinned = homsig.verify(
        proof, plain.verifying, dataset="payroll", function="sum", fingerprint=again.fingerprint
    )
    assert pinned.value == 1


def test_a_record_that_cannot_be_kept_is_an_error(plain: homsig.Keys) -> None:
    Path("state").touch()
    with pytest.raises(homsig.FileError, match="HS_STATE"):
        homsig.sign({"x": [1]}, plain.signing, dataset="d")
