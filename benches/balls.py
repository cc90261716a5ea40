"""Formulas on Arb's balls, real and complex."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy
from flint import acb, arb, ctx

from formulas import compiled

# One limb, the fastest precision.
ctx.prec = 64
ctx.threads = 1

REAL = {
    "square": "({0}**2)",
    "pow": "({0}**{1})",
    **{f: f"{{}}.{f}()" for f in ("exp", "log", "sqrt", "sin", "cos", "tanh", "atan")},
}
# The quadrature must be told of branch cuts, and atan has no way to tell it.
COMPLEX = {
    **{name: call for name, call in REAL.items() if name != "atan"},
    "log": "{}.log(analytic=analytic)",
    "sqrt": "{}.sqrt(analytic=analytic)",
}


def on_reals(
    formulas: Sequence[sympy.Expr], arguments: Sequence[sympy.Symbol]
) -> Callable[..., list[Any]]:
    return compiled(formulas, arguments, arb, REAL, {})


def on_complexes(
    formula: sympy.Expr, arguments: Sequence[sympy.Symbol]
) -> Callable[..., list[Any]]:
    return compiled([formula], arguments, acb, COMPLEX, {})


def ball(low: float, high: float) -> arb:
    """Ends come from halving whole numbers, so their sum and difference are exact."""
    return arb((low + high) / 2, (high - low) / 2)
