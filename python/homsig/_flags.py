"""The keywords that `sign` and `schema` share, as the native module takes them."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias, TypedDict, cast

from ._errors import ArgumentError
from ._inputs import Columns, texts

Bound: TypeAlias = int | float | Decimal | date | str
Cells: TypeAlias = str | float | Iterable[str | float]


class Flags(TypedDict, total=False):
    """What to read of a table, and how. `sign` describes each."""

    columns: Columns | None
    numbers: Columns
    categories: Columns
    public_categories: Columns
    booleans: Columns
    dates: Columns
    ranges: Mapping[str, tuple[Bound, Bound]] | None
    unique: str | Iterable[str]
    round: int | Mapping[str, int] | None
    keep_missing: bool
    skip_missing: bool
    missing: Cells
    literals: Cells
    sheet: str | None
    encoding: str | None
    delimiter: str | None
    quote: Literal["double", "single", "none"] | None
    escape: str | None
    decimal: Literal["point", "comma"] | None
    header: bool | None
    row_names: bool
    skip_lines: int | str | Iterable[int | str]
    percent: Literal["points", "fraction"] | None
    empty_rows: Literal["keep", "skip"] | None
    keep_totals: bool
    short_rows: bool
    date_formats: str | Iterable[str]


_TYPES = ("numbers", "categories", "public_categories", "booleans", "dates")
_LISTS = (*_TYPES, "unique", "missing", "literals", "skip_lines", "date_formats")
_SWITCHES = ("skip_missing", "row_names", "keep_totals", "short_rows")


def untyped(flags: Flags) -> Flags:
    """The flags that still apply once a schema has chosen and typed the columns."""
    typing = {*_TYPES, "columns", "unique", "ranges", "keep_missing"}
    return cast(Flags, {name: value for name, value in flags.items() if name not in typing})


class Reading:
    """Flags with their defaults. Each list is gone through once, as it may be a generator."""

    def __init__(self, flags: Flags) -> None:
        if unknown := sorted(flags.keys() - Flags.__optional_keys__):
            raise ArgumentError(f"there is no keyword {unknown[0]}= that says how to read a table")
        columns, places = flags.get("columns"), flags.get("round")
        by_column = places if isinstance(places, Mapping) else {}
        self._only = None if columns is None else texts(columns)
        self._lists = {name: texts(flags.get(name)) for name in _LISTS}
        self.ranges = _ranges(flags.get("ranges") or {})
        self.unique = self._lists["unique"]
        self.keywords: dict[str, object] = {
            **dict.fromkeys(Flags.__optional_keys__),
            **dict.fromkeys(_SWITCHES, False),
            "keep_missing": True,
            **flags,
            **self._lists,
            "columns": self._only,
            "round": None if isinstance(places, Mapping) else places,
            "round_columns": [(str(column), count) for column, count in by_column.items()],
        }

    def chosen(self) -> set[str]:
        """The columns that are read, or none if all are."""
        typed = (self._lists[name] for name in _TYPES)
        return set() if self._only is None else set(self._only).union(*typed)

    def refuse_typing(self) -> None:
        """Refuse the keywords whose place a schema takes."""
        is_given = {
            "columns": self._only is not None,
            **{name: bool(self._lists[name]) for name in (*_TYPES, "unique")},
            "ranges": bool(self.ranges),
            "keep_missing": not self.keywords["keep_missing"],
        }
        if given := ", ".join(f"{name}=" for name in is_given if is_given[name]):
            raise ArgumentError(f"the schema chooses and types the columns, so leave out {given}")


def _ranges(ranges: Mapping[str, tuple[Bound, Bound]]) -> list[str]:
    is_pairs = isinstance(ranges, Mapping) and all(
        isinstance(ends, tuple | list) and len(ends) == 2 for ends in ranges.values()
    )
    if not is_pairs:
        raise ArgumentError('ranges= gives each column two ends, as in {"pay": (0, 500_000)}')
    return [f"{column}={low}..{high}" for column, (low, high) in ranges.items()]
