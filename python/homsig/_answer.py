"""What a verifier has accepted."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from . import _values
from ._display import Displayed, Table
from ._errors import QueryError
from ._source import Source, source_fields
from ._values import Value

if TYPE_CHECKING:
    import pyarrow

    from . import _native


class Result(Displayed):
    """The rows of one statement. A function gives one row with one cell."""

    query: str
    header: list[str]
    rows: list[tuple[Value, ...]]
    """Exact values. The numbers of a column are of the first of `int`, `Decimal` and `Fraction`
    that holds them all, and an irrational one is `Rounded`."""

    def __init__(self, result: _native._Rows) -> None:
        self.query, self.header, self._shown = result["query"], result["header"], result["shown"]
        columns = [_values.column(cells) for cells in zip(*result["rows"], strict=True)]
        self.rows = list(zip(*columns, strict=True))

    def to_arrow(self) -> pyarrow.Table:
        """The rows as an Arrow table, which pandas, Polars and DuckDB take.

        Exact numbers are integers or decimals. Arrow has no fractions, so a column with a
        `Fraction` or a `Rounded` in it holds floats, and no other does.
        """
        import pyarrow

        arrays = [
            _values.arrow_array(name, [row[index] for row in self.rows])
            for index, name in enumerate(self.header)
        ]
        return pyarrow.table(arrays, names=self.header)

    def _tables(self) -> list[Table]:
        return [Table(self._shown, self.header)]


class Answer(Displayed):
    """A verified answer, with the question and the tables that it is about."""

    query: str
    """The question that was proved. In a bundle, its sender chose it."""
    results: list[Result]
    """One for each statement."""
    sources: tuple[Source, ...]
    """The datasets that it read, as their signers described them."""
    key_fingerprint: str
    """That of the first signer's key. Each of the `sources` has its own."""
    revealed: list[str]
    """In words, what the proof shows beyond the answer and the `sources`."""

    def __init__(
        self,
        answer: _native._Answer,
        sources: tuple[Source, ...],
        key_fingerprint: str,
        key_fields: list[tuple[str, str]],
    ) -> None:
        self.query, self.revealed = answer["query"], answer["revealed"]
        self.results = [Result(result) for result in answer["results"]]
        self.sources, self.key_fingerprint = sources, key_fingerprint
        self._remarks, self._key_fields = answer["remarks"], key_fields

    @property
    def as_of(self) -> datetime | None:
        """When the last part of its oldest dataset was signed. Later parts may be left out."""
        times = [source.signed_at for source in self.sources if source.signed_at]
        return min(times) if len(times) == len(self.sources) else None

    @property
    def header(self) -> list[str]:
        """The name of each column of the one result."""
        return self._only().header

    @property
    def rows(self) -> list[tuple[Value, ...]]:
        """The exact values of the one result. See `Result.rows`."""
        return self._only().rows

    @property
    def value(self) -> Value:
        """The value of a function, or of a query whose result is one cell."""
        if len(self.rows) != 1 or len(self.header) != 1:
            raise QueryError("the answer is not one cell; take .rows")
        return self.rows[0][0]

    def to_arrow(self) -> pyarrow.Table:
        """The one result as an Arrow table. See `Result.to_arrow`."""
        return self._only().to_arrow()

    def _only(self) -> Result:
        if len(self.results) > 1:
            raise QueryError(f"the query has {len(self.results)} statements; take .results")
        return self.results[0]

    def _tables(self) -> list[Table]:
        fields = [("valid", result.query) for result in self.results]
        fields += [("note", remark) for remark in self._remarks]
        fields += [("reveals", what) for what in self.revealed]
        fields += [("as of", f"{self.as_of:%Y-%m-%d %H:%M:%S} UTC")] if self.as_of else []
        has_signers = any(source.key != self.key_fingerprint for source in self.sources)
        for source in self.sources:
            fields += source_fields(source) + ([("signer", source.key)] if has_signers else [])
        results = [table for result in self.results for table in result._tables()]
        fields += [field for field in self._key_fields if field[0] != "key" or not has_signers]
        return [*results, Table(fields)]
