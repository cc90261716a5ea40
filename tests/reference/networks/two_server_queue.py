"""M/M/2 workloads in closed form. The slope is 1 unless both servers empty."""

import numpy as np

from answer import Answer
from extremum import at_infinity, half_line, on_line, on_plane
from quadrature import Values

THETA = 1 / 6


def ratio(x: Values, y: Values) -> Values:
    """KV/V, split by where the gap a falls among the workloads u <= v.

    For a > u the first server outlasts the gap with probability exp(u - a), and
    what it has left is exponential(1), for which E exp(THETA .) is boost.
    """
    u, v = np.minimum(x, y), np.maximum(x, y)
    boost = 1 / (1 - THETA)

    def between(rate: float, low: Values, high: Values) -> Values:
        return (np.exp(-rate * low) - np.exp(-rate * high)) / rate

    early = boost * between(1 + 2 * THETA, 0, u)
    middle = np.exp(-THETA * u) * between(1 + THETA, u, v) + (boost - 1) * np.exp(
        -(1 + 2 * THETA) * u
    ) * between(2 + THETA, 0, v - u)
    late = boost * np.exp(u - 2 * v - THETA * (u + v)) / 2
    return early + middle + late


def answer() -> Answer:
    grid = half_line(12, 200)
    limit = on_line(lambda u: ratio(u, np.inf), grid).value
    # From the origin one workload is exponential(1) with probability 1/2, else 0.
    first = 1 / (1 - THETA) / 2
    return Answer("r", [on_plane(ratio, grid, grid), at_infinity(limit)], first, 1)
