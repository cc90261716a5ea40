"""A recurrent unit with a uniform input."""

import numpy as np
from scipy import stats

from quadrature import Array
from spectrum import Limit, draws, limit

GAIN, LOW, HIGH = 1.5, -0.8, 1.0


def step(a: Array) -> tuple[Array, Array]:
    drive, mass = draws(stats.uniform(LOW, HIGH - LOW), LOW, HIGH)
    image = np.tanh(GAIN * a + drive)
    return image, mass * GAIN * (1 - image**2)


def answer() -> Limit:
    return limit(step, -1, 1)
