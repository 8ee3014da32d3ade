"""The command `hs`."""

import signal
import sys

from . import _native


def main() -> int:
    """Run `hs` with this process's arguments, and return its exit code."""
    # Python's own handler would act only once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With -P, a folder called homsig beside the user's data is not run in place of this package.
    start = ["-P", "-m", "homsig"]
    try:
        return _native.hs(sys.executable, start, ["hs", *sys.argv[1:]])
    except _native.PanicException:
        # Rust has printed the message. An exception would give 1, which means "not valid".
        return 101


if __name__ == "__main__":
    sys.exit(main())
