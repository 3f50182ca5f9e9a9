"""Which frames are also drawn for people."""

import math

RATE = 10


class Glimpses:
    """They go by their stamps, so that each node chooses the same ones."""

    _slot: int | None = None

    def includes(self, stamp: float) -> bool:
        # The offset keeps a simulator's round stamps away from the slots' edges.
        last, self._slot = self._slot, math.floor(stamp * RATE + 0.25)
        return self._slot != last
