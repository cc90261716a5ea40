"""Arb: bisection with a second-order Taylor form and a monotonicity test."""

from collections.abc import Sequence

from flint import arb

from balls import ball, on_reals
from bisection import Box, Refuted, refine, search
from claims import Claim, Problem
from formulas import Mean, derivatives, pairs, parse, states
from integrals import TAIL, Expectation
from timing import Result


def rise(slope: arb, curvature: arb, radius: arb) -> arb:
    """Bounds slope d + curvature d^2/2 from above, for |d| <= radius."""
    g, h = slope.abs_upper(), curvature.upper()
    if h < 0 and not g >= -h * radius:
        return g * g / (-2 * h)
    return (g + h * radius / 2) * radius


class Arb:
    """Prepares a function of the form g(x) or g(x) + E[h(x, z)]."""

    def __init__(self, problem: Problem) -> None:
        f, xs = parse(problem), states(problem)
        self.pairs = pairs(len(xs))
        self.mean = None
        if problem.law:
            (mean,) = f.atoms(Mean)
            self.mean = Expectation(mean.args[0], problem)
            f -= mean
        self.plain = [on_reals(d, xs) for d in derivatives(f, xs)]

    def enclose(self, order: int, at: Sequence[arb], width: float) -> list[arb]:
        values = self.plain[order](*at)
        if self.mean is None:
            return values
        # The form's own error is of third order, so a finer quadrature would be wasted.
        tolerance = min(width / 2, 1) ** (3 - order) * (1 / 4, 1 / 2, 2)[order]
        means = self.mean.enclose(order, at, max(tolerance, 1e-13))
        return [value + mean for value, mean in zip(values, means)]

    def solve(self, claim: Claim, cap: float) -> Result:
        bound = arb(str(claim.bound)) + (arb(0, TAIL) if self.mean else 0)
        domain: Box = claim.problem.box

        def examine(box: Box) -> tuple[float, list[Box]]:
            xs = [ball(*side) for side in box]
            # Without an integral, the plain enclosure is cheap enough to try first.
            if self.mean is None and self.plain[0](*xs)[0] <= bound:
                return 0, []
            width = max(high - low for low, high in box)
            centre, radii = [x.mid() for x in xs], [x.rad() for x in xs]
            (value,) = self.enclose(0, centre, width)
            if value > bound:
                raise Refuted
            gradient = self.enclose(1, centre, width)
            top, slopes = value, list(gradient)
            for (i, j), h in zip(self.pairs, self.enclose(2, xs, width)):
                slopes[i] += h * arb(0, radii[j])
                if i == j:
                    top += rise(gradient[i], h, radii[i])
                else:
                    slopes[j] += h * arb(0, radii[i])
                    top += h.abs_upper() * radii[i] * radii[j]
            if top <= bound:
                return 0, []
            signs = [(slope > 0) - (slope < 0) for slope in slopes]
            return float(value) if value.is_finite() else 0, refine(box, signs, domain)

        return search(domain, examine, cap)
