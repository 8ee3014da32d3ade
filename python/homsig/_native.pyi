from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from typing import Literal, TypeAlias, TypedDict, final, type_check_only

__all__ = [
    "VERSION",
    "File",
    "Machine",
    "PanicException",
    "follow",
    "from_bytes",
    "hs",
    "keep_receipts",
    "keygen",
    "load",
    "load_schema",
    "load_sources",
    "parse_schema",
    "places",
    "prove",
    "safe",
    "save_keys",
    "save_schema",
    "schema_of",
    "sign",
    "verify",
    "widen_schemas",
]

_Path: TypeAlias = str | PathLike[str]
_Draw: TypeAlias = Callable[[str, int, int], None] | None
_Options: TypeAlias = Mapping[str, object]
_Written: TypeAlias = tuple[Literal["decimal", "irrational", "moment"], str]
_Cell: TypeAlias = bool | str | Fraction | _Written | None

@type_check_only
class _Column(TypedDict):
    name: str
    holds: str
    places: int
    nullable: bool
    unique: bool
    range: list[_Cell] | None
    labels: list[str] | None

@type_check_only
class _Source(TypedDict):
    table: str
    key: str
    parts: int
    dataset: str
    part: int
    count: int
    columns: list[_Column]
    fingerprint: str
    signed_at: str | None
    signed_again: bool
    skipped: int
    left_out: int | None
    rounded_to: int | None

@type_check_only
class _Listed(TypedDict):
    dataset: str
    table: str
    key: str | None
    count: int | None
    fingerprint: str | None
    not_before: str | None

@type_check_only
class _Key(TypedDict):
    preset: str
    security: str
    security_bits: int
    caveat: str | None
    max_values: int

@type_check_only
class _Facts(TypedDict):
    kind: str
    scheme: str
    key_fingerprint: str
    key: _Key | None
    sources: list[_Source]
    question: str | None

@type_check_only
class _Rows(TypedDict):
    query: str
    header: list[str]
    rows: list[list[_Cell]]
    shown: list[list[str]]

@type_check_only
class _Answer(TypedDict):
    query: str
    results: list[_Rows]
    revealed: list[str]
    remarks: list[str]

VERSION: str

class PanicException(BaseException): ...

@final
class File:
    def facts(self) -> _Facts: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: _Path, draw: _Draw) -> None: ...

_Proved: TypeAlias = tuple[File, list[str], list[str]]

@final
class Machine:
    def __new__(
        cls,
        number: int,
        signed: Sequence[File],
        paths: Sequence[_Path],
        job: _Options,
        threads: int,
    ) -> Machine: ...
    def give(self, messages: Sequence[bytes]) -> None: ...
    def take(self) -> bytes | None: ...
    def proved(self) -> _Proved: ...

def load(path: _Path, draw: _Draw) -> File: ...
def from_bytes(bytes: bytes | bytearray, draw: _Draw) -> File: ...
def keygen(options: _Options, draw: _Draw) -> tuple[File, File, File]: ...
def save_keys(keys: Sequence[File], folder: _Path, force: bool, draw: _Draw) -> None: ...
def schema_of(
    data: object, reading: _Options, ranges: Sequence[str], unique: Sequence[str], draw: _Draw
) -> tuple[str, list[str]]: ...
def parse_schema(text: str) -> tuple[str, list[_Column]]: ...
def widen_schemas(first: str, others: Sequence[str]) -> str: ...
def load_schema(path: _Path) -> str: ...
def save_schema(text: str, path: _Path) -> None: ...
def follow(
    after: File | _Path, key: str, dataset: str | None, schema: str | None, draw: _Draw
) -> tuple[str, str, bytes]: ...
def places(count: int, after: File | _Path | None) -> list[bytes]: ...
def sign(
    data: object, key: File, reading: _Options, signing: _Options, draw: _Draw
) -> tuple[File, list[str], bytes | None]: ...
def keep_receipts(receipts: Sequence[bytes]) -> None: ...
def load_sources(path: _Path) -> tuple[list[_Listed], list[File]]: ...
def prove(signed: Sequence[File], job: _Options, draw: _Draw) -> _Proved: ...
def verify(file: File, expectation: _Options, draw: _Draw) -> tuple[_Answer, list[str]]: ...
def hs(python: str, start: Sequence[str], arguments: Sequence[str]) -> int: ...
def safe(text: str) -> str: ...
