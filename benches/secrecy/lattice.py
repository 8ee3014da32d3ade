"""BFV, BGV and CKKS, from Microsoft SEAL."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
import seal
from numpy.typing import NDArray

from .rounds import BenchError, Plan, Row
from .workloads import LARGEST, Workload, seeded

Vector = NDArray[Any]
Ciphertexts = list[seal.Ciphertext]

SCHEMES = ("bfv", "bgv", "ckks")
# The most bits of Q that the Homomorphic Encryption Standard rates at 128 bits, by log N.
STANDARD = {12: 109, 13: 218, 14: 438, 15: 881}
# CKKS is right within this fraction of an output. For single operations, which are checked in
# every slot, it is a looser fraction of the largest product.
TOLERANCE = 1e-6
SLOT_TOLERANCE = 1e-4
# Noise is random, so parameters that only just decrypt would fail in a later sample.
SPARE_NOISE_BITS = 4


class Instance:
    """Parameters and keys for one multiplication with outputs up to `bound`."""

    def __init__(self, scheme: str, log_n: int, primes: list[seal.Modulus], bound: int) -> None:
        self.is_exact = scheme != "ckks"
        parameters = seal.EncryptionParameters(getattr(seal.scheme_type, scheme))
        parameters.set_poly_modulus_degree(2**log_n)
        parameters.set_coeff_modulus(primes)
        bits = [prime.bit_count() for prime in primes]
        self.name = f"log N {log_n}, log Q {sum(bits)}"
        self.facts: Row = {"security_bits": 128, "prime_bits": bits}
        if self.is_exact:
            modulus = seal.PlainModulus.Batching(2**log_n, bound.bit_length() + 1)
            parameters.set_plain_modulus(modulus)
            self.facts["plain_modulus"] = modulus.value()
        else:
            # An output times the scale squared must fit Q without the key-switching prime.
            self.facts["scale_bits"] = min(60, (sum(bits[:-1]) - bound.bit_length() - 2) // 2)
        # SEAL's default level refuses anything under 128 bits.
        self.context = seal.SEALContext(parameters)
        if not self.context.parameters_set():
            raise ValueError(self.context.parameter_error_message())
        self.encoder: Any = (seal.BatchEncoder if self.is_exact else seal.CKKSEncoder)(self.context)
        self.slots: int = self.encoder.slot_count()
        self.generator, self.public_key = self.keygen()
        self.encryptor = seal.Encryptor(self.context, self.public_key)
        self.decryptor = seal.Decryptor(self.context, self.generator.secret_key())
        self.evaluator = seal.Evaluator(self.context)

    def keygen(self) -> tuple[seal.KeyGenerator, seal.PublicKey]:
        generator = seal.KeyGenerator(self.context)
        return generator, generator.create_public_key()

    def seeded(self, label: str, count: int) -> Vector:
        return np.array(seeded(label, count), np.int64 if self.is_exact else np.float64)

    def encode(self, values: Vector) -> seal.Plaintext:
        scale = () if self.is_exact else (2.0 ** self.facts["scale_bits"],)
        plaintext: seal.Plaintext = self.encoder.encode(values, *scale)
        return plaintext

    def decode(self, plaintext: seal.Plaintext) -> Vector:
        decode = self.encoder.decode_uint64 if self.is_exact else self.encoder.decode
        return np.asarray(decode(plaintext))

    def pack(self, values: Vector) -> list[seal.Plaintext]:
        starts = range(0, len(values), self.slots)
        return [self.encode(values[start : start + self.slots]) for start in starts]

    def rotate(self, value: seal.Ciphertext, step: int, keys: seal.GaloisKeys) -> seal.Ciphertext:
        """BFV's and BGV's slots form two rows, which step 0 swaps."""
        if not self.is_exact:
            return self.evaluator.rotate_vector(value, step, keys)
        if step == 0:
            return self.evaluator.rotate_columns(value, keys)
        return self.evaluator.rotate_rows(value, step, keys)


def rotation_keys(generator: seal.KeyGenerator, steps: list[int]) -> seal.GaloisKeys:
    keys = seal.GaloisKeys()
    generator.create_galois_keys(steps, keys)
    return keys


def size(*objects: Any) -> int:
    return sum(len(each.to_string()) for each in objects)


def plan_operations(plan: Plan, scheme: str, log_n: int) -> None:
    """Each operation on full ciphertexts, at one of the standard sizes."""
    he = Instance(scheme, log_n, seal.CoeffModulus.BFVDefault(2**log_n), LARGEST**2)
    evaluator, generator = he.evaluator, he.generator
    x, w = he.seeded("values", he.slots), he.seeded("weights", he.slots)
    rotated = np.roll(x.reshape(2 if he.is_exact else 1, -1), -1, axis=1).ravel()
    plain_x, plain_w = he.encode(x), he.encode(w)
    a, b = he.encryptor.encrypt(plain_x), he.encryptor.encrypt(plain_w)
    product = evaluator.multiply(a, b)
    relin, rotation = generator.create_relin_keys(), rotation_keys(generator, [1])
    tolerance = 0 if he.is_exact else SLOT_TOLERANCE * LARGEST**2

    def holds(plaintext: seal.Plaintext, expected: Vector) -> bool:
        return bool(np.abs(he.decode(plaintext) - expected).max() <= tolerance)

    def hides(ciphertext: seal.Ciphertext, expected: Vector) -> bool:
        return holds(he.decryptor.decrypt(ciphertext), expected)

    def keys_work(keys: tuple[seal.KeyGenerator, seal.PublicKey]) -> bool:
        ciphertext = seal.Encryptor(he.context, keys[1]).encrypt(plain_x)
        return holds(seal.Decryptor(he.context, keys[0].secret_key()).decrypt(ciphertext), x)

    case = {"scheme": scheme, "preset": he.name}
    plan.time(case, "keygen", he.keygen, keys_work)
    plan.time(
        case,
        "relinearisation_keygen",
        generator.create_relin_keys,
        lambda keys: hides(evaluator.relinearize(product, keys), x * w),
    )
    plan.time(
        case,
        "rotation_keygen",
        lambda: rotation_keys(generator, [1]),
        lambda keys: hides(he.rotate(a, 1, keys), rotated),
    )
    plan.time(case, "encode", lambda: he.encode(x), lambda out: holds(out, x))
    plan.time(case, "encrypt", lambda: he.encryptor.encrypt(plain_x), lambda out: hides(out, x))
    plan.time(case, "add", lambda: evaluator.add(a, b), lambda out: hides(out, x + w))
    for name, call in {
        "multiply_constant": lambda: evaluator.multiply_plain(a, plain_w),
        "multiply": lambda: evaluator.multiply(a, b),
        "relinearise": lambda: evaluator.relinearize(product, relin),
    }.items():
        plan.time(case, name, call, lambda out: hides(out, x * w))
    plan.time(case, "rotate", lambda: he.rotate(a, 1, rotation), lambda out: hides(out, rotated))
    plan.time(case, "decrypt", lambda: he.decryptor.decrypt(a), lambda out: holds(out, x))
    plan.time(case, "empty_call", lambda: he.encoder.slot_count(), lambda out: out == he.slots)
    sizes = {
        "secret_key": size(generator.secret_key()),
        "public_key": size(he.public_key),
        "relinearisation_key": size(relin),
        "rotation_key": size(rotation),
        "ciphertext": size(a),
    }
    facts = {"slots": he.slots, "bytes": sizes, "expansion": size(a) / he.slots}
    plan.cases.append(case | he.facts | facts)


class Job:
    """One workload under one instance: the owner's steps and the server's."""

    def __init__(self, he: Instance, workload: Workload) -> None:
        self.he, self.workload, self.expected = he, workload, workload.outputs()
        self.values, self.weights = (he.seeded(name, workload.n) for name in ("values", "weights"))
        # Adding rotations by 1, 2, 4 and so on gathers all the slots in use into the first.
        self.steps = [2**i for i in range((min(workload.n, he.slots) - 1).bit_length())]
        if he.is_exact and self.steps[-1] == he.slots // 2:
            self.steps[-1] = 0
        self.keys = self.evaluation_keys(he.generator)
        self.worst_error = 0.0

    def evaluation_keys(self, generator: seal.KeyGenerator) -> list[Any]:
        rotation = rotation_keys(generator, self.steps)
        return [rotation] if self.workload.is_linear else [rotation, generator.create_relin_keys()]

    def keygen(self) -> tuple[seal.KeyGenerator, seal.PublicKey, list[Any]]:
        generator, public_key = self.he.keygen()
        return generator, public_key, self.evaluation_keys(generator)

    def encrypt(self, encryptor: seal.Encryptor) -> Ciphertexts:
        return [encryptor.encrypt(plaintext) for plaintext in self.he.pack(self.values)]

    def evaluate(self, data: Ciphertexts, keys: list[Any]) -> Ciphertexts:
        evaluator = self.he.evaluator

        def gather(total: seal.Ciphertext) -> seal.Ciphertext:
            for step in self.steps:
                evaluator.add_inplace(total, self.he.rotate(total, step, keys[0]))
            return total

        if self.workload.is_linear:
            terms = map(evaluator.multiply_plain, data, self.he.pack(self.weights))
            return [gather(reduce(evaluator.add, terms))]
        squares = evaluator.relinearize(reduce(evaluator.add, map(evaluator.square, data)), keys[1])
        square_of_sum = evaluator.square(gather(evaluator.add_many(data)))
        return [gather(squares), evaluator.relinearize(square_of_sum, keys[1])]

    def decrypt(self, results: Ciphertexts, decryptor: seal.Decryptor) -> list[float]:
        return [self.he.decode(decryptor.decrypt(result))[0].item() for result in results]

    def is_right(self, outputs: list[float]) -> bool:
        error = max(abs(got - y) / y for got, y in zip(outputs, self.expected, strict=True))
        self.worst_error = max(self.worst_error, error)
        return error <= (0 if self.he.is_exact else TOLERANCE)

    def works_with_room(self) -> bool:
        he = self.he
        results = self.evaluate(self.encrypt(he.encryptor), self.keys)
        if not self.is_right(self.decrypt(results, he.decryptor)):
            return False
        if he.is_exact:
            budget: int = min(map(he.decryptor.invariant_noise_budget, results))
            return budget >= SPARE_NOISE_BITS
        # One slot's error can be small by luck. The imaginary parts, all zero but for noise,
        # give many samples of it.
        for result, y in zip(results, self.expected, strict=True):
            noise = np.abs(he.encoder.decode_complex(he.decryptor.decrypt(result)).imag).max()
            if noise * 2**SPARE_NOISE_BITS > TOLERANCE * y:
                return False
        return True


def candidates(scheme: str, bound: int) -> Iterator[Instance]:
    """By ring degree, then by the number of primes, which are as wide as the standard allows."""
    for log_n, log_q in STANDARD.items():
        for count in range(2, log_q // 60 + 3):
            primes = seal.CoeffModulus.Create(2**log_n, [min(60, log_q // count)] * count)
            if sum(prime.bit_count() for prime in primes[:-1]) > bound.bit_length() + 4:
                yield Instance(scheme, log_n, primes, bound)


def smallest_job(scheme: str, workload: Workload) -> Job:
    for he in candidates(scheme, workload.bound()):
        if (job := Job(he, workload)).works_with_room():
            return job
    raise BenchError(f"no parameters of {scheme} compute {workload.name} at n = {workload.n}")


def plan_workload(plan: Plan, scheme: str, workload: Workload) -> None:
    job = smallest_job(scheme, workload)
    he = job.he
    data = job.encrypt(he.encryptor)
    results = job.evaluate(data, job.keys)
    case = {"scheme": scheme, "preset": he.name, "workload": workload.name, "n": workload.n}
    sizes = {"evaluation_key": size(*job.keys), "upload": size(*data), "download": size(*results)}
    facts = case | he.facts | {"bytes": sizes}
    plan.cases.append(facts)

    def is_right(outputs: list[float]) -> bool:
        verdict = job.is_right(outputs)
        facts["relative_error"] = job.worst_error
        return verdict

    def opens(results: Ciphertexts, decryptor: seal.Decryptor = he.decryptor) -> bool:
        return is_right(job.decrypt(results, decryptor))

    def keys_work(keys: tuple[seal.KeyGenerator, seal.PublicKey, list[Any]]) -> bool:
        results = job.evaluate(job.encrypt(seal.Encryptor(he.context, keys[1])), keys[2])
        return opens(results, seal.Decryptor(he.context, keys[0].secret_key()))

    plan.time(case, "keygen", job.keygen, keys_work)
    plan.time(
        case,
        "encrypt",
        lambda: job.encrypt(he.encryptor),
        lambda fresh: opens(job.evaluate(fresh, job.keys)),
    )
    plan.time(case, "eval", lambda: job.evaluate(data, job.keys), opens)
    plan.time(case, "decrypt", lambda: job.decrypt(results, he.decryptor), is_right)
