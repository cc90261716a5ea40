"""Evaluates a tree on arrays of doubles, with forward derivatives for its slopes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from expr import Expr
from problem import Setting

Values = Any  # a double, or an array that broadcasts with the others
Gradient = dict[str, Values]  # by state, without the zeros

# The function, and its derivative from the argument u and the value v.
SMOOTH: dict[str, tuple[Callable[..., Values], Callable[..., Values]]] = {
    "neg": (np.negative, lambda u, v: -1.0),
    "sqrt": (np.sqrt, lambda u, v: 0.5 / v),
    "exp": (np.exp, lambda u, v: v),
    "expm1": (np.expm1, lambda u, v: v + 1),
    "log": (np.log, lambda u, v: 1 / u),
    "log1p": (np.log1p, lambda u, v: 1 / (1 + u)),
    "sin": (np.sin, lambda u, v: np.cos(u)),
    "cos": (np.cos, lambda u, v: -np.sin(u)),
    "sinh": (np.sinh, lambda u, v: np.cosh(u)),
    "cosh": (np.cosh, lambda u, v: np.sinh(u)),
    "tanh": (np.tanh, lambda u, v: 1 - v * v),
    "atan": (np.arctan, lambda u, v: 1 / (1 + u * u)),
    "sigmoid": (special.expit, lambda u, v: v * (1 - v)),
    "softplus": (lambda u: np.logaddexp(0, u), lambda u, v: special.expit(u)),
    "Phi": (special.ndtr, lambda u, v: np.exp(-u * u / 2) / np.sqrt(2 * np.pi)),
}
ARITHMETIC: dict[str, Callable[..., Values]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda u, p: u ** float(p),
}


class Evaluation:
    """One pass over a tree. `switches` collects what changes sign at each kink."""

    def __init__(self, setting: Setting, variables: dict[str, Values]) -> None:
        self.setting = setting
        self.variables = variables
        self.switches: list[Values] = []
        self._values: dict[Expr, Values] = {}

    def value(self, e: Expr) -> Values:
        if e not in self._values:
            self._values[e] = self._compute(e)
        return self._values[e]

    def _compute(self, e: Expr) -> Values:
        if e.op == "slope":
            return self._norm([self._gradient(component) for component in e.args])
        args = [self.value(arg) for arg in e.args]
        if e.op in SMOOTH:
            return SMOOTH[e.op][0](*args)
        if e.op in ARITHMETIC:
            return ARITHMETIC[e.op](*args)
        match e.op:
            case "number":
                return np.float64(e.text)
            case "name":
                return np.pi if e.text == "pi" else self.variables[e.text]
            case "alias":
                return args[0]
            case "abs":
                return self._abs(*args)
            case "max":
                return self._max(*args)
            case "min":
                return -self._max(-args[0], -args[1])
            case "clip":
                return -self._max(-self._max(args[0], args[1]), -args[2])
        self.switches.append(args[0])
        return np.sign(args[0]) if e.op == "sign" else np.where(args[0] < 0, *args[1:])

    def _abs(self, u: Values) -> Values:
        self.switches.append(u)
        return np.abs(u)

    def _max(self, u: Values, w: Values) -> Values:
        self.switches.append(u - w)
        return np.maximum(u, w)

    def _gradient(self, e: Expr) -> Gradient:
        if e.op == "name" and e.text in self.setting.states:
            return {e.text: 1.0}
        total: Gradient = {}
        for i, arg in enumerate(e.args):
            for state, inner in self._gradient(arg).items():
                total[state] = total.get(state, 0.0) + self._partial(e, i) * inner
        return total

    def _partial(self, e: Expr, i: int) -> Values:
        args, v = [self.value(arg) for arg in e.args], self.value(e)
        u = args[0]
        if e.op in SMOOTH:
            return SMOOTH[e.op][1](u, v)
        match e.op:
            case "+" | "alias":
                return 1.0
            case "-":
                return -1.0 if i else 1.0
            case "*":
                return args[1 - i]
            case "/":
                return (-v if i else 1) / args[1]
            case "^":
                return args[1] * u ** (args[1] - 1)
            case "abs":
                return np.sign(u)
            case "min" | "max":
                return 1.0 * ((v != u) if i else (v == u))
            case "clip":
                return 1.0 * (v == u)
            case "if" if i:
                return 1.0 * ((u < 0) == (i == 1))
        return 0.0

    def _norm(self, rows: list[Gradient]) -> Values:
        states, norm = list(self.setting.states), self.setting.norm
        if len(states) == 1:
            return self._abs(rows[0].get(states[0], 0.0))
        inverse, places = np.linalg.inv(norm.matrix), [(0, 0), (0, 1), (1, 0), (1, 1)]
        a, b, c, d = (
            sum(
                factor * rows[k].get(states[m], 0.0)
                for k, m in places
                if (factor := norm.matrix[i][k] * inverse[m, j])
            )
            for i, j in places
        )
        if norm.kind == "l2":
            return (np.hypot(a + d, b - c) + np.hypot(a - d, b + c)) / 2
        a, b, c, d = map(self._abs, (a, b, c, d))
        if norm.kind == "l1":
            return self._max(a + c, b + d)
        return self._max(a + b, c + d)
