"""Langevin sampling of log-odds. Far out it is a random walk with a drift."""

import numpy as np
from scipy import special, stats

from quadrature import Array
from spectrum import Limit, draws, limit

H = 0.1


def step(theta: Array) -> tuple[Array, Array]:
    p = special.expit(theta)
    z, mass = draws(stats.norm(), -8, 8)
    image = theta - H * (10 * p - 3) + np.sqrt(2 * H) * z
    return image, mass * (1 - 10 * H * p * (1 - p))


def answer() -> Limit:
    return limit(step, -12, 8)
