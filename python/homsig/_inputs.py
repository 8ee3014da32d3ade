"""Turning what users pass into what the native module takes."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from ._errors import ArgumentError, TableError
from ._files import Path
from ._native import safe


class ArrowStream(Protocol):
    """A table of pandas, Polars, DuckDB, pyarrow or any other library that exports Arrow."""

    def __arrow_c_stream__(self) -> object: ...


Data: TypeAlias = ArrowStream | Mapping[str, Any] | Path
Columns: TypeAlias = str | int | Iterable[str | int]
"""One column or several, each by its name or by its number from 1."""
Weights: TypeAlias = Iterable[Any] | Path


def texts(given: object) -> list[str]:
    """One thing or several, as a list of text."""
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return [str(item) for item in given]


def table(data: Data, wanted: Collection[str] = ()) -> object:
    """A path as text, or else an object that exports a stream of Arrow.

    If only some columns are `wanted`, it may lack the others.
    """
    if isinstance(data, str | os.PathLike):
        return os.fsdecode(data)
    pandas = sys.modules.get("pandas")
    is_frame = pandas is not None and isinstance(data, pandas.DataFrame)
    if not (isinstance(data, Mapping) or hasattr(data, "__arrow_c_stream__")):
        raise ArgumentError(
            "a table is a path, a dict of columns, or a table of pandas, Polars, DuckDB or "
            f"pyarrow, and this is of the type {type(data).__name__}"
        )
    import pyarrow

    # Other libraries fail with exceptions of their own, which share no base.
    try:
        if is_frame:
            data = pyarrow.Table.from_pandas(_trimmed(data, wanted), preserve_index=False)
        elif isinstance(data, Mapping):
            data = pyarrow.table(dict(data))
        return pyarrow.RecordBatchReader.from_stream(data)
    except Exception as error:
        raise TableError(f"Arrow cannot take the table: {safe(str(error))}") from error


def _trimmed(frame: Any, wanted: Collection[str]) -> object:  # noqa: ANN401
    """The part of a pandas frame that is to be converted."""
    # An index with a name is data. One without is what sorting or filtering has left behind.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    # A column of mixed types has no Arrow type, and must not stop those who leave it out.
    if wanted and all(name in frame.columns for name in wanted):
        return frame.loc[:, frame.columns.isin(wanted)]
    return frame


def question(
    query: str | None, function: str | None, columns: Columns, weights: Weights | None
) -> dict[str, object]:
    if weights is not None and not isinstance(weights, str | os.PathLike):
        column: object = table({"weights": weights})
    else:
        column = None if weights is None else table(weights)
    return {"query": query, "function": function, "columns": texts(columns), "weights": column}
