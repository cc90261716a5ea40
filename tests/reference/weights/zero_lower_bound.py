"""A policy rate with a floor. The slope is 0 where the floor binds."""

import numpy as np
from scipy import special, stats

from quadrature import Array
from spectrum import Limit, draws, limit

SHOCK = stats.norm(0, 0.6)


def step(i: Array) -> tuple[Array, Array]:
    regime = special.expit(3 * (i - 2))
    mean = 0.6 * i - 0.1 + 1.6 * regime
    shock, mass = draws(SHOCK, np.maximum(-mean, -5), 5)
    return mean + shock, mass * (0.6 + 4.8 * regime * (1 - regime))


def answer() -> Limit:
    return limit(step, 0, 12)
