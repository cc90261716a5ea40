"""Sediment store. At the seam the slope is that of the right piece, 1."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Values, expect

CAPACITY, SEAM = 2.0, np.sqrt(20) - 2
SLIDE = stats.weibull_min(0.6, scale=0.7)


def log_weight(s: Values) -> Values:
    return np.cbrt(2 + s)


def margin(s: float) -> float:
    """(1 - KV/V) log(V)^2."""
    transport, slope = (
        (s / 2 + s * s / 8, abs(1 / 2 - s / 4)) if s < SEAM else (CAPACITY, 1)
    )
    growth = expect(
        SLIDE, lambda z: np.expm1(log_weight(s - transport + z) - log_weight(s))
    )
    return (1 - slope - slope * growth) * log_weight(s) ** 2


def primitive(s: Values) -> Values:
    t = log_weight(s)
    return 3 * np.exp(t) * (t * t - 2 * t + 2)


def answer() -> Answer:
    finite = on_line(lambda s: -margin(s), half_line(20, 1e7), [SEAM]).negated()
    limit = (CAPACITY - SLIDE.mean()) / 3
    first = expect(SLIDE, primitive) - primitive(0)
    return Answer("delta", [finite, at_infinity(limit)], first, 1)
