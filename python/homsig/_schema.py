"""The columns that several signers, or one signer on several days, agree on."""

from __future__ import annotations

from typing import Unpack

from . import _inputs, _native
from ._calling import native, warn
from ._display import Displayed, Table
from ._errors import Note
from ._files import Path
from ._flags import Flags, Reading
from ._inputs import Data
from ._source import Column, column_of, columns_table


class Schema(Displayed):
    """The names and types of a table's columns, without its rows.

    Tables that are signed by one schema can be parts of one table. `homsig.schema` makes one from
    a table, `Schema.load` from a file, and `Schema(text)` from the TOML of such a file.
    """

    def __init__(self, text: str) -> None:
        with native():
            self._text, columns = _native.parse_schema(text)
        self._columns = tuple(map(column_of, columns))

    @classmethod
    def load(cls, path: Path) -> Schema:
        """Read a file that `save` or `hs schema` wrote."""
        with native():
            return cls(_native.load_schema(path))

    @property
    def columns(self) -> tuple[Column, ...]:
        """The columns, in the order in which they are signed."""
        return self._columns

    def to_toml(self) -> str:
        """The text of its file."""
        return self._text

    def save(self, path: Path) -> None:
        """Write the file, whole or not at all. It never replaces a key."""
        with native():
            _native.save_schema(self._text, path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schema) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def _tables(self) -> list[Table]:
        return [Table([("this is", "a schema")]), columns_table(self._columns)]


def schema(data: Data, *, progress: bool | None = None, **flags: Unpack[Flags]) -> Schema:
    """The schema that `sign` would give a table, for others to sign theirs by.

    It tells no more of the table than a proof about it would.

    Args:
        data: A table that is like those to be signed, as for `sign`.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.
        **flags: The keywords of `sign` that choose, type and read columns, such as
            `public_categories` and `ranges`.

    Raises:
        TableError: The table cannot be read, or could be read in two ways.
    """
    found, notes = schema_and_notes(data, flags, progress)
    warn(Note, notes)
    return found


def schema_and_notes(data: Data, flags: Flags, progress: bool | None) -> tuple[Schema, list[str]]:
    reading = Reading(flags)
    table = _inputs.table(data, reading.chosen())
    with native(progress) as draw:
        text, notes = _native.schema_of(
            table, reading.keywords, reading.ranges, reading.unique, draw
        )
    return Schema(text), notes
