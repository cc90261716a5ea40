"""Three lakes. The scaled column sums are 1 - p/3, 1 - q/2 and 1 - s at every state."""

import numpy as np
from scipy import integrate, stats

from answer import Answer
from extremum import Extremum


def survival(t: float) -> float:
    """P(min(p/3, q/2, s) > t)."""
    return (
        stats.beta.sf(3 * t, 4, 4) * stats.beta.sf(2 * t, 3, 5) * stats.beta.sf(t, 2, 6)
    )


def answer() -> Answer:
    rate = 1 - integrate.quad(survival, 0, 1 / 3)[0]
    return Answer("r", [Extremum(rate, "every state")], 3 * np.exp(1 / 8), 1)
