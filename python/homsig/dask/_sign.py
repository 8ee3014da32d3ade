"""Signing each file of a folder as a part."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Unpack

from .. import _native
from .._calling import native, warn
from .._errors import Error, FileError, Note, SecurityWarning
from .._files import File, Path, SignedTable, SigningKey, given, load
from .._flags import Flags, Reading, untyped
from .._schema import Schema, schema_and_notes
from .._sign import destination, sign_at
from .._sources import several
from . import _cluster

if TYPE_CHECKING:
    from distributed import Client


def sign(
    client: Client,
    data: Path | Sequence[Path],
    key: SigningKey | Path,
    *,
    out: Path,
    dataset: str | None = None,
    schema: Schema | Path | None = None,
    after: SignedTable | Path | None = None,
    again: bool = False,
    private_network: bool = False,
    **flags: Unpack[Flags],
) -> list[str]:
    """Sign files side by side as the parts of one dataset, which are accepted only together.

    The signing key goes to the scheduler and the workers. The name is recorded on this machine.

    Args:
        client: A `distributed.Client`.
        data: A folder of Parquet files, a pattern such as "visits/*.parquet", or a list of files of
            any kind that `homsig.sign` reads. Each becomes a part, of at most ten million rows.
        key: The signing key.
        out: The folder for the signed parts. No file in it is replaced.
        dataset: The name that queries and verifiers will use. With `after` it may be left out.
        schema: As for `homsig.sign`. Without it, each file is read once more to find one.
        after: As for `homsig.sign`.
        again: As for `homsig.sign`.
        private_network: Allow other machines without TLS.
        **flags: The keywords of `homsig.sign` that choose, type and read columns.

    Returns:
        The path of each part, in order.

    Raises:
        ClusterError: The workers could not finish. As with any error, no part is left in `out`.
    """
    _cluster.check(client, private_network)
    key = given(key, SigningKey, False)
    paths = [path for it in several(data) for path in _cluster.files(it, ".parquet")]
    if not paths or len(set(paths)) < len(paths):
        raise FileError("each file must be given once, and there must be one")
    dataset, schema, _ = destination(key, dataset, schema, after, False)
    if schema is None:
        schema, flags = _schema_of_all(client, paths, flags), untyped(flags)
    Reading(flags).refuse_typing()
    previous = given(after, SignedTable, False)._file if isinstance(after, File) else after
    with native():
        places = _native.places(len(paths), previous)
    folder = os.path.abspath(out)

    batch = _Batch(dataset, schema, flags, again, folder, os.urandom(8).hex(), key.to_bytes())
    drafts = [batch.draft(number) for number in range(len(paths))]
    try:
        os.makedirs(folder, exist_ok=True)
        tasks = zip(paths, places, drafts, strict=True)
        signed = _cluster.results([_cluster.submit(client, batch.sign, *task) for task in tasks])
        with native():
            _native.keep_receipts([receipt for _, _, receipt in signed if receipt])
        for draft, (part, _, _) in zip(drafts, signed, strict=True):
            os.replace(draft, part)
    except OSError as error:
        raise FileError(_native.safe(f"cannot write to {folder}: {error}")) from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                os.remove(draft)

    notes = sorted({note for _, own, _ in signed for note in own})
    if len(paths) > 1 and any(column.unique for column in schema.columns):
        notes.append("a column is unique only within each part, so no join is faster for it")
    warn(SecurityWarning, key._insecurities())
    warn(Note, notes)
    return [part for part, _, _ in signed]


def _schema_of_all(client: Client, paths: list[str], flags: Flags) -> Schema:
    # A file that has no schema of its own may be empty. Any other fault stops its signing.
    futures = [_cluster.submit(client, _schema_of, path, flags) for path in paths]
    outcomes = [_cluster.outcome(future) for future in futures]
    texts = [it for it in outcomes if not isinstance(it, Error)]
    if not texts:
        raise outcomes[0]
    with native():
        return Schema(_native.widen_schemas(texts[0], texts[1:]))


def _schema_of(path: str, flags: Flags) -> str:
    return schema_and_notes(path, flags, False)[0].to_toml()


@dataclass(frozen=True)
class _Batch:
    """What the signings of all parts share."""

    dataset: str
    schema: Schema
    flags: Flags
    again: bool
    folder: str
    token: str
    key: bytes = field(repr=False)

    def draft(self, number: int) -> str:
        """Where a part waits until its name is recorded."""
        return os.path.join(self.folder, f".{self.token}-{number}.draft")

    def sign(self, path: str, place: bytes, draft: str) -> tuple[str, list[str], bytes | None]:
        """Sign one file on a worker. It returns the part's path, the notes and the receipt."""
        key = load(self.key, SigningKey, progress=False)
        signed, notes, receipt = sign_at(
            path, key, self.flags, self.dataset, self.schema, place, self.again, False, True
        )
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", self.dataset)[:100]
        part = os.path.join(self.folder, f"{stem}-{signed.source.part:05}.signed")
        if os.path.lexists(part):
            raise FileError(
                _native.safe(f"{part} is in the way; remove it, or choose another out=")
            )
        signed.save(draft, progress=False)
        return part, notes, receipt
