"""Suprema on a line and on a plane: a scan, then a polish of its peaks."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import ndimage, optimize

from quadrature import Array, Values


class Extremum(NamedTuple):
    value: float
    where: str

    def negated(self) -> "Extremum":
        return Extremum(-self.value, self.where)


def at_infinity(value: float) -> Extremum:
    return Extremum(value, "infinity")


def half_line(near: float, far: float) -> Array:
    """Evenly spaced points from 0 to near, then ever sparser ones up to far."""
    return np.union1d(np.linspace(0, near, 61), np.geomspace(near, far, 25))


def on_line(
    g: Callable[[float], float], grid: Array, kinks: Iterable[float] = ()
) -> Extremum:
    """The largest g over the span of the grid. Each kink is tried exactly."""
    points = np.union1d(grid, list(kinks))
    values = np.array([g(x) for x in points])
    found = list(zip(values, points, strict=True))
    for i in np.flatnonzero(values == ndimage.maximum_filter1d(values, 3)).tolist():
        bounds = points[max(i - 1, 0)], points[min(i + 1, len(points) - 1)]
        peak = optimize.minimize_scalar(
            lambda x: -g(x), bounds=bounds, options={"xatol": 1e-7}
        )
        found.append((-peak.fun, peak.x))
    value, x = max(found)
    return Extremum(float(value), f"{x:.6g}")


def on_plane(g: Callable[[Values, Values], Values], xs: Array, ys: Array) -> Extremum:
    """The largest g over the box that the grids span; g works on arrays."""
    values = g(*np.meshgrid(xs, ys, indexing="ij"))
    peaks = np.argwhere(values == ndimage.maximum_filter(values, 3))
    found = []
    for i, j in sorted(peaks, key=lambda index: -values[tuple(index)])[:12]:
        peak = optimize.minimize(
            lambda point: -float(g(*point)),
            (xs[i], ys[j]),
            method="Nelder-Mead",
            bounds=((xs[0], xs[-1]), (ys[0], ys[-1])),
            options={"xatol": 1e-8, "fatol": 1e-13},
        )
        found.append((-peak.fun, *peak.x))
    value, x, y = max(found)
    return Extremum(float(value), f"({x:.6g}, {y:.6g})")
