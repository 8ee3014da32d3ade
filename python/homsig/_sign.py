"""What the signer does."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias

from . import _inputs, _native
from ._calling import native, warn
from ._errors import ArgumentError, Note, SecurityWarning
from ._files import Path, SignedTable, SigningKey, given
from ._inputs import Columns, Data, texts

Bound: TypeAlias = int | float | Decimal | date | str
Cells: TypeAlias = str | float | Iterable[str | float]


def sign(
    data: Data,
    key: SigningKey | Path,
    *,
    dataset: str,
    columns: Columns | None = None,
    numbers: Columns = (),
    categories: Columns = (),
    public_categories: Columns = (),
    booleans: Columns = (),
    dates: Columns = (),
    ranges: Mapping[str, tuple[Bound, Bound]] | None = None,
    unique: str | Iterable[str] = (),
    round: int | Mapping[str, int] | None = None,
    again: bool = False,
    keep_missing: bool = True,
    skip_missing: bool = False,
    missing: Cells = (),
    literals: Cells = (),
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    quote: Literal["double", "single", "none"] | None = None,
    escape: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: bool | None = None,
    row_names: bool = False,
    skip_lines: int | str | Iterable[int | str] = (),
    percent: Literal["points", "fraction"] | None = None,
    empty_rows: Literal["keep", "skip"] | None = None,
    keep_totals: bool = False,
    short_rows: bool = False,
    date_formats: str | Iterable[str] = (),
    progress: bool | None = None,
) -> SignedTable:
    """Sign a table.

    A key signs a name once. As with `hs sign`, each name is recorded in your state directory, or
    in HS_STATE. Signing the same data again is fine.

    Args:
        data: A table of pandas, Polars, DuckDB or pyarrow, a dict of columns, or the path of any
            file that `hs sign` reads. A float is its shortest decimal, and NaN is NULL.
        key: The signing key.
        dataset: The name that queries and verifiers will use.
        columns: Sign only these, and those that the next five name. By default all are signed.
        numbers: Columns to take as numbers. Any column that is given no type keeps its own.
        categories: Columns to take as labels, which stay hidden unless an answer has them.
        public_categories: Columns of labels that every proof makes public. They are faster, and
            can be ordered.
        booleans: Columns to take as true and false.
        dates: Columns to take as dates, or as dates with times.
        ranges: Public bounds by column's name, as in {"pay": (0, 500_000)}. Narrow ones are faster.
        unique: Columns, by name, with no NULL and no value twice. A join on one is faster.
        round: Decimal places for every column, or by column, with ties to even.
        again: Sign a name that this key has signed with other data. Verifiers then need the
            signing's fingerprint.
        keep_missing: Allow NULLs. If false, a missing cell is an error, and proofs are faster.
        skip_missing: Leave out rows with a missing cell. Their number is signed.
        missing: Words or numbers that stand for a missing value, such as -9999.
        literals: Cells that look like such a marker and are data, such as "NA".
        sheet: The sheet of a workbook, if several have cells.
        encoding: That of a text file, if it is not UTF-8.
        delimiter: What separates its cells: one character, or "whitespace".
        quote: What encloses a cell.
        escape: The character that makes a quote or a delimiter plain text.
        decimal: The decimal mark. The other one may then group thousands.
        header: Whether the file has a row of column names.
        row_names: Each row starts with its name, for which the header has no cell.
        skip_lines: Lines that are not data, counted from 1, such as [2, "40-45"].
        percent: Whether 12% is 12 or 0.12.
        empty_rows: Whether a row with nothing in any cell is a row.
        keep_totals: Rows that look like totals are data.
        short_rows: Rows with too few cells lack only their last ones.
        date_formats: How dates are written, such as "%d/%m/%Y %H:%M".
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.

    Raises:
        TableError: The table cannot be read, or could be read in two ways.
        NameTaken: The key has signed other data under this name.
    """
    key = given(key, SigningKey, progress)
    by_column = round if isinstance(round, Mapping) else {}
    only = None if columns is None else texts(columns)
    typed = {
        "numbers": texts(numbers),
        "categories": texts(categories),
        "public_categories": texts(public_categories),
        "booleans": texts(booleans),
        "dates": texts(dates),
    }
    reading = {
        "columns": only,
        **typed,
        "round": None if isinstance(round, Mapping) else round,
        "round_columns": [(str(column), places) for column, places in by_column.items()],
        "keep_missing": keep_missing,
        "skip_missing": skip_missing,
        "missing": texts(missing),
        "literals": texts(literals),
        "sheet": sheet,
        "encoding": encoding,
        "delimiter": delimiter,
        "quote": quote,
        "escape": escape,
        "decimal": decimal,
        "header": header,
        "row_names": row_names,
        "skip_lines": texts(skip_lines),
        "percent": percent,
        "empty_rows": empty_rows,
        "keep_totals": keep_totals,
        "short_rows": short_rows,
        "date_formats": texts(date_formats),
    }
    signing = {
        "dataset": dataset,
        "again": again,
        "ranges": _ranges(ranges or {}),
        "unique": texts(unique),
    }
    table = _inputs.table(data, () if only is None else set(only).union(*typed.values()))
    with native(progress) as draw:
        file, notes = _native.sign(table, key._file, reading, signing, draw)
    warn(SecurityWarning, key._insecurities())
    warn(Note, notes)
    return SignedTable(file)


def _ranges(ranges: Mapping[str, tuple[Bound, Bound]]) -> list[str]:
    is_pairs = isinstance(ranges, Mapping) and all(
        isinstance(ends, tuple | list) and len(ends) == 2 for ends in ranges.values()
    )
    if not is_pairs:
        raise ArgumentError('ranges= gives each column two ends, as in {"pay": (0, 500_000)}')
    return [f"{column}={low}..{high}" for column, (low, high) in ranges.items()]
