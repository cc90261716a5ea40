"""Moran's dam. The slope is 1 unless the dam empties or spills, and then 0."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import on_line
from quadrature import Array, Values, expect, segment

CAPACITY, DRAFT = 4.0, 1.0
INFLOW = stats.gamma(0.6, scale=1 / 0.6)


def weight(s: Values) -> Values:
    return 1 + 0.5 * np.sin(np.pi * s / CAPACITY)


def ratio(s: float) -> float:
    empty, full = DRAFT - s, CAPACITY + DRAFT - s
    mean = expect(
        INFLOW,
        lambda a: ((empty <= a) & (a <= full)) * weight(s + a - DRAFT),
        [empty, full],
    )
    return mean / weight(s)


def length(inflow: Array) -> Array:
    return segment(weight, CAPACITY, np.minimum(CAPACITY + inflow - DRAFT, CAPACITY))


def answer() -> Answer:
    worst = on_line(ratio, np.linspace(0, CAPACITY, 81), [DRAFT])
    return Answer("r", [worst], expect(INFLOW, length, [DRAFT]), 1)
