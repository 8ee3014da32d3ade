"""Making keys."""

from dataclasses import dataclass

from . import _native
from ._calling import native, warn
from ._display import Displayed, Table
from ._errors import SecurityWarning
from ._files import EvaluationKey, Path, SigningKey, VerifyingKey


@dataclass(frozen=True, repr=False)
class Keys(Displayed):
    """A pair's three keys."""

    signing: SigningKey
    """For the signer alone."""
    evaluation: EvaluationKey
    """For the server."""
    verifying: VerifyingKey
    """For verifiers."""

    _noun = "all three keys; take .signing, .evaluation or .verifying"

    @property
    def fingerprint(self) -> str:
        """What names the pair. The signer publishes it, and readers give it as `trust=`."""
        return self.verifying.fingerprint

    def save(self, folder: Path, *, force: bool = False, progress: bool | None = None) -> None:
        """Write signing.key, evaluation.key and verifying.key into a folder, as `hs keygen` does.

        Keys that are there already are replaced only with `force`.
        """
        files = [self.signing._file, self.evaluation._file, self.verifying._file]
        with native(progress) as draw:
            _native.save_keys(files, folder, force, draw)

    def _tables(self) -> list[Table]:
        fields = [*self.verifying._key_fields(), *self.verifying._limit_fields()]
        return [Table([("these are", "the keys .signing, .evaluation and .verifying"), *fields])]


def keygen(
    scheme: str = "sumcheck",
    *,
    max_values: int | None = None,
    value_bits: int | None = None,
    degree: int | None = None,
    width: int | None = None,
    outputs: int | None = None,
    max_coefficient: int | None = None,
    noise_bits: int | None = None,
    insecure: bool = False,
    progress: bool | None = None,
) -> Keys:
    """Make a pair's keys. Whoever does can forge results, so the signer should.

    A limit that is not given has the scheme's default. When a key turns out to be too small, the
    error gives the call that makes one which serves.

    Args:
        scheme: A scheme or scheme/preset, as `hs schemes` lists them. Only the default hides the
            data from verifiers.
        max_values: The most rows, or rows times columns under a scheme that serves no SQL.
        value_bits: The bits in a value's magnitude, after decimal scaling: 82.55 has 14.
        degree: The highest degree of a function.
        width: The most wires in one layer of a circuit.
        outputs: The most sums that share a witness.
        max_coefficient: The largest weight or constant, after decimal scaling.
        noise_bits: How much a function may amplify a lattice signature's noise, as a power of two.
        insecure: Allow parameters that have no security.
        progress: Whether to draw bars. By default they are drawn in a terminal or a notebook.
    """
    options = {
        "scheme": scheme,
        "max_values": max_values,
        "value_bits": value_bits,
        "degree": degree,
        "width": width,
        "outputs": outputs,
        "max_coefficient": max_coefficient,
        "noise_bits": noise_bits,
        "insecure": insecure,
    }
    with native(progress) as draw:
        signing, evaluation, verifying = _native.keygen(options, draw)
    keys = Keys(SigningKey(signing), EvaluationKey(evaluation), VerifyingKey(verifying))
    caveats = [text for label, text in keys.verifying._key_fields() if label == "caveat"]
    warn(SecurityWarning, keys.verifying._insecurities() + [f"{scheme}: {it}" for it in caveats])
    return keys
