"""The cells of an answer, as exact Python values and as Arrow arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from ._errors import LimitError

if TYPE_CHECKING:
    import pyarrow

    from ._native import _Cell


@dataclass(frozen=True, order=True)
class Rounded:
    """An irrational number, such as most standard deviations are.

    No Python number holds it exactly, so it equals none. Take `digits` or `float(it)`.
    """

    digits: Decimal
    """Correctly rounded to 20 significant digits, or to a whole number if that has more."""

    def __float__(self) -> float:
        return float(self.digits)

    def __str__(self) -> str:
        return f"≈{self.digits}"


Value: TypeAlias = int | Decimal | Fraction | Rounded | str | bool | date | datetime | None
"""A cell of an answer."""


def column(cells: Sequence[_Cell]) -> list[Value]:
    """A column's values, with its exact numbers in the first type that holds them all.

    They share a type because Python will not add a `Decimal` to a `Fraction`.
    """
    values = [_value(cell) for cell in cells]
    if any(isinstance(value, Fraction) for value in values):
        return [Fraction(value) if isinstance(value, Decimal) else value for value in values]
    if all(value == int(value) for value in values if isinstance(value, Decimal)):
        return [int(value) if isinstance(value, Decimal) else value for value in values]
    return values


def _value(cell: _Cell) -> Value:
    match cell:
        case ("decimal", str(text)):
            return Decimal(text)
        case ("irrational", str(text)):
            return Rounded(Decimal(text))
        case tuple((_, text)):
            return _moment(text)
    assert not isinstance(cell, tuple)
    return cell


def _moment(text: str) -> date | datetime | str:
    try:
        return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
    except ValueError:
        # Python has no date before the year 1.
        return text


def arrow_array(name: str, values: Sequence[Value]) -> pyarrow.Array:
    """The column in Arrow. It holds floats only if Arrow has no exact type for it."""
    import pyarrow

    try:
        if any(isinstance(value, Fraction | Rounded) for value in values):
            values_as_floats = [_float(value) for value in values]
            return pyarrow.array(values_as_floats, pyarrow.float64())
        if any(isinstance(value, int) and not -(2**63) <= value < 2**63 for value in values):
            values = [Decimal(value) if isinstance(value, int) else value for value in values]
        return pyarrow.array(values)
    except (pyarrow.ArrowException, OverflowError) as error:
        raise LimitError(f"Arrow cannot hold the column {name!r} ({error}); take .rows") from None


def _float(value: Value) -> float | None:
    return float(value) if isinstance(value, int | Decimal | Fraction | Rounded) else None
