"""Wealth tax. With f = g(gross w + wage), Df V(f) is gross times a derivative in wage."""

import numpy as np
from scipy import integrate, stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Array, Values, expect

SAVING, ALLOWANCE, TAX, START = 0.85, 8.0, 0.1, 10.0
LOW, HIGH = 0.5, 1.5
GROSS = stats.lognorm(0.2, scale=np.exp(0.03))


def kept(y: Values) -> Values:
    return SAVING * (y - TAX * np.maximum(y - ALLOWANCE, 0))


def primitive(w: Values) -> Values:
    return (10 + w) ** 1.5 / 1.5


def ratio(w: float) -> float:
    def over_wage(gross: Array) -> Array:
        low, high = (primitive(kept(gross * w + wage)) for wage in (LOW, HIGH))
        return gross * (high - low) / (HIGH - LOW)

    breaks = [(ALLOWANCE - wage) / w for wage in (LOW, HIGH) if w > 0]
    return expect(GROSS, over_wage, breaks) / np.sqrt(10 + w)


def first_step_given(wage: float) -> float:
    still = ALLOWANCE + (START / SAVING - ALLOWANCE) / (1 - TAX)
    return expect(
        GROSS,
        lambda gross: np.abs(primitive(kept(gross * START + wage)) - primitive(START)),
        [(y - wage) / START for y in (ALLOWANCE, still)],
    )


def answer() -> Answer:
    limit = expect(GROSS, lambda gross: (SAVING * (1 - TAX) * gross) ** 1.5)
    worst = [on_line(ratio, half_line(20, 1e5)), at_infinity(limit)]
    first = integrate.quad(first_step_given, LOW, HIGH)[0] / (HIGH - LOW)
    return Answer("r", worst, first, np.sqrt(10))
