"""What signing and proving both need of a cluster."""

from __future__ import annotations

import glob
import os
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from .._errors import ArgumentError, ClusterError, Error, FileError
from .._files import Path
from .._native import safe

if TYPE_CHECKING:
    from distributed import Client, Future

Result = TypeVar("Result")

RETRIES = 2
"""How often Dask starts a task again that has lost a worker."""


def check(client: Client, private_network: bool) -> None:
    """Refuse a cluster with no worker, and one that would send secrets in the clear."""
    if not hasattr(client, "submit") or getattr(client, "asynchronous", True):
        raise ArgumentError("the first argument is a distributed.Client that is not asynchronous")
    workers = list(client.nthreads())
    if not workers:
        raise ClusterError("the cluster has no worker; start one, or call client.wait_for_workers")
    for address in [client.scheduler.address, *workers]:
        if not (
            private_network or address.startswith(("tls:", "wss:", "inproc:")) or _is_own(address)
        ):
            raise ArgumentError(
                f"{safe(address)} is another machine, and secrets would reach it unencrypted; "
                "turn on TLS, or give private_network=True if nobody else can use that network"
            )


def _is_own(address: str) -> bool:
    import psutil

    own = {it.address for addresses in psutil.net_if_addrs().values() for it in addresses}
    try:
        found = {str(it[4][0]) for it in socket.getaddrinfo(urlsplit(address).hostname, None)}
    except OSError:
        return False
    return all(it in own or it.startswith("127.") for it in found)


def files(given: Path, suffix: str) -> list[str]:
    """A file, those that a pattern matches, or those of a folder that have this `suffix`."""
    if not isinstance(given, str | os.PathLike):
        raise ArgumentError(f"this needs a path, and is given a {type(given).__name__}")
    pattern = path = os.path.abspath(given)
    if os.path.isfile(path):
        return [path]
    if os.path.isdir(path):
        pattern = os.path.join(glob.escape(path), f"*{suffix}")
    if not (found := sorted(filter(os.path.isfile, glob.glob(pattern, recursive=True)))):
        raise FileError(safe(f"there is no file {pattern}"))
    return found


def settled(work: Callable[..., Result], *arguments: object) -> Result | Error:
    """Run as a task. Our own errors would come again, so they are results, which Dask neither
    retries nor logs."""
    try:
        return work(*arguments)
    except Error as error:
        return error


def submit(client: Client, work: Callable[..., object], *arguments: object) -> Future:
    key = f"homsig-{work.__name__.strip('_')}-{os.urandom(8).hex()}"
    return client.submit(settled, work, *arguments, key=key, retries=RETRIES)


def outcome(future: Future) -> Any:  # noqa: ANN401
    """Wait for a task. It gives an error of ours as its result."""
    from distributed.client import FutureCancelledError

    try:
        return future.result()
    except (Exception, FutureCancelledError) as error:
        cause = safe(f"{type(error).__name__}: {error}")
        return ClusterError(f"the cluster could not finish, though Dask tried again: {cause}")


def results(futures: list[Future]) -> list[Any]:
    """Wait for all, and then raise the first error."""
    outcomes = [outcome(future) for future in futures]
    for it in outcomes:
        if isinstance(it, Error):
            raise it
    return outcomes
