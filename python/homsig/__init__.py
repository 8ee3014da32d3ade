"""Sign a table, prove a query about it, and check the answer without the data.

>>> import homsig
>>> keys = homsig.keygen(max_values=100)
>>> signed = homsig.sign({"grade": [70, 80.5]}, keys.signing, dataset="grades")
>>> query = "SELECT max(grade) FROM grades"
>>> proof = homsig.prove(signed, keys.evaluation, query)
>>> homsig.verify(proof, keys.verifying, dataset="grades", query=query).rows
[(Decimal('80.5'),)]

The files are those of the command `hs`, which is installed with this package.
"""

from . import dask
from ._answer import Answer, Result
from ._errors import (
    ArgumentError,
    ClusterError,
    Error,
    FileError,
    InternalError,
    InvalidProof,
    LimitError,
    NameTaken,
    Note,
    QueryError,
    SecurityWarning,
    TableError,
    UnconfirmedSigner,
)
from ._files import Bundle, EvaluationKey, Proof, SignedTable, SigningKey, VerifyingKey, load
from ._keygen import Keys, keygen
from ._native import VERSION
from ._prove import prove
from ._schema import Schema, schema
from ._sign import sign
from ._source import Column, Source
from ._sources import SourceEntry
from ._values import Rounded, Value
from ._verify import verify

__version__ = VERSION

__all__ = [
    "Answer",
    "ArgumentError",
    "Bundle",
    "ClusterError",
    "Column",
    "Error",
    "EvaluationKey",
    "FileError",
    "InternalError",
    "InvalidProof",
    "Keys",
    "LimitError",
    "NameTaken",
    "Note",
    "Proof",
    "QueryError",
    "Result",
    "Rounded",
    "Schema",
    "SecurityWarning",
    "SignedTable",
    "SigningKey",
    "Source",
    "SourceEntry",
    "TableError",
    "UnconfirmedSigner",
    "Value",
    "VerifyingKey",
    "dask",
    "keygen",
    "load",
    "prove",
    "schema",
    "sign",
    "verify",
]
