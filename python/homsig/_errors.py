"""The exceptions and the warnings."""


class Error(Exception):
    """The base of every exception that homsig raises."""


class InvalidProof(Error):
    """The proof does not show what was asked, or is not under a key that you trust."""


class UnconfirmedSigner(Error):
    """A bundle was given with no fingerprint and no key, so nothing has been checked."""


class TableError(Error):
    """A table cannot be read or signed as it is."""


class NameTaken(Error):
    """The key has signed other data under this name, or after this part."""


class QueryError(Error):
    """A query or a function is ill formed, is not served, or does not fit the tables."""


class LimitError(Error):
    """The work is beyond the key, its scheme or a fixed limit."""


class FileError(Error):
    """A key, a signed table, a proof or a bundle is damaged, or cannot be read or written."""


class ArgumentError(Error, TypeError, ValueError):
    """An argument is of the wrong type, has a wrong value, or does not go with another."""


class ClusterError(Error):
    """The workers of a Dask cluster could not finish, though the work itself is in order."""


class InternalError(Error):
    """A bug in homsig."""


class SecurityWarning(UserWarning):
    """A key or a proof promises less than one might think."""


class Note(UserWarning):
    """Something worth a look, such as the form in which dates were read."""
