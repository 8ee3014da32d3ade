"""The main benchmark's programs and seeded values, as crates/harness defines them."""

from dataclasses import dataclass

from blake3 import blake3

LARGEST = 255


def seeded(label: str, count: int) -> list[int]:
    """The first `count` bytes of `Seed::derive(context, [label]).stream("bytes", 0)`."""
    part = len(label).to_bytes(8, "little") + label.encode()
    seed = blake3(part, derive_key_context="hs 1 benchmark workload").digest()
    return list(blake3(bytes(8) + b"bytes", key=seed).digest(count))


@dataclass(frozen=True)
class Workload:
    """`weighted-sum` is Σ w·x. `variance` is Σ x² and (Σ x)²."""

    name: str
    n: int

    @property
    def is_linear(self) -> bool:
        return self.name == "weighted-sum"

    def bound(self) -> int:
        """The largest output on any 8-bit values: parameters must not depend on the data."""
        return self.n * LARGEST**2 if self.is_linear else (self.n * LARGEST) ** 2

    def outputs(self) -> list[int]:
        values = seeded("values", self.n)
        if self.is_linear:
            return [sum(w * x for w, x in zip(seeded("weights", self.n), values, strict=True))]
        return [sum(x * x for x in values), sum(values) ** 2]


WORKLOADS = [Workload(name, n) for name in ("weighted-sum", "variance") for n in (20, 100_000)]
