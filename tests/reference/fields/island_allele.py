"""Selection and migration. Each answer is the worst over the migration rate m."""

import numpy as np
from scipy import special, stats

from answer import Answer
from extremum import on_line, on_plane
from quadrature import Values, expect, segment

S, START = 0.3, 0.5
RATES = np.linspace(0.15, 0.4, 11)
# The Gauss rule of the beta(1/2, 3/2) law, on [-1, 1].
NODES, MASSES = special.roots_jacobi(80, 1 / 2, -1 / 2)


def step(p: float, m: float, migrants: Values) -> Values:
    return (1 - m) * (1 + S) * p / (1 + S * p) + m * migrants


def weight(p: Values) -> Values:
    return 1 + np.log(1 + 1 / (p + 0.02))


def ratio(p: float, m: float) -> float:
    slope = (1 - m) * (1 + S) / (1 + S * p) ** 2
    mean = MASSES @ weight(step(p, m, (1 + NODES) / 2)) / MASSES.sum()
    return slope * mean / weight(p)


def first_step(m: float) -> float:
    still = (START - step(START, m, 0)) / m
    return expect(
        stats.beta(1 / 2, 3 / 2),
        lambda q: segment(weight, START, step(START, m, q)),
        [still],
    )


def answer() -> Answer:
    worst = on_plane(np.vectorize(ratio), np.linspace(0, 1, 101), RATES)
    return Answer("r", [worst], on_line(first_step, RATES).value, weight(1))
