"""Paillier and exponential ElGamal from TNO's MPC Lab, and textbook RSA from PyCryptodome."""

import secrets
import warnings
from functools import cache, reduce
from typing import Any

import gmpy2
from Crypto.PublicKey import RSA
from tno.mpc.encryption_schemes.elgamal import ElGamalAdditive, ElGamalPublicKey, ElGamalSecretKey
from tno.mpc.encryption_schemes.paillier import Paillier

from .rounds import Plan, Row
from .workloads import Workload, seeded

SCHEMES = ("paillier", "elgamal", "rsa")
# NIST SP 800-57's rating of each modulus.
SECURITY_BITS = {2048: 112, 3072: 128}
WORKLOAD_BITS = min(SECURITY_BITS)
MOST_ENCRYPTIONS = 100

# TNO's code advises drawing randomness early, which would hide most of encryption's cost.
warnings.simplefilter("ignore", UserWarning)


@cache
def ffdhe_prime(bits: int) -> Any:
    """RFC 7919's safe prime, in which 2 has prime order. Finding a new one takes minutes."""
    with gmpy2.context(precision=bits):
        digits_of_e = gmpy2.mpz(gmpy2.floor(gmpy2.exp(1) * 2 ** (bits - 130)))
    offset = {2048: 560_316, 3072: 2_625_351}[bits]
    return 2**bits - 2 ** (bits - 64) + (digits_of_e + offset) * 2**64 - 1


class TextbookRsa:
    """PyCryptodome's unpadded core, which it keeps private since it is insecure by itself."""

    def __init__(self, bits: int) -> None:
        self.key: Any = RSA.generate(bits)
        self.modulus = gmpy2.mpz(self.key.n)
        self.encrypt, self.decrypt = self.key._encrypt, self.key._decrypt

    def multiply(self, a: int, b: int) -> int:
        return int(gmpy2.mpz(a) * b % self.modulus)


def keygen(scheme: str, bits: int) -> Any:
    if scheme == "rsa":
        return TextbookRsa(bits)
    if scheme == "paillier":
        return Paillier(*Paillier.generate_key_material(bits))
    p = ffdhe_prime(bits)
    x = 1 + secrets.randbelow(int(p) // 2 - 1)
    public_key = ElGamalPublicKey(p, 2, gmpy2.powmod(2, x, p))
    return ElGamalAdditive(public_key, ElGamalSecretKey(p, 2, x))


def describe(scheme: str, bits: int) -> Row:
    """Sizes count the integers that the library keeps, with no envelope."""
    # In halves of a modulus. Secret keys: (λ, μ); x; (p, q, dp, dq, 1/q).
    halves = {"paillier": (4, 2, 4), "elgamal": (2, 2, 4), "rsa": (5, 2, 2)}[scheme]
    secret, public, ciphertext = (count * bits // 16 for count in halves)
    sizes = {"secret_key": secret, "public_key": public, "ciphertext": ciphertext}
    return {"security_bits": 0 if scheme == "rsa" else SECURITY_BITS[bits], "bytes": sizes}


def plan_operations(plan: Plan, scheme: str, bits: int) -> None:
    he = keygen(scheme, bits)
    x, y = seeded("values", 2)
    a, b = he.encrypt(x), he.encrypt(y)
    case = {"scheme": scheme, "preset": f"{bits} bits"}

    def hides(ciphertext: Any, expected: int, keys: Any = he) -> bool:
        return int(keys.decrypt(ciphertext)) == expected

    plan.time(case, "keygen", lambda: keygen(scheme, bits), lambda k: hides(k.encrypt(x), x, k))
    plan.time(case, "encrypt", lambda: he.encrypt(x), lambda out: hides(out, x))
    if scheme == "rsa":
        plan.time(case, "multiply", lambda: he.multiply(a, b), lambda out: hides(out, x * y))
    else:
        plan.time(case, "add", lambda: he.add(a, b), lambda out: hides(out, x + y))
    if scheme == "paillier":
        u, v, modulus = a.peek_value(), b.peek_value(), he.public_key.n_squared
        total = he.add(a, b).peek_value()
        plan.time(case, "bare_add", lambda: u * v % modulus, lambda out: out == total)
    plan.time(case, "decrypt", lambda: he.decrypt(a), lambda out: int(out) == x)
    facts = describe(scheme, bits)
    plan.cases.append(case | facts | {"slots": 1, "expansion": facts["bytes"]["ciphertext"]})


def plan_workload(plan: Plan, scheme: str, workload: Workload) -> None:
    n = workload.n
    case = {"scheme": scheme, "preset": f"{WORKLOAD_BITS} bits", "workload": workload.name, "n": n}
    facts = describe(scheme, WORKLOAD_BITS)
    sizes = facts.pop("bytes")
    # Paillier packs values as the digits of one number. Times the weights in reverse order, the
    # middle digit is their weighted sum: (x₀ + x₁B)(w₁ + w₀B) has x₀w₀ + x₁w₁ at B. ElGamal cannot
    # pack, since decryption searches for the plaintext.
    width = workload.bound().bit_length()
    slots = min(n, (WORKLOAD_BITS - 2) // width // 2) if scheme == "paillier" else 1
    starts = range(0, n, slots)

    def skip(reason: str) -> None:
        plan.cases.append(case | facts | {"reason": reason})

    if scheme == "rsa":
        return skip("Cannot add ciphertexts.")
    if not workload.is_linear:
        return skip("Cannot multiply ciphertexts.")
    if len(starts) > MOST_ENCRYPTIONS:
        return skip(f"Too slow: each sample needs {len(starts):,} of the encryptions timed below.")

    he = keygen(scheme, WORKLOAD_BITS)
    values, weights = seeded("values", n), seeded("weights", n)
    [expected] = workload.outputs()

    def pack(digits: list[int], places: range) -> int:
        return sum(digit << width * place for digit, place in zip(digits, places, strict=False))

    def encrypt() -> list[Any]:
        return [he.encrypt(pack(values[i : i + slots], range(slots))) for i in starts]

    def evaluate(data: list[Any]) -> Any:
        factors = (pack(weights[i : i + slots], range(slots)[::-1]) for i in starts)
        return reduce(he.add, map(he.mul, data, factors))

    def decrypt(result: Any) -> int:
        return (int(he.decrypt(result)) >> width * (slots - 1)) % (1 << width)

    def opens(result: Any) -> bool:
        return decrypt(result) == expected

    data = encrypt()
    result = evaluate(data)
    plan.time(
        case,
        "keygen",
        lambda: keygen(scheme, WORKLOAD_BITS),
        lambda keys: int(keys.decrypt(keys.encrypt(values[0]))) == values[0],
    )
    plan.time(case, "encrypt", encrypt, lambda fresh: opens(evaluate(fresh)))
    plan.time(case, "eval", lambda: evaluate(data), opens)
    plan.time(case, "decrypt", lambda: decrypt(result), lambda out: out == expected)
    each = sizes["ciphertext"]
    traffic = {"evaluation_key": sizes["public_key"], "upload": each * len(data), "download": each}
    plan.cases.append(case | facts | {"bytes": traffic, "relative_error": 0})
