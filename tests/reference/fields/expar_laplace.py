"""Exponential autoregression. KV/V is even, and tends to phi."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Array, Values, expect

PHI, PSI, START = 0.5, 0.7, 2.0
SHOCK = stats.laplace(0, 1)


def skeleton(x: float) -> float:
    return (PHI + PSI * np.exp(-x * x)) * x


def weight(x: Values) -> Values:
    return 1 + 2 / (1 + x * x)


def ratio(x: float) -> float:
    slope = abs(PHI + PSI * (1 - 2 * x * x) * np.exp(-x * x))
    centre = skeleton(x)
    return slope * expect(SHOCK, lambda z: weight(centre + z), [-centre]) / weight(x)


def answer() -> Answer:
    centre = skeleton(START)

    def length(z: Array) -> Array:
        end = centre + z
        return np.abs(end - START + 2 * (np.arctan(end) - np.arctan(START)))

    worst = [on_line(ratio, half_line(5, 1e3)), at_infinity(PHI)]
    return Answer("r", worst, expect(SHOCK, length, [START - centre]), 1)
