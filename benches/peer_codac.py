"""Codac, in two ways: centred forms with a monotonicity test, and `CtcInverse`."""

from typing import Any

import codac
import sympy

from bisection import Box, Refuted, refine, search
from claims import Claim, Problem
from formulas import compiled, parse, states
from timing import Result

CALLS = {
    "square": "codac.sqr({0})",
    "pow": "codac.pow({0}, {1})",
    **{
        f: f"codac.{f}({{}})"
        for f in ("exp", "log", "sqrt", "sin", "cos", "tanh", "atan")
    },
}


def enclosed_bound(claim: Claim) -> Any:
    numerator, denominator = claim.bound.as_integer_ratio()
    return codac.Interval(numerator) / codac.Interval(denominator)


class Codac:
    """Prepares a function without expectations, which Codac does not have."""

    def __init__(self, problem: Problem) -> None:
        f, xs = parse(problem), states(problem)
        # Codac 2.1.2 crashes on log in the natural mode, which is the cheaper one.
        self.mode = (
            codac.EvalMode.DEFAULT if f.has(sympy.log) else codac.EvalMode.NATURAL
        )
        build = compiled([f], xs, codac.Interval, CALLS, {"codac": codac})
        x = codac.VectorVar(len(xs))
        self.f = codac.AnalyticFunction([x], build(*(x[i] for i in range(len(xs))))[0])

    def centred(self, claim: Claim, cap: float) -> Result:
        bound = enclosed_bound(claim)
        domain: Box = claim.problem.box
        low, high = bound.lb(), bound.ub()

        def examine(box: Box) -> tuple[float, list[Box]]:
            x = codac.IntervalVector([list(side) for side in box])
            if self.f.eval(self.mode, x).ub() <= low:
                return 0, []
            centre = codac.IntervalVector(x.mid())
            value = self.f.eval(self.mode, centre)
            if value.lb() > high:
                raise Refuted
            # One gradient serves both the form and the test.
            gradient = self.f.diff(x)
            if (value + (gradient * (x - centre))[0]).ub() <= low:
                return 0, []
            slopes = [gradient(0, i) for i in range(len(box))]
            signs = [(slope.lb() > 0) - (slope.ub() < 0) for slope in slopes]
            return value.mid(), refine(box, signs, domain)

        return search(domain, examine, cap)

    def contracted(self, claim: Claim, cap: float) -> Result:
        bound = enclosed_bound(claim)
        violations = codac.CtcInverse(self.f, codac.Interval(bound.lb(), codac.oo))

        def examine(x: Any) -> tuple[float, list[Any]]:
            x = violations.contract(x)
            if x.is_empty():
                return 0, []
            value = self.f.eval(self.mode, codac.IntervalVector(x.mid()))
            if value.lb() > bound.ub():
                raise Refuted
            return value.mid(), list(x.bisect_largest())

        root = codac.IntervalVector([list(side) for side in claim.problem.box])
        return search(root, examine, cap)

    def solve(self, claim: Claim, cap: float) -> Result:
        """The faster way. The second stops once it has lost."""
        first = self.centred(claim, cap)
        second = self.contracted(claim, min(cap, first.seconds))
        if second.verdict == "capped":
            return first
        assert first.verdict in (second.verdict, "capped"), (
            f"{claim.name}: Codac disagrees"
        )
        return min(first, second, key=lambda result: result.seconds)
