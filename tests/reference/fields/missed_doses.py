"""Michaelis-Menten elimination, by the generating function of the binomial law."""

import numpy as np

from answer import Answer
from extremum import at_infinity, half_line, on_line

VMAX, KM, THETA = 4.0, 5.0, 0.3
GROWTH = (0.2 + 0.8 * np.exp(THETA)) ** 3


def ratio(c: float) -> float:
    slope = 1 - VMAX * KM / (KM + c) ** 2
    return slope * np.exp(-THETA * VMAX * c / (KM + c)) * GROWTH


def answer() -> Answer:
    limit = np.exp(-THETA * VMAX) * GROWTH
    worst = [on_line(ratio, half_line(20, 1e6)), at_infinity(limit)]
    return Answer("r", worst, (GROWTH - 1) / THETA, 1)
