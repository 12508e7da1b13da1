"""Random choices that are the same on any machine, for good."""

import hashlib
from itertools import count

Row = tuple[int, ...]


class Draws:
    """Random choices that depend on nothing but a text."""

    def __init__(self, text: str) -> None:
        self._digests = (hashlib.sha256(f"{n}:{text}".encode()).digest() for n in count())

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int.from_bytes(next(self._digests), "big") % (high - low + 1)

    def several(self, n: int, low: int, high: int) -> Row:
        """n such numbers, perhaps with repeats."""
        return tuple(self.between(low, high) for _ in range(n))

    def labels(self, n: int) -> Row:
        """n labels, each +1 or −1."""
        return tuple(2 * bit - 1 for bit in self.several(n, 0, 1))
