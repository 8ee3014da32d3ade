"""What the verifier does."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from . import _inputs, _native, _sources
from ._answer import Answer
from ._calling import native, warn
from ._errors import ArgumentError, SecurityWarning
from ._files import Bundle, Claim, Path, Proof, VerifyingKey, given
from ._inputs import Columns, Weights
from ._sources import Sources, Time, listed, several

if TYPE_CHECKING:
    from ._native import _Listed

Pin = TypeVar("Pin", int, str)


def verify(
    proof: Proof | Bundle | Path,
    key: VerifyingKey | Path | Sequence[VerifyingKey | Path] | None = None,
    *,
    sources: Sources | None = None,
    trust: str | Iterable[str] = (),
    dataset: str | Iterable[str] | None = None,
    query: str | None = None,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    count: int | Mapping[str, int] | None = None,
    fingerprint: str | Mapping[str, str] | None = None,
    not_before: Time | None = None,
    progress: bool | None = None,
) -> Answer:
    """Check a proof or a bundle, and return the answer that it proves.

    A proof needs the question, and either `key` and `dataset`, or `sources`. A bundle needs only
    `trust` or `key`. Its sender chose its question and datasets, so give those too, or read them in
    the answer.

    Args:
        proof: A proof or a bundle.
        key: The verifying key. For a bundle, it may be a list with that of each signer.
        sources: Whose datasets make which table, as for `prove`, in place of `key` and `dataset`.
        trust: For a bundle, the fingerprint of the signer's key, or a list with that of each.
            Get it from the signer, and never from the bundle or its sender.
        dataset: The name under which the table was signed, or a list of those that the query reads.
        query: The SQL that must have been answered.
        function: In place of a query, as for `prove`.
        columns: As for `prove`.
        weights: As for `prove`.
        count: Accept only a table with this many rows. Among several, give a dict by name.
        fingerprint: Accept only this signing, as one made with `again=True` requires. Among
            several, give a dict by name.
        not_before: Accept only datasets whose last part was signed at this date or time, or
            later. One with no time zone is in UTC.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.

    Raises:
        InvalidProof: It does not show what was asked, or is under another key.
        UnconfirmedSigner: It is a bundle, and neither `trust` nor `key` is given.
    """
    claim = given(proof, Claim, progress)
    keys = [given(it, VerifyingKey, progress) for it in several(key)]
    if sources is not None:
        if keys or trust or dataset is not None:
            raise ArgumentError("sources= takes the place of the key, of trust= and of dataset=")
        datasets, keys = _sources.read(sources)
    elif dataset is None and isinstance(claim, Bundle):
        datasets = [listed(it.dataset, it.table, it.key) for it in claim._sources]
    else:
        datasets = [listed(name) for name in _inputs.texts(dataset)]
    for pinned, rows in _pins("count", count, datasets):
        pinned["count"] = rows
    for pinned, signing in _pins("fingerprint", fingerprint, datasets):
        pinned["fingerprint"] = signing
    expectation = {
        "keys": [key._file for key in keys],
        "trust": _inputs.texts(trust),
        "datasets": datasets,
        "has_sources": sources is not None,
        "not_before": _sources.time(not_before),
        "asked": _inputs.question(query, function, columns, weights),
    }

    with native(progress) as draw:
        answer, warnings = _native.verify(claim._file, expectation, draw)
    signer = claim._facts["key_fingerprint"]
    checked_by = next((key for key in keys if key.fingerprint == signer), claim)
    warn(SecurityWarning, checked_by._insecurities() + warnings)
    return Answer(answer, claim._sources, signer, checked_by._key_fields())


def _pins(
    keyword: str, pins: Pin | Mapping[str, Pin] | None, datasets: list[_Listed]
) -> list[tuple[_Listed, Pin]]:
    """Each dataset that has a pin, with that. A pin that went to none would check nothing."""
    if pins is None:
        return []
    if any(dataset.get(keyword) is not None for dataset in datasets):
        raise ArgumentError(f"the sources have a {keyword}, so leave out {keyword}=")
    if not isinstance(pins, Mapping):
        if len(datasets) > 1:
            raise ArgumentError(f"there are several datasets, so give {keyword}= a dict by name")
        return [(dataset, pins) for dataset in datasets]
    for name in pins:
        if all(dataset["dataset"] != name for dataset in datasets):
            raise ArgumentError(f"{keyword}= names {name!r}, which is none of the datasets")
    return [
        (dataset, pins[dataset["dataset"]]) for dataset in datasets if dataset["dataset"] in pins
    ]
