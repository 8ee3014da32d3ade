"""Turning what users pass into what the native module takes."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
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


def table(data: Data) -> object:
    """A path as text, or else an object that exports a stream of Arrow."""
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
            data = pyarrow.Table.from_pandas(_with_named_index(data), preserve_index=False)
        elif isinstance(data, Mapping):
            data = pyarrow.table(dict(data))
        return pyarrow.RecordBatchReader.from_stream(data)
    except Exception as error:
        raise TableError(f"Arrow cannot take the table: {safe(str(error))}") from error


def _with_named_index(frame: Any) -> object:  # noqa: ANN401
    """An index with a name is data. One without is what sorting or filtering has left behind."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def question(
    query: str | None, function: str | None, columns: Columns, weights: Weights | None
) -> dict[str, object]:
    if weights is not None and not isinstance(weights, str | os.PathLike):
        column: object = table({"weights": weights})
    else:
        column = None if weights is None else table(weights)
    return {"query": query, "function": function, "columns": texts(columns), "weights": column}
