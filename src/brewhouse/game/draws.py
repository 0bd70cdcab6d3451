"""Chance that anyone can recompute once the seed is revealed."""

import hmac
from collections.abc import Sequence

from brewhouse.game.chain import framed

_PURPOSE = b"brewhouse/draw/1"
_SAMPLE_BYTES = 4
_SAMPLES = 1 << 8 * _SAMPLE_BYTES


class FairChance:
    """Draws that follow from the server's seed, the seats' entropy and a label, and nothing else.

    `entropy` is in seat order, and empty for a seat that gave none.
    """

    def __init__(self, seed: bytes, entropy: Sequence[bytes]) -> None:
        self._seed = seed
        self._prefix = framed(_PURPOSE) + len(entropy).to_bytes(4) + b"".join(map(framed, entropy))

    def draw(self, label: str, sides: int) -> int:
        """One of 0 to `sides - 1`, each as likely as the next."""
        if not 0 < sides <= _SAMPLES:
            raise ValueError(f"Can't draw one of {sides} things.")
        message = self._prefix + framed(label.encode())
        # The samples past the last whole multiple of `sides` would favour the low results.
        usable = _SAMPLES - _SAMPLES % sides
        attempt = 0
        while True:
            digest = hmac.digest(self._seed, message + attempt.to_bytes(4), "sha256")
            sample = int.from_bytes(digest[:_SAMPLE_BYTES])
            if sample < usable:
                return sample % sides
            attempt += 1
