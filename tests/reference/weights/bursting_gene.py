"""A self-activating gene. The burst multiplies the slope of the Hill function."""

from scipy import stats

from quadrature import Array
from spectrum import Limit, draws, limit

BURST = stats.gamma(2, scale=1 / 3)


def step(p: Array) -> tuple[Array, Array]:
    burst, mass = draws(BURST, 0, 10)
    image = 0.6 * p + burst * (0.15 + p**2 / (1 + p**2))
    return image, mass * (0.6 + burst * 2 * p / (1 + p**2) ** 2)


def answer() -> Limit:
    return limit(step, 0, 12)
