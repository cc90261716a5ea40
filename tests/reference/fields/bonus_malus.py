"""Bonus-malus premium, in exact fractions. KV/V is a step function.

An unclipped factor m adds sqrt(m) to KV/V. At a kink the unclipped piece counts, so
the supremum is at a kink.
"""

from fractions import Fraction

from scipy import stats

from answer import Answer
from extremum import Extremum

LOWEST, HIGHEST, START = Fraction(1, 2), Fraction(3), Fraction(1)
FACTORS = {
    Fraction(9, 10) * Fraction(5, 4) ** k: stats.poisson.pmf(k, 0.3) for k in range(40)
}


def ratio(premium: Fraction) -> float:
    return sum(
        mass * float(factor) ** 0.5
        for factor, mass in FACTORS.items()
        if LOWEST <= factor * premium <= HIGHEST
    )


def length(factor: Fraction) -> float:
    end = min(max(factor * START, LOWEST), HIGHEST)
    return 2 * abs(float(end) ** 0.5 - float(START) ** 0.5)


def answer() -> Answer:
    kinks = [end / factor for factor in FACTORS for end in (LOWEST, HIGHEST)]
    worst = max(Extremum(ratio(x), str(x)) for x in kinks if LOWEST <= x <= HIGHEST)
    first = sum(mass * length(factor) for factor, mass in FACTORS.items())
    return Answer("r", [worst], first, float(HIGHEST) ** -0.5)
