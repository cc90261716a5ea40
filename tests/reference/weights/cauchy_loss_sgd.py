"""SGD under the Cauchy loss. K is a sum over the three observations."""

import numpy as np

from quadrature import Array
from spectrum import Limit, limit

RATE, DECAY = 0.5, 0.1
DATA = np.array([-1, 0.2, 2])


def step(m: Array) -> tuple[Array, Array]:
    error = m - DATA
    gradient = error / (1 + error**2) + DECAY * m
    curvature = (1 - error**2) / (1 + error**2) ** 2 + DECAY
    return m - RATE * gradient, np.abs(1 - RATE * curvature) / len(DATA)


def answer() -> Limit:
    return limit(step, -3, 3)
