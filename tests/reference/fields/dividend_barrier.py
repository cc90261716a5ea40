"""Surplus under a dividend barrier, in terms of the gap y = barrier - u."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, half_line, on_line
from quadrature import Array, Values, expect

PREMIUM, CHANCE, SHIFT = 1.2, 0.25, 5.0
CLAIM = stats.pareto(2.8, scale=2)


def weight(y: Values) -> Values:
    return (y + SHIFT) ** 1.5


def margin(y: float) -> float:
    """(V - KV)/V^(1/3). Every claim exceeds the premium, so only a quiet year pays out."""
    quiet = weight(y - PREMIUM) if y >= PREMIUM else 0
    hit = expect(CLAIM, lambda claim: weight(y + claim - PREMIUM))
    return (weight(y) - (1 - CHANCE) * quiet - CHANCE * hit) / np.sqrt(y + SHIFT)


def length(claim: Array) -> Array:
    return ((claim - PREMIUM + SHIFT) ** 2.5 - SHIFT**2.5) / 2.5


def answer() -> Answer:
    finite = on_line(lambda y: -margin(y), half_line(20, 1e5), [PREMIUM]).negated()
    limit = 1.5 * (PREMIUM - CHANCE * CLAIM.mean())
    return Answer(
        "delta", [finite, at_infinity(limit)], CHANCE * expect(CLAIM, length), 1
    )
