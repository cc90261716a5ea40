"""Managed float. The margin is even, and grows like sqrt(log x) far out."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Values, expect, segment

STRENGTH, START = 0.6, 1.0
SHOCK = stats.t(5, scale=0.5)


def lower(x: Values) -> Values:
    return np.sqrt(4 + x * x)


def weight(x: Values) -> Values:
    return (4 + x * x) ** 1.5 * np.log(4 + x * x)


def skeleton(x: float) -> float:
    return x - STRENGTH * np.tanh(x)


def kernel(h: Callable[[Values], Values], x: float) -> float:
    slope, centre = 1 - STRENGTH * (1 - np.tanh(x) ** 2), skeleton(x)
    return slope * expect(SHOCK, lambda z: h(centre + z), [-centre])


def margin(x: float) -> float:
    return (weight(x) - kernel(weight, x)) / np.sqrt(lower(x) * weight(x))


def answer() -> Answer:
    grid = half_line(8, 1e4)
    # KU - U tends to -STRENGTH.
    assert on_line(lambda x: kernel(lower, x) - lower(x), grid).value < 0
    finite = on_line(lambda x: -margin(x), grid).negated()
    centre = skeleton(START)
    first = expect(
        SHOCK, lambda z: segment(weight, START, centre + z), [START - centre]
    )
    return Answer("delta", [finite, at_infinity(np.inf)], first, lower(0))
