"""Robust SGD. The Jacobian is a multiple of the identity plus a symmetric rank one."""

from pathlib import Path

import numpy as np

from answer import Answer
from extremum import at_infinity, on_plane
from quadrature import Values

STEP, KEEP = 0.2, 1 - 0.2 * 0.3
DATA = Path(__file__).resolve().parents[2] / "cases" / "networks" / "line.csv"
T, Y = np.loadtxt(DATA, delimiter=",", skiprows=1, unpack=True)


def ratio(a: Values, b: Values) -> Values:
    miss = np.expand_dims(a, -1) + np.multiply.outer(b, T) - Y
    curvature = (1 - miss**2) / (1 + miss**2) ** 2
    along = np.abs(KEEP - STEP * curvature * (1 + T * T))
    return np.maximum(KEEP, along).mean(axis=-1)


def answer() -> Answer:
    grid = np.linspace(-15, 15, 301)
    # The t are distinct, so far out at most one row keeps a bounded residual, and
    # the curvature of the loss is at least -1/8.
    limit = KEEP + STEP * np.max(1 + T * T) / 8 / len(T)
    first = np.mean(STEP * np.abs(Y) / (1 + Y * Y) * np.hypot(1, T))
    return Answer("r", [on_plane(ratio, grid, grid), at_infinity(limit)], first, 1)
