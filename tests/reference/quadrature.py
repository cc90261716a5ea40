"""Expectations and line integrals by the tanh-sinh rule. Accurate, but not rigorous."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Law = Any  # a frozen continuous law of scipy.stats
Values = Any  # a float, or an array of them

# The nodes come within 1e-120 of 0, which a barely integrable power needs.
_STEP = 1 / 32
_GRID = _STEP * np.arange(-166, 167)
NODES: Array = 1 / (1 + np.exp(-np.pi * np.sinh(_GRID)))
WEIGHTS: Array = _STEP * np.pi * np.cosh(_GRID) * NODES * NODES[::-1]


def expect(
    law: Law, g: Callable[[Array], Values], breaks: Iterable[float] = ()
) -> float:
    """E g(Z), where g is smooth between the breaks.

    The variable of integration is the probability of the nearer tail, so that
    a singular density and a heavy tail both become an end of a finite interval.
    """
    cuts = np.array(list(breaks))
    total = 0.0
    for tail, quantile in ((law.cdf, law.ppf), (law.sf, law.isf)):
        ends = sorted({0.0, 0.5, *(p for p in tail(cuts) if 1e-60 < p < 0.5)})
        for low, high in pairwise(ends):
            values = g(quantile(low + (high - low) * NODES))
            total += (high - low) * float(np.sum(WEIGHTS * values))
    return total


def segment(weight: Callable[[Array], Values], start: float, end: Array) -> Array:
    """The integral of a smooth weight from a point on the line to each end."""
    points = start + np.multiply.outer(end - start, NODES)
    return np.abs(end - start) * (weight(points) @ WEIGHTS)
