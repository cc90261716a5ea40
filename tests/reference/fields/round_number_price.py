"""Price clustering. KV/V is even, and far out it nears a function of period 4."""

import numpy as np
from scipy import stats

from answer import Answer
from extremum import at_infinity, on_line
from quadrature import Values, expect, segment

PHI, PULL, SD, RIPPLE, START = 0.75, 0.06, 0.3, 0.4, 3.0
TURN = 2 * np.pi
SHOCK = stats.norm(0, SD)
NODES, MASSES = np.polynomial.hermite_e.hermegauss(60)


def skeleton(p: float) -> float:
    return PHI * p - PULL * np.sin(TURN * p)


def slope(p: float) -> float:
    return PHI - PULL * TURN * np.cos(TURN * p)


def ripple(p: Values) -> Values:
    return 1 - RIPPLE * np.cos(TURN * p)


def weight(p: Values) -> Values:
    return ripple(p) * (4 + p * p) ** 0.25


def ratio(p: float) -> float:
    mean = MASSES @ weight(skeleton(p) + SD * NODES) / MASSES.sum()
    return slope(p) * mean / weight(p)


def far_ratio(p: float) -> float:
    damping = np.exp(-((TURN * SD) ** 2) / 2)
    mean = 1 - RIPPLE * damping * np.cos(TURN * skeleton(p))
    return slope(p) * np.sqrt(PHI) * mean / ripple(p)


def answer() -> Answer:
    limit = on_line(far_ratio, np.linspace(0, 4, 201)).value
    worst = [on_line(ratio, np.linspace(0, 100, 5001)), at_infinity(limit)]
    centre = skeleton(START)
    first = expect(
        SHOCK, lambda z: segment(weight, START, centre + z), [START - centre]
    )
    return Answer("r", worst, first, weight(0.0))
