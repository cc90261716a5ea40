"""Pump sampler: f = g/S, and E 1/S is the integral of the Laplace transform of S."""

import numpy as np
from scipy import integrate

from answer import Answer
from extremum import at_infinity, half_line, on_line

SHAPES, TIMES = np.array([2.8, 5.8]), np.array([1.0, 2.0])
SHAPE, HYPER_RATE = 3.7, 1.0


def transform(t: float, beta: float) -> float:
    return np.exp(-HYPER_RATE * t) * np.prod((1 + t / (TIMES + beta)) ** -SHAPES)


def ratio(beta: float) -> float:
    """f increases, so E Df is the derivative of E f in beta."""

    def derivative(t: float) -> float:
        rates = TIMES + beta
        return transform(t, beta) * np.sum(SHAPES * t / (rates * (rates + t)))

    return SHAPE * integrate.quad(derivative, 0, np.inf, epsabs=1e-12)[0]


def answer() -> Answer:
    worst = [on_line(ratio, half_line(6, 1e3)), at_infinity(0)]
    first = SHAPE * integrate.quad(transform, 0, np.inf, (0,), epsabs=1e-12)[0]
    return Answer("r", worst, first, 1)
