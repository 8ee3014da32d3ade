"""What the verifier does."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from . import _inputs, _native
from ._answer import Answer
from ._calling import native, warn
from ._errors import ArgumentError, SecurityWarning
from ._files import Bundle, Claim, Path, Proof, VerifyingKey, given
from ._inputs import Columns, Weights

Pin = TypeVar("Pin", int, str)


def verify(
    proof: Proof | Bundle | Path,
    key: VerifyingKey | Path | None = None,
    *,
    trust: str | Iterable[str] = (),
    dataset: str | Iterable[str] | None = None,
    query: str | None = None,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    count: int | Mapping[str, int] | None = None,
    fingerprint: str | Mapping[str, str] | None = None,
    progress: bool | None = None,
) -> Answer:
    """Check a proof or a bundle, and return the answer that it proves.

    A proof needs `key`, `dataset` and the question. A bundle needs only `trust` or `key`. Its
    sender chose its question and datasets, so give those too, or read them in the answer.

    Args:
        proof: A proof or a bundle.
        key: The verifying key.
        trust: For a bundle, the fingerprint of the signer's key, or a list of those you accept.
            Get it from the signer, and never from the bundle or its sender.
        dataset: The name under which the table was signed, or a list of those that the query reads.
        query: The SQL that must have been answered.
        function: In place of a query, as for `prove`.
        columns: As for `prove`.
        weights: As for `prove`.
        count: Accept only a table with this many rows. Among several, give a dict by name.
        fingerprint: Accept only this signing, as one made with `again=True` requires. Among
            several, give a dict by name.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.

    Raises:
        InvalidProof: It does not show what was asked, or is under another key.
        UnconfirmedSigner: It is a bundle, and neither `trust` nor `key` is given.
    """
    claim = given(proof, Claim, progress)
    verifying = None if key is None else given(key, VerifyingKey, progress)
    if dataset is None and isinstance(claim, Bundle):
        dataset = [source.dataset for source in claim._sources]
    names = _inputs.texts(dataset)
    counts, signings = _pins("count", count, names), _pins("fingerprint", fingerprint, names)
    datasets = [(name, counts.get(name), signings.get(name)) for name in names]
    asked = _inputs.question(query, function, columns, weights)

    with native(progress) as draw:
        key_file = verifying._file if verifying else None
        trusted = _inputs.texts(trust)
        answer, warnings = _native.verify(claim._file, key_file, trusted, datasets, asked, draw)
    checked_by = verifying if verifying and isinstance(claim, Proof) else claim
    warn(SecurityWarning, checked_by._insecurities() + warnings)
    signer = claim._facts["key_fingerprint"]
    return Answer(answer, claim._sources, signer, checked_by._key_fields())


def _pins(keyword: str, pins: Pin | Mapping[str, Pin] | None, names: list[str]) -> dict[str, Pin]:
    """The pin of each dataset that has one. A pin that went to none would check nothing."""
    if pins is None:
        return {}
    if not isinstance(pins, Mapping):
        if len(names) > 1:
            raise ArgumentError(f"there are several datasets, so give {keyword}= a dict by name")
        return dict.fromkeys(names, pins)
    for name in pins:
        if name not in names:
            raise ArgumentError(f"{keyword}= names {name!r}, which is none of the datasets")
    return dict(pins)
