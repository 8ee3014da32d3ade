"""Keys, signed tables, proofs and bundles. Each is saved as the file that `hs` reads and writes."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import ClassVar, TypeAlias, TypeVar, overload

from . import _native
from ._calling import native
from ._display import Displayed, Table
from ._errors import ArgumentError
from ._source import Column, Source, columns_table, source_fields, source_of

Path: TypeAlias = str | os.PathLike[str]


class File(Displayed):
    """What every kind of file can do. None can be changed, so threads may share them."""

    _noun: ClassVar[str] = "a key, a signed table, a proof or a bundle"

    def __init__(self, file: _native.File) -> None:
        if not isinstance(file, _native.File):
            raise ArgumentError(f"to read {self._noun}, call homsig.load")
        self._file = file
        with native():
            self._facts = file.facts()
        self._sources = tuple(map(source_of, self._facts["sources"]))

    @property
    def scheme(self) -> str:
        """The name of its scheme."""
        return self._facts["scheme"]

    def save(self, path: Path, *, progress: bool | None = None) -> None:
        """Write the file, whole or not at all. It never replaces a key."""
        with native(progress) as draw:
            self._file.save(path, draw)

    def to_bytes(self) -> bytes:
        """The file's bytes, which `load` takes."""
        with native():
            return self._file.to_bytes()

    def __reduce__(self) -> tuple[Callable[[bytes], File], tuple[bytes]]:
        return load, (self.to_bytes(),)

    def _key_fields(self) -> list[tuple[str, str]]:
        key = self._facts["key"]
        scheme = f"{key['preset']}, {key['security']}" if key else self.scheme
        caveats = [("caveat", key["caveat"])] if key and key["caveat"] else []
        return [("key", self._facts["key_fingerprint"]), ("scheme", scheme), *caveats]

    def _insecurities(self) -> list[str]:
        key = self._facts["key"]
        return [f"{key['preset']}: {key['security']}"] if key and not key["security_bits"] else []


class Key(File):
    """One of a pair's three keys."""

    @property
    def fingerprint(self) -> str:
        """What names the pair. The signer publishes it, and readers give it as `trust=`."""
        return self._facts["key_fingerprint"]

    def _limit_fields(self) -> list[tuple[str, str]]:
        key = self._facts["key"]
        return [("max_values", str(key["max_values"]))] if key else []

    def _tables(self) -> list[Table]:
        return [Table([("this is", self._noun), *self._key_fields(), *self._limit_fields()])]


class SigningKey(Key):
    """The signer's secret. It is saved so that only its owner can read it, and is not pickled."""

    _noun = "a signing key"

    def __reduce__(self) -> tuple[Callable[[bytes], File], tuple[bytes]]:
        # Caches and task queues pickle their arguments, and keep them where others can read.
        raise ArgumentError("a signing key is not pickled; save it, and pass its path")


class EvaluationKey(Key):
    """The public key with which a server makes proofs."""

    _noun = "an evaluation key"


class VerifyingKey(Key):
    """The public key with which anyone checks proofs. It must reach them unaltered."""

    _noun = "a verifying key"


class SignedTable(File):
    """A table with its signatures, for the server. It holds the cells in the clear."""

    _noun = "a signed table"

    @property
    def source(self) -> Source:
        """All that a proof shows of it."""
        return self._sources[0]

    @property
    def columns(self) -> tuple[Column, ...]:
        """The columns that were signed, with their types."""
        return self.source.columns

    @property
    def fingerprint(self) -> str:
        """What tells this signing from any other. A verifier may give it as `fingerprint=`."""
        return self.source.fingerprint

    def _tables(self) -> list[Table]:
        fields = [("this is", self._noun), *source_fields(self.source), *self._key_fields()]
        return [Table(fields), columns_table(self.columns)]


class Claim(File):
    """A file that says that it answers a question. Only `verify` gives the answer."""

    _noun = "a proof or a bundle"

    def _tables(self) -> list[Table]:
        fields = [("this is", f"{self._noun}, which only homsig.verify can vouch for")]
        fields.append(("claims", self._facts["question"] or "no question"))
        fields += [("dataset", source.dataset) for source in self._sources]
        return [Table([*fields, ("scheme", self.scheme)])]


class Proof(Claim):
    """An answer with its evidence. The verifier brings the key, the datasets and the question."""

    _noun = "a proof"


class Bundle(Claim):
    """A proof with its question and its verifying key: the one file to send.

    Anyone can make a key, so the reader must get its fingerprint from the signer.
    """

    _noun = "a bundle"


AnyFile: TypeAlias = SigningKey | EvaluationKey | VerifyingKey | SignedTable | Proof | Bundle
Kind = TypeVar("Kind", bound=File)

_CLASSES: dict[str, type[AnyFile]] = {
    "signing-key": SigningKey,
    "evaluation-key": EvaluationKey,
    "verifying-key": VerifyingKey,
    "signed-table": SignedTable,
    "table-proof": Proof,
    "table-bundle": Bundle,
}


@overload
def load(source: Path | bytes, *, progress: bool | None = None) -> AnyFile: ...
@overload
def load(source: Path | bytes, kind: type[Kind], *, progress: bool | None = None) -> Kind: ...
def load(source: Path | bytes, kind: type[File] = File, *, progress: bool | None = None) -> File:
    """Read a key, a signed table, a proof or a bundle, from its path or its bytes.

    With a `kind` such as `homsig.Proof`, any other is refused. Reading verifies nothing.
    A signing key that other users can read is refused.
    """
    if not isinstance(kind, type) or not issubclass(kind, File):
        raise ArgumentError("kind= is a class such as homsig.Proof")
    with native(progress) as draw:
        if isinstance(source, bytes | bytearray):
            file = _native.from_bytes(source, draw)
        else:
            file = _native.load(source, draw)
        return given(_CLASSES[file.facts()["kind"]](file), kind, progress)


def given(argument: File | Path | bytes, kind: type[Kind], progress: bool | None) -> Kind:
    """An argument that must be of this kind, or else its path or its bytes."""
    if isinstance(argument, kind):
        return argument
    if isinstance(argument, str | os.PathLike | bytes | bytearray):
        return load(argument, kind, progress=progress)
    found = getattr(argument, "_noun", f"of the type {type(argument).__name__}")
    raise ArgumentError(f"this needs {kind._noun}, and what was given is {found}")
