"""Fork-join queue. The branches are independent, and the slope is 0 if both empty."""

from functools import cache

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_plane
from quadrature import Law, expect

ERLANG, PARETO = stats.gamma(2, scale=1 / 3), stats.pareto(4, scale=1 / 2)


@cache
def moment(law: Law, x: float, power: int) -> float:
    """E max(x + service - 1, 0)^power."""
    return expect(law, lambda s: np.maximum(x + s - 1, 0) ** power, [1 - x])


def margin(x: float, y: float) -> float:
    """(V - KV)/sqrt(V)."""
    weight = 2 + (x + 1) ** 2 + (y + 1) ** 2
    mean = 4 + sum(
        moment(law, w, 2) + 2 * moment(law, w, 1)
        for law, w in ((ERLANG, x), (PARETO, y))
    )
    both_empty = ERLANG.cdf(1 - x) * PARETO.cdf(1 - y) if max(x, y) < 1 else 0
    return (weight - mean + 4 * both_empty) / np.sqrt(weight)


def first_step() -> float:
    """E (a + b)(4 + a + b + (a^2 + b^2)/3) for the step (a, b) from the origin."""
    a1, a2, a3 = (moment(ERLANG, 0, power) for power in (1, 2, 3))
    b1, b2, b3 = (moment(PARETO, 0, power) for power in (1, 2, 3))
    return 4 * (a1 + b1) + a2 + 2 * a1 * b1 + b2 + (a3 + a2 * b1 + a1 * b2 + b3) / 3


def answer() -> Answer:
    grid = half_line(3, 1e4)
    finite = on_plane(np.vectorize(lambda x, y: -margin(x, y)), grid, grid).negated()
    # Along the direction (c, s) the margin tends to 2 (c drift_x + s drift_y).
    limit = 2 * min(1 - ERLANG.mean(), 1 - PARETO.mean())
    return Answer("delta", [finite, at_infinity(limit)], first_step(), 1)
