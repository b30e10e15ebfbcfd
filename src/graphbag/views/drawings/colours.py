"""How a vertex's share of a score is shown."""

from collections.abc import Mapping

import numpy as np

RAISES, LOWERS = (1.0, 0.55, 0.2), (0.35, 0.65, 1.0)  # orange and blue, told apart by most eyes
FAINTEST = 0.15

Colour = tuple[float, ...]
Colours = Mapping[int, Colour]  # by a vertex's position


def lit(scores: np.ndarray) -> Colours:
    strengths = scores / (np.abs(scores).max(initial=0) or 1)
    return {
        place: tuple(1 - abs(strength) * (1 - x) for x in (RAISES if strength > 0 else LOWERS))
        for place, strength in enumerate(strengths.tolist())
        if abs(strength) >= FAINTEST
    }
