"""Kinetic Langevin. V is quadratic and the noise additive, so KV has a closed form."""

import numpy as np
from scipy import linalg, stats

from answer import Answer
from extremum import at_infinity, on_plane
from quadrature import Array, Values, expect

H, FRICTION, RIPPLE, BASE = 0.25, 2.0, 0.3, 20.0
START = np.array([2.0, 0.0])
SCALE = np.array([[1, 0.5], [0, 0.7]])
FORM = np.array([[1, 0.5], [0.5, 1]])
KICK = np.sqrt(2 * FRICTION * H) * np.array([H, 1])


def skeleton(x: Values, v: Values) -> tuple[Values, Values]:
    velocity = (1 - FRICTION * H) * v - H * (x + RIPPLE * np.sin(x))
    return x + H * velocity, velocity


def weight(x: Values, v: Values) -> Values:
    return BASE + x * x + x * v + v * v


def jacobian(curvature: Values) -> Array:
    free = np.array([[1, H * (1 - FRICTION * H)], [0, 1 - FRICTION * H]])
    return free - np.multiply.outer(curvature, np.array([[H * H, 0], [H, 0]]))


def slope(x: Values) -> Values:
    scaled = SCALE @ jacobian(1 + RIPPLE * np.cos(x)) @ np.linalg.inv(SCALE)
    return np.linalg.norm(scaled, 2, axis=(-2, -1))


def ratio(x: Values, v: Values) -> Values:
    return slope(x) * (weight(*skeleton(x, v)) + KICK @ FORM @ KICK) / weight(x, v)


def length(z: Array) -> Array:
    """Simpson's rule, which is exact for a quadratic V."""
    move = np.array(skeleton(*START)) - START + np.multiply.outer(z, KICK)
    start, middle, end = (weight(*(START + t * move).T) for t in (0, 0.5, 1))
    return np.linalg.norm(move @ SCALE.T, axis=1) * (start + 4 * middle + end) / 6


def answer() -> Answer:
    grid = np.linspace(-40, 40, 241)
    # Far out the phase of x and the direction vary freely. A norm is convex, so
    # the slope is largest where cos(x) is 1 or -1.
    linear = jacobian(1.0)
    growth = linalg.eigvalsh(linear.T @ FORM @ linear, FORM)[-1]
    limit = growth * max(slope(0.0), slope(np.pi))
    worst = [on_plane(ratio, grid, grid), at_infinity(limit)]
    drift, kick = SCALE @ (np.array(skeleton(*START)) - START), SCALE @ KICK
    shortest = -(drift @ kick) / (kick @ kick)
    return Answer("r", worst, expect(stats.norm(), length, [shortest]), BASE)
