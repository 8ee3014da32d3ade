"""What a signer says of a table. Every proof about the table shows it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from . import _values
from ._display import Table
from ._values import Value

if TYPE_CHECKING:
    from . import _native


@dataclass(frozen=True)
class Column:
    """A signed column."""

    name: str
    holds: str
    """One of numbers, hidden labels, public labels, booleans, dates and times."""
    places: int
    """The decimal places of its numbers."""
    nullable: bool
    unique: bool
    range: tuple[Value, ...] | None
    """The least and the greatest value that it may hold. They are declared, or its type's."""
    labels: tuple[str, ...] | None
    """Its labels, if they are public."""


@dataclass(frozen=True)
class Source:
    """A signed table, or in an answer a dataset with all its parts, apart from the cells."""

    dataset: str
    table: str
    """The name in the query of the table that has its rows."""
    key: str
    """The fingerprint of its signer's key."""
    parts: int
    """How many parts it has. The time, the fingerprint and `part` are those of the last."""
    part: int
    """How many parts of its dataset come before it."""
    count: int
    """Its rows."""
    columns: tuple[Column, ...]
    fingerprint: str
    """What tells this signing from any other."""
    signed_at: datetime | None
    """By the signer's clock, in UTC. Format version 1 has no such time."""
    signed_again: bool
    """Whether its name has stood for other data, so that it verifies only with `fingerprint=`."""
    skipped: int
    """The rows that were left out for a missing cell."""
    left_out: int | None
    """The lines of data that were left out by their number."""
    rounded_to: int | None
    """The decimal places that its numbers were rounded to in signing."""


def source_of(facts: _native._Source) -> Source:
    return Source(
        dataset=facts["dataset"],
        table=facts["table"],
        key=facts["key"],
        parts=facts["parts"],
        part=facts["part"],
        count=facts["count"],
        columns=tuple(map(column_of, facts["columns"])),
        fingerprint=facts["fingerprint"],
        signed_at=datetime.fromisoformat(facts["signed_at"]) if facts["signed_at"] else None,
        signed_again=facts["signed_again"],
        skipped=facts["skipped"],
        left_out=facts["left_out"],
        rounded_to=facts["rounded_to"],
    )


def column_of(facts: _native._Column) -> Column:
    return Column(
        name=facts["name"],
        holds=facts["holds"],
        places=facts["places"],
        nullable=facts["nullable"],
        unique=facts["unique"],
        range=None if facts["range"] is None else tuple(_values.column(facts["range"])),
        labels=None if facts["labels"] is None else tuple(facts["labels"]),
    )


def source_fields(source: Source) -> list[tuple[str, str]]:
    fields = [("dataset", source.dataset), ("rows", str(source.count))]
    if source.part:
        fields.append(("part", f"{source.part} (the first is 0)"))
    if source.table != source.dataset:
        fields.append(("in table", source.table))
    if source.signed_at:
        fields.append(("signed at", f"{source.signed_at:%Y-%m-%d %H:%M:%S} UTC"))
    if source.signed_again:
        fields.append(("signed", "again under this name, so it verifies only with fingerprint="))
    if source.skipped:
        fields.append(("rows skipped", str(source.skipped)))
    if source.left_out:
        fields.append(("lines left out", str(source.left_out)))
    if source.rounded_to is not None:
        fields.append(("places rounded to", str(source.rounded_to)))
    return [*fields, ("fingerprint", source.fingerprint)]


def columns_table(columns: tuple[Column, ...]) -> Table:
    def row(column: Column) -> list[str]:
        marks = {"NULLs allowed": column.nullable, "unique": column.unique}
        holds = [column.holds, *(mark for mark, applies in marks.items() if applies)]
        return [column.name, ", ".join(holds), " to ".join(map(str, column.range or ()))]

    return Table([row(column) for column in columns], ["column", "holds", "range"])
