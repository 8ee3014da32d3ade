"""What the server does."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, overload

from . import _inputs, _native, _sources
from ._calling import native, warn
from ._errors import Note, SecurityWarning
from ._files import Bundle, EvaluationKey, Path, Proof, SignedTable, VerifyingKey, given
from ._inputs import Columns, Weights
from ._sources import Sources, several

Tables: TypeAlias = SignedTable | Path | Sequence[SignedTable | Path]
EvaluationKeys: TypeAlias = EvaluationKey | Path | Sequence[EvaluationKey | Path]


@overload
def prove(
    signed: Tables,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    bundle: Literal[False] = False,
    verifying_key: VerifyingKey | Path | None = None,
    progress: bool | None = None,
) -> Proof: ...
@overload
def prove(
    signed: Tables,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    bundle: Literal[True],
    verifying_key: VerifyingKey | Path | None = None,
    progress: bool | None = None,
) -> Bundle: ...
def prove(
    signed: Tables,
    key: EvaluationKeys,
    query: str | None = None,
    *,
    sources: Sources | None = None,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    bundle: bool = False,
    verifying_key: VerifyingKey | Path | None = None,
    progress: bool | None = None,
) -> Proof | Bundle:
    """Answer a query or a function about signed tables, with a proof.

    Args:
        signed: A signed table, or a list of the tables and the parts that the query reads.
        key: The evaluation key, or a list with that of each signer.
        query: SQL, whose FROM names datasets. It may have several statements.
        sources: Whose datasets make which table: the path of a sources file, or a list of dicts
            with its members. Without it, each dataset is a table.
        function: In place of a query, a statistic such as "mean" or a polynomial such as
            "sum(x*y) / n". Every scheme serves some of these.
        columns: The function's x, y and z, if the table leaves a choice.
        weights: The function's w: a public number for each row, or a file with one column of them.
        bundle: Make the one file to send, which also holds the question and the verifying keys.
        verifying_key: For a bundle, under any scheme but sumcheck, whose evaluation key holds it.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.
    """
    job = Job(key, sources, verifying_key, bundle, progress)
    tables = [given(table, SignedTable, progress)._file for table in several(signed)]
    asked = _inputs.question(query, function, columns, weights)
    with native(progress) as draw:
        file, notes, warnings = _native.prove(tables, job.asking(asked), draw)
    warn(SecurityWarning, job.insecurities() + warnings)
    warn(Note, notes)
    return Bundle(file) if bundle else Proof(file)


class Job:
    """All that a proof is made from, but for the tables and the question. It can be pickled."""

    def __init__(
        self,
        key: EvaluationKeys,
        sources: Sources | None,
        verifying_key: VerifyingKey | Path | None,
        bundle: bool,
        progress: bool | None,
    ) -> None:
        self._keys = [given(it, EvaluationKey, progress) for it in several(key)]
        self._sources, self._verifying = _sources.read(sources)
        self._verifying += [given(it, VerifyingKey, progress) for it in several(verifying_key)]
        self._bundle = bundle

    def asking(self, asked: dict[str, object]) -> dict[str, object]:
        """As the native module takes it."""
        return {
            "keys": [key._file for key in self._keys],
            "verifying_keys": [key._file for key in self._verifying],
            "sources": self._sources,
            "asked": asked,
            "bundle": self._bundle,
        }

    def insecurities(self) -> list[str]:
        return sorted({warning for key in self._keys for warning in key._insecurities()})
