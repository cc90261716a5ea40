"""Expectations and their derivatives by `acb.integral`, split at the kinks.

A kink moves with the state. A change of variable pins it to an end of its piece, so
that each integrand is analytic and may be differentiated under the integral.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import sympy
from flint import acb, arb

from balls import ball, on_complexes, on_reals
from claims import Problem
from formulas import Larger, Z, derivatives, states

T = sympy.Symbol("t", real=True)

# The range that is integrated, the density, and the density's constant factor.
LAWS = {
    "normal": (-8, 8, sympy.exp(-(Z**2) / 2), (2 * arb.pi()).rsqrt()),
    "uniform": (0, 1, sympy.S.One, arb(1)),
    "exponential": (0, 40, sympy.exp(-Z), arb(1)),
}
# A bound on the mean of 100 (1 + z^2) outside any of these ranges.
TAIL = arb("1e-11")
# Past this many evaluations the integral comes back wide, and the box is halved.
EVALUATIONS = 500


def pieces(h: sympy.Expr, problem: Problem) -> Iterator[tuple[sympy.Expr, int, int]]:
    """Integrands in t, each with its two limits."""
    low, high, density, _ = LAWS[str(problem.law)]
    xs = states(problem)
    centre = {x: sympy.Rational(a + b, 2) for x, (a, b) in zip(xs, problem.box)}

    def over_box(e: sympy.Expr) -> arb:
        return on_reals([e], xs)(*(ball(*side) for side in problem.box))[0]

    kinks = {sympy.solve(k.args[0] - k.args[1], Z)[0] for k in h.atoms(Larger)}
    inner = sorted(kinks, key=lambda kink: kink.subs(centre))
    for a, b in pairwise([sympy.Integer(low), *inner, sympy.Integer(high)]):
        assert over_box(b - a) > 0, "kinks must keep their order, inside the range"
        inside = {**centre, Z: ((a + b) / 2).subs(centre)}
        branch = h.replace(
            Larger, lambda u, v, at=inside: u if (u - v).subs(at) > 0 else v
        )
        g = branch * density
        reach = int(float(over_box(b - a).upper())) + 1
        if g == 0:
            continue
        if not kinks:
            yield g.subs(Z, T), low, high
        elif a == low and problem.law == "normal":
            yield g.subs(Z, b + T), -reach, 0
        elif b == high and problem.law != "uniform":
            yield g.subs(Z, a + T), 0, reach
        else:
            yield g.subs(Z, a + (b - a) * T) * (b - a), 0, 1


class Expectation:
    """E[h] without its tails, which add at most `TAIL`."""

    def __init__(self, h: sympy.Expr, problem: Problem) -> None:
        xs = states(problem)
        self.factor = LAWS[str(problem.law)][3]
        self.pieces = [
            ([[on_complexes(e, [*xs, T]) for e in d] for d in derivatives(g, xs)], a, b)
            for g, a, b in pieces(h, problem)
        ]

    def enclose(self, order: int, at: Sequence[arb], tolerance: float) -> list[arb]:
        """The derivatives of one order, each to about this absolute tolerance."""
        xs = [acb(x) for x in at]

        def integral(g: Callable[..., list[acb]], a: int, b: int) -> arb:
            return acb.integral(
                lambda t, analytic: g(*xs, t, analytic)[0],
                a,
                b,
                abs_tol=tolerance,
                rel_tol=tolerance,
                eval_limit=EVALUATIONS,
            ).real

        rows = [[integral(g, a, b) for g in gs[order]] for gs, a, b in self.pieces]
        return [self.factor * sum(column) for column in zip(*rows)]
