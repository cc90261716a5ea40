"""Beverton-Holt recruitment. The slope, and KV/V with it, tends to 0."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Array, Values, expect

R, IMMIGRATION, SIGMA, START = 2.5, 0.05, 0.6, 0.1
YEAR = stats.lognorm(SIGMA, scale=np.exp(-(SIGMA**2) / 2))


def step(n: float, year: Array) -> Array:
    return IMMIGRATION + year * R * n / (1 + n)


def weight(n: Values) -> Values:
    return 1 + 4 * n**-0.75


def ratio(n: float) -> float:
    mean = expect(YEAR, lambda year: year * weight(step(n, year)))
    return R / (1 + n) ** 2 * mean / weight(n)


def length(year: Array) -> Array:
    end = step(START, year)
    return np.abs(end - START + 16 * (end**0.25 - START**0.25))


def answer() -> Answer:
    still = (START - IMMIGRATION) * (1 + START) / (R * START)
    worst = [on_line(ratio, IMMIGRATION + half_line(2, 1e3)), at_infinity(0)]
    return Answer("r", worst, expect(YEAR, length, [still]), 1)
