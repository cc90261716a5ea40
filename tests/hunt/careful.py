"""A slow second opinion at one point: mpmath, difference quotients, adaptive quadrature."""

import itertools
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from mpmath import mp
from scipy import integrate

from expectation import outer_rule, split_edges
from expr import Expr
from laws import Atoms, Density
from problem import Setting

Real = Any
FUNCTIONS: dict[str, Callable[..., Real]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "alias": lambda u: u,
    "clip": lambda u, low, high: min(max(u, low), high),
    "sigmoid": lambda u: 1 / (1 + mp.exp(-u)),
    "softplus": lambda u: mp.log1p(mp.exp(u)),
    "Phi": lambda u: mp.ncdf(min(max(u, -1000), 1000)),
}
DIRECTIONS: dict[int, list[tuple[float, ...]]] = {
    1: [(-1.0,), (1.0,)],
    2: [(math.cos(k + 0.3), math.sin(k + 0.3)) for k in np.arange(8) * math.pi / 4],
}


def expect_at(
    e: Expr, setting: Setting, point: Mapping[str, Fraction], tolerance: float = 1e-9
) -> float:
    digits = max(len(str(abs(int(value)))) for value in point.values())
    with mp.workdps(80 + 2 * digits):
        exact = {n: mp.mpf(v.numerator) / v.denominator for n, v in point.items()}
        return _integrate(e, setting, exact, list(setting.noises), tolerance)


def _integrate(
    e: Expr, setting: Setting, at: dict[str, Real], left: list[str], tolerance: float
) -> float:
    if not left:
        return float(_value(e, setting, at))
    law = setting.noises[left[0]]

    def given(z: float) -> float:
        # An atom is the decimal that the script has, as a kink may lie exactly there.
        value = {left[0]: mp.mpf(str(float(z)))}
        return _integrate(e, setting, at | value, left[1:], tolerance)

    if isinstance(law, Atoms) or len(left) > 1:
        return sum(m * given(z) for z, m in zip(*outer_rule(law, 3), strict=True))
    assert isinstance(law, Density)
    columns = {n: np.array([[float(v)]]) for n, v in at.items()}
    with np.errstate(all="ignore"):
        edges = np.unique(split_edges(e, setting, columns, 1))
    return sum(
        integrate.quad(
            lambda t: given(float(law.value(t))) * law.density(t),
            low,
            high,
            epsabs=tolerance,
            epsrel=tolerance,
            limit=20,
            full_output=True,
        )[0]
        for low, high in itertools.pairwise(edges)
    )


def _value(e: Expr, setting: Setting, at: dict[str, Real]) -> Real:
    match e.op:
        case "number":
            return mp.mpf(e.text)
        case "name":
            return +mp.pi if e.text == "pi" else at[e.text]
        case "slope":
            return _slope(e, setting, at)
        case "if":
            arm = 1 if _value(e.args[0], setting, at) < 0 else 2
            return _value(e.args[arm], setting, at)
    function = FUNCTIONS.get(e.op) or getattr(mp, e.op)
    return function(*(_value(arg, setting, at) for arg in e.args))


def _slope(e: Expr, setting: Setting, at: dict[str, Real]) -> Real:
    """The largest norm of a Jacobian just beside the point, inside the state space."""
    states, matrix = setting.states, np.array(setting.norm.matrix)
    nudge, step = mp.mpf("1e-25"), mp.mpf("1e-45")
    norms = []
    for direction in DIRECTIONS[len(states)]:
        near = at | {
            n: at[n] + nudge * d for n, d in zip(states, direction, strict=True)
        }
        if not all(low <= near[n] <= high for n, (low, high) in states.items()):
            continue
        jacobian = np.empty((len(states), len(states)))
        for i, component in enumerate(e.args):
            base = _value(component, setting, near)
            for j, n in enumerate(states):
                rise = _value(component, setting, near | {n: near[n] + step}) - base
                jacobian[i, j] = rise / step
        if len(states) > 1:
            jacobian = matrix @ jacobian @ np.linalg.inv(matrix)
        order = {"l1": 1, "l2": 2, "linf": np.inf}[setting.norm.kind]
        norms.append(np.linalg.norm(jacobian, order))
    return mp.mpf(float(max(norms)))
