"""An ESTAR process. Only the shocks that end in the window are integrated."""

import numpy as np
from scipy import stats

from quadrature import Array
from spectrum import Limit, draws, limit

SHOCK = stats.t(5, scale=0.4)
WINDOW = 10.0


def step(q: Array) -> tuple[Array, Array]:
    near = 0.7 * np.exp(-(q**2))
    mean = q * (0.5 + near)
    shock, mass = draws(SHOCK, -WINDOW - mean, WINDOW - mean)
    return mean + shock, mass * np.abs(0.5 + near * (1 - 2 * q**2))


def answer() -> Limit:
    return limit(step, -WINDOW, WINDOW)
