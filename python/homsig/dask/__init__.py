"""Signing and proving on a Dask cluster, for a table that is too large for one machine.

It needs the extra `dask`. The client and the workers must see the same files under the same paths.
All of them are the signer, or the server: the docs say what each sees.
"""

from ._prove import prove
from ._sign import sign

__all__ = ["prove", "sign"]
