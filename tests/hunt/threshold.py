"""The level at which a claim turns from false to true: a scan, then a zoom on its peaks."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from expectation import expect
from expr import Expr
from laws import Array
from problem import Point, Problem, Range, Setting

PEAKS = 3
FAR = [1e3, 1e4, 1e6, 1e9]
REMOTE = 1e120  # a ratio of logarithms is still far from its limit at the last of those
PERIOD = 80 * np.pi  # common to the waves in any script


class Peak(NamedTuple):
    level: float
    point: Point


def threshold(problem: Problem, margin: float) -> Peak | None:
    """None if no constant is worth claiming, or the reference is too rough to tell."""
    setting = problem.setting
    is_slow = problem.constant == "rate" and _has(problem.score, "log")
    peak = supremum(problem.score, setting, problem.admits, is_slow)
    if peak is None:
        return None
    if problem.side and not supremum(problem.side, setting, lambda v: v < 1 + 1e-9):
        return None
    point = np.array([list(peak.point.values())])
    # A peak far out stands for a limit only if the score has settled.
    nearer = np.where(
        abs(point) > 1e5, point - np.round(0.9 * point / PERIOD) * PERIOD, point
    )
    nearer = np.where(abs(point) > 10 * FAR[-1], np.sign(point) * FAR[-1], nearer)
    levels = expect(problem.score, setting, np.vstack([point, nearer]), fineness=6)
    if not abs(levels - peak.level).max() < margin * problem.scale(peak.level) / 10:
        return None
    return Peak(float(levels[0]), peak.point)


def supremum(
    e: Expr, setting: Setting, wanted: Callable[[float], bool], is_slow: bool = False
) -> Peak | None:
    """The supremum of E e over the box, unless it turns out not to be `wanted`."""
    waves = _has(e, "sin", "cos")
    size = {1: 80, 2: 18}[len(setting.states)] // (1 + len(setting.params))
    axes = [_axis(ends, size, waves, is_slow) for ends in setting.states.values()]
    axes += [np.linspace(*ends, 3) for ends in setting.params.values()]

    def locate(places: Array) -> Array:
        """Points, from fractional positions along the axes."""
        columns = [
            np.sinh(np.interp(p, np.arange(len(axis)), np.arcsinh(axis)))
            for p, axis in zip(places.T, axes, strict=True)
        ]
        return np.clip(np.stack(columns, axis=1), *np.array([*setting.box.values()]).T)

    def heights(places: Array) -> Array:
        # The offset keeps off the kinks, where a forward derivative may mix two pieces.
        offset = 1e-9 * np.sqrt(np.arange(2, 2 + len(axes)))
        np.clip(places + offset, offset, ends - offset, out=places)
        return expect(e, setting, locate(places))

    shape = [len(axis) for axis in axes]
    ends = np.array(shape) - 1
    grid = np.indices(shape, dtype=float).reshape(len(axes), -1).T.copy()
    scan = heights(grid)
    if not np.isfinite(scan).all() or not wanted(scan.max()):
        return None
    tops = np.flatnonzero(scan == ndimage.maximum_filter(scan.reshape(shape), 3).flat)
    centres = grid[tops[np.argsort(-scan[tops])[:PEAKS]]]
    side, shrink, rounds = (17, 8, 6) if len(axes) == 1 else (5, 2, 13)
    stencil = np.array([*itertools.product(np.linspace(-1, 1, side), repeat=len(axes))])
    level, best = scan.max(), grid[scan.argmax()]
    for step in range(rounds):
        places = (centres[:, None] + stencil / shrink**step).reshape(-1, len(axes))
        values = heights(places)
        if values.max() > level:
            level, best = values.max(), places[values.argmax()]
        winners = values.reshape(len(centres), -1).argmax(axis=1)
        centres = places[winners + len(stencil) * np.arange(len(centres))]
    if not wanted(level):
        return None
    point = dict(zip(setting.box, locate(best[None])[0].tolist(), strict=True))
    return Peak(float(level), point)


def _has(e: Expr, *ops: str) -> bool:
    return any(node.op in ops for node in e.nodes())


def _axis(ends: Range, size: int, waves: bool, is_slow: bool) -> Array:
    low, high = ends
    if np.isfinite(ends).all():
        return np.linspace(low, high, size + 1)
    near = np.sinh(np.linspace(0, 3.5, size // 2 + 1))
    far = [[30, 100], FAR, 1e7 + np.linspace(0, 7, size // 4) if waves else [2e6]]
    far.append(REMOTE * np.arange(1, 1 + is_slow * (size // 4 if waves else 1)))
    half = np.unique(np.concatenate([near, *far]))
    return low + half if np.isfinite(low) else np.concatenate([-half[:0:-1], half])
