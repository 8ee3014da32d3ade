"""What the server does."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, cast, overload

from . import _inputs, _native
from ._calling import native, warn
from ._errors import Note, SecurityWarning
from ._files import Bundle, EvaluationKey, Path, Proof, SignedTable, VerifyingKey, given
from ._inputs import Columns, Weights

Tables: TypeAlias = SignedTable | Path | Sequence[SignedTable | Path]


@overload
def prove(
    signed: Tables,
    key: EvaluationKey | Path,
    query: str | None = None,
    *,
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
    key: EvaluationKey | Path,
    query: str | None = None,
    *,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    bundle: Literal[True],
    verifying_key: VerifyingKey | Path | None = None,
    progress: bool | None = None,
) -> Bundle: ...
def prove(
    signed: Tables,
    key: EvaluationKey | Path,
    query: str | None = None,
    *,
    function: str | None = None,
    columns: Columns = (),
    weights: Weights | None = None,
    bundle: bool = False,
    verifying_key: VerifyingKey | Path | None = None,
    progress: bool | None = None,
) -> Proof | Bundle:
    """Answer a query or a function about signed tables, with a proof.

    Args:
        signed: A signed table, or a list of those that the query reads. All are of one key.
        key: The evaluation key.
        query: SQL, whose FROM names datasets. It may have several statements.
        function: In place of a query, a statistic such as "mean" or a polynomial such as
            "sum(x*y) / n". Every scheme serves some of these.
        columns: The function's x, y and z, if the table leaves a choice.
        weights: The function's w: a public number for each row, or a file with one column of them.
        bundle: Make the one file to send, which also holds the question and the verifying key.
        verifying_key: For a bundle, under any scheme but sumcheck, whose evaluation key holds it.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.
    """
    key = given(key, EvaluationKey, progress)
    is_list = isinstance(signed, Sequence) and not isinstance(signed, str | bytes)
    listed = cast(Sequence[SignedTable | Path], signed if is_list else [signed])
    tables = [given(table, SignedTable, progress)._file for table in listed]
    verifying = (
        None if verifying_key is None else given(verifying_key, VerifyingKey, progress)._file
    )
    asked = _inputs.question(query, function, columns, weights)
    with native(progress) as draw:
        file, notes, warnings = _native.prove(tables, key._file, asked, bundle, verifying, draw)
    warn(SecurityWarning, key._insecurities() + warnings)
    warn(Note, notes)
    return Bundle(file) if bundle else Proof(file)
