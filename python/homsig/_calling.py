"""The one way into the native module, which lets only the package's own exceptions out."""

import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _native
from ._errors import ArgumentError, Error, InternalError


@contextmanager
def native(progress: bool | None = False) -> Iterator[Callable[[str, int, int], None] | None]:
    """Guard calls of the native module, and give them what draws their progress.

    If `progress` is None, there are bars in a terminal and in a notebook.
    """
    bars = _Bars() if (_has_viewer() if progress is None else progress) else None
    try:
        yield bars.draw if bars else None
    except Error:
        raise
    except _native.PanicException as panic:
        raise InternalError(f"this is a bug in homsig: {_native.safe(str(panic))}") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(_explained(error)) from None
    finally:
        if bars:
            bars.close()


def _explained(error: BaseException) -> str:
    """PyO3 names the argument in one exception, and what is wrong with it in that one's cause."""
    message = re.sub(r"^failed to extract field \w+\.(\w+)$", r"\1=", str(error))
    return f"{message}: {_explained(error.__cause__)}" if error.__cause__ else message


def warn(category: type[Warning], messages: Iterable[str]) -> None:
    """Issue warnings at the line that called the public function which calls this."""
    for message in messages:
        warnings.warn(_native.safe(message), category, stacklevel=3)


def _has_viewer() -> bool:
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return is_notebook or (sys.stderr is not None and sys.stderr.isatty())


class _Bars:
    """A bar on standard error for the stage that is under way."""

    def __init__(self) -> None:
        self._stage: tuple[str, int] | None = None
        self._bar: Any = None

    def draw(self, name: str, done: int, total: int) -> None:
        if (name, total) != self._stage:
            # Importing it takes longer than many whole calls do.
            from tqdm import tqdm

            self.close()
            form = "{l_bar}{bar}| {remaining} left" if total else "{desc}: {elapsed}"
            self._stage = (name, total)
            self._bar = tqdm(desc=name, total=total, bar_format=form, leave=False, miniters=0)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
