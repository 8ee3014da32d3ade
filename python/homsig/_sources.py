"""Whose datasets make which table."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Required, TypeAlias, TypedDict

from . import _native
from ._calling import native
from ._errors import ArgumentError
from ._files import Path, VerifyingKey, given

if TYPE_CHECKING:
    from ._native import _Listed

Time: TypeAlias = date | str


class SourceEntry(TypedDict, total=False):
    """One signer's dataset, with the members that a sources file has for it."""

    key: Required[VerifyingKey | Path]
    dataset: Required[str]
    table: str
    """The name in the query of the table that has its rows. By default it is the dataset's."""
    count: int
    fingerprint: str
    not_before: Time


Sources: TypeAlias = Path | Iterable[SourceEntry]


def listed(dataset: str, table: str | None = None, key: str | None = None) -> _Listed:
    """A dataset with no pins."""
    return {
        "dataset": dataset,
        "table": table or dataset,
        "key": key,
        "count": None,
        "fingerprint": None,
        "not_before": None,
    }


def read(sources: Sources | None) -> tuple[list[_Listed], list[VerifyingKey]]:
    """The datasets of a sources file or of a list of entries, and their keys."""
    if sources is None:
        return [], []
    if isinstance(sources, str | os.PathLike):
        with native():
            datasets, files = _native.load_sources(sources)
        return datasets, [VerifyingKey(file) for file in files]
    entries = list(sources) if isinstance(sources, Iterable) else []
    if not entries or not all(map(_is_entry, entries)):
        raise ArgumentError(
            "sources= is a path, or a list of dicts with key and dataset, and perhaps table, "
            "count, fingerprint and not_before"
        )
    keys = [given(entry["key"], VerifyingKey, False) for entry in entries]
    datasets = [
        listed(entry["dataset"], entry.get("table"), key.fingerprint)
        for entry, key in zip(entries, keys, strict=True)
    ]
    for entry, dataset in zip(entries, datasets, strict=True):
        dataset["count"], dataset["fingerprint"] = entry.get("count"), entry.get("fingerprint")
        dataset["not_before"] = time(entry.get("not_before"))
    return datasets, keys


def _is_entry(entry: object) -> bool:
    members = SourceEntry.__annotations__.keys()
    return isinstance(entry, Mapping) and {"key", "dataset"} <= entry.keys() <= members


def time(given: Time | None) -> str | None:
    return given.isoformat() if isinstance(given, date) else given


def several(given: object) -> list[Any]:
    """None, one or several files, as a list."""
    if isinstance(given, Sequence) and not isinstance(given, str | bytes | bytearray):
        return list(given)
    return [] if given is None else [given]
