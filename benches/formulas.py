"""Reads a claim into SymPy, and compiles formulas for a peer's arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy

from claims import STATES, Problem

Z = sympy.Symbol("z", real=True)
SYMBOLS = sympy.symbols(STATES, real=True)


class Mean(sympy.Function):
    """E[...]"""


class Larger(sympy.Function):
    """The larger of two values. Every kink is written with it."""


NAMES = {
    **{str(symbol): symbol for symbol in (*SYMBOLS, Z)},
    "Mean": Mean,
    "max": Larger,
    "abs": lambda u: Larger(u, -u),
    "clip": lambda u, low, high: Larger(u, low) - Larger(u, high) + high,
    "sigmoid": lambda u: (1 + sympy.tanh(u / 2)) / 2,
    "softplus": lambda u: sympy.log(1 + sympy.exp(u)),
}


def parse(problem: Problem) -> sympy.Expr:
    text = problem.text.replace("E[", "Mean(").replace("]", ")")
    return sympy.sympify(text, locals=NAMES)


def states(problem: Problem) -> Sequence[sympy.Symbol]:
    return SYMBOLS[: len(problem.box)]


def pairs(size: int) -> list[tuple[int, int]]:
    """The order in which the entries of a Hessian's upper triangle are listed."""
    return [(i, j) for i in range(size) for j in range(i, size)]


def derivatives(f: sympy.Expr, xs: Sequence[sympy.Symbol]) -> list[list[sympy.Expr]]:
    """The value, the gradient and the Hessian."""
    gradient = [f.diff(x) for x in xs]
    return [[f], gradient, [gradient[i].diff(xs[j]) for i, j in pairs(len(xs))]]


def compiled(
    formulas: Sequence[sympy.Expr],
    arguments: Sequence[sympy.Symbol],
    number: Callable[[int], Any],
    calls: Mapping[str, str],
    names: Mapping[str, Any],
) -> Callable[..., list[Any]]:
    """Straight-line code, with shared terms found and constants enclosed beforehand.

    `calls` has a template for each function, which may use `names` and `analytic`.
    """
    scope = dict(names)

    def code(e: sympy.Expr) -> str:
        if e.is_Symbol:
            return str(e)
        if e.is_Rational:
            name = f"c{len(scope)}"
            scope[name] = number(e.p) / number(e.q)
            return name
        if e.could_extract_minus_sign() and e.is_Mul:
            return f"(-{code(-e)})"
        if e.is_Add or e.is_Mul:
            return "(" + ("+" if e.is_Add else "*").join(map(code, e.args)) + ")"
        if e.is_Pow:
            base, power = code(e.base), abs(e.exp.p)
            if e.exp.q != 1:
                assert e.exp.q == 2, f"no rule for {e}"
                base = calls["sqrt"].format(base)
            if power > 1:
                base = calls["square" if power == 2 else "pow"].format(base, power)
            return base if e.exp > 0 else f"({code(sympy.S.One)}/{base})"
        return calls[e.func.__name__].format(code(e.args[0]))

    shared, results = sympy.cse(formulas, sympy.numbered_symbols("s"))
    lines = [
        f"def run({', '.join(map(str, arguments))}, analytic=False):",
        *(f"    {name} = {code(e)}" for name, e in shared),
        f"    return [{', '.join(map(code, results))}]",
    ]
    exec("\n".join(lines), scope)  # noqa: S102
    return scope["run"]
