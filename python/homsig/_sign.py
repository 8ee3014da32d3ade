"""What the signer does."""

from collections.abc import Iterable, Mapping
from typing import Literal

from . import _inputs, _native
from ._calling import native, warn
from ._errors import ArgumentError, Note, SecurityWarning
from ._files import File, Path, SignedTable, SigningKey, given
from ._flags import Bound, Cells, Flags, Reading
from ._inputs import Columns, Data
from ._schema import Schema


def sign(
    data: Data,
    key: SigningKey | Path,
    *,
    dataset: str | None = None,
    schema: Schema | Path | None = None,
    after: SignedTable | Path | None = None,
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
        dataset: The name that queries and verifiers will use. With `after` it may be left out.
        schema: Take the columns and their types from this schema, or from its file, in place of
            the keywords from `columns` to `unique`, and of `keep_missing`.
        after: These rows follow that part, under its name and schema. It is a signed table, or
            the path of one or of its `hs inspect --json`.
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
        skip_missing: Leave out rows with a missing cell, where any schema allows no NULL. Their
            number is signed.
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
        TableError: The table cannot be read, could be read in two ways, or does not fit the schema.
        NameTaken: The key has signed other data under this name, or after this part.
    """
    key = given(key, SigningKey, progress)
    flags = Flags(
        columns=columns,
        numbers=numbers,
        categories=categories,
        public_categories=public_categories,
        booleans=booleans,
        dates=dates,
        ranges=ranges,
        unique=unique,
        round=round,
        keep_missing=keep_missing,
        skip_missing=skip_missing,
        missing=missing,
        literals=literals,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        quote=quote,
        escape=escape,
        decimal=decimal,
        header=header,
        row_names=row_names,
        skip_lines=skip_lines,
        percent=percent,
        empty_rows=empty_rows,
        keep_totals=keep_totals,
        short_rows=short_rows,
        date_formats=date_formats,
    )
    dataset, schema, place = destination(key, dataset, schema, after, progress)
    signed, notes, _ = sign_at(data, key, flags, dataset, schema, place, again, progress)
    warn(SecurityWarning, key._insecurities())
    warn(Note, notes)
    return signed


def destination(
    key: SigningKey,
    dataset: str | None,
    schema: Schema | Path | None,
    after: SignedTable | Path | None,
    progress: bool | None,
) -> tuple[str, Schema | None, bytes | None]:
    """The name, any schema and any place that these arguments of `sign` come to."""
    if schema is not None and not isinstance(schema, Schema):
        schema = Schema.load(schema)
    if after is None:
        if dataset is None:
            raise ArgumentError("give dataset= the name that verifiers will ask for, or after=")
        return dataset, schema, None
    # A path is not loaded, as that would unpack all its cells.
    part = given(after, SignedTable, progress)._file if isinstance(after, File) else after
    stated = None if schema is None else schema.to_toml()
    with native(progress) as draw:
        dataset, text, place = _native.follow(part, key.fingerprint, dataset, stated, draw)
    return dataset, Schema(text), place


def sign_at(
    data: Data,
    key: SigningKey,
    flags: Flags,
    dataset: str,
    schema: Schema | None,
    place: bytes | None,
    again: bool,
    progress: bool | None,
    elsewhere: bool = False,
) -> tuple[SignedTable, list[str], bytes | None]:
    """Sign at a `place` that the native module gave.

    It returns the notes too, and a receipt if the record of names is kept `elsewhere`.
    """
    reading = Reading(flags)
    if schema is None:
        wanted = reading.chosen()
    else:
        reading.refuse_typing()
        wanted = {column.name for column in schema.columns}
    signing = {
        "dataset": dataset,
        "again": again,
        "elsewhere": elsewhere,
        "ranges": reading.ranges,
        "unique": reading.unique,
        "schema": None if schema is None else schema.to_toml(),
        "place": place,
    }
    table = _inputs.table(data, wanted)
    with native(progress) as draw:
        file, notes, receipt = _native.sign(table, key._file, reading.keywords, signing, draw)
    return SignedTable(file), notes, receipt
