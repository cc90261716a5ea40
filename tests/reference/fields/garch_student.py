"""GARCH(1, 1): f = omega + A h, so KV/V tends to E A^(1 + power)."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Array, expect

OMEGA, ALPHA, BETA, NU, POWER, START = 0.05, 0.1, 0.85, 6, 0.4, 1.0
SCALE = ALPHA * (NU - 2) / NU
SHOCK = stats.t(NU)


def gain(t: Array) -> Array:
    return SCALE * t * t + BETA


def ratio(h: float) -> float:
    return expect(
        SHOCK, lambda t: gain(t) * ((1 + OMEGA + gain(t) * h) / (1 + h)) ** POWER
    )


def length(t: Array) -> Array:
    end = OMEGA + gain(t) * START
    return np.abs((1 + end) ** (1 + POWER) - (1 + START) ** (1 + POWER)) / (1 + POWER)


def answer() -> Answer:
    limit = expect(SHOCK, lambda t: gain(t) ** (1 + POWER))
    still = np.sqrt((1 - OMEGA / START - BETA) / SCALE)
    worst = [on_line(ratio, half_line(10, 1e6)), at_infinity(limit)]
    return Answer("r", worst, expect(SHOCK, length, [-still, still]), 1)
