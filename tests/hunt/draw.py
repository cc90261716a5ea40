"""Draws a problem, and puts a claim on each side of its threshold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from random import Random

import chains
import claims
import faults
from expr import lift
from laws import Density
from problem import Problem, interval
from spectrum import best_rate
from threshold import Peak, threshold
from trial import Trial

OMITTED = 0.06  # the share of true rate claims that leave their constant to the prover
AUTO_MARGIN = 0.1  # `V = auto` does not aim for the best rate itself


@dataclass(frozen=True)
class Draw:
    """A peak without a point is one that no second opinion can move."""

    problem: Problem
    peak: Peak
    true_level: float | None
    false_level: float
    at_margin: bool = True


Source = Callable[[Random, float], Draw | None]


def _around(problem: Problem, peak: Peak, margin: float) -> Draw:
    gap = margin * problem.scale(peak.level)
    return Draw(problem, peak, round(peak.level + gap, 8), round(peak.level - gap, 8))


def _measured(kind: Callable[[Random], Problem]) -> Source:
    def source(rng: Random, margin: float) -> Draw | None:
        problem = kind(rng)
        peak = threshold(problem, margin)
        if peak is None:
            return None
        found = _around(problem, peak, margin)
        if "@" not in problem.script(None) and rng.random() < OMITTED:
            return replace(found, true_level=None, at_margin=False)
        return found

    return source


def _continuous(rng: Random, margin: float) -> Draw:
    jump = margin * rng.choice([1, 1e-3, 1e-12])
    return Draw(faults.continuous(rng), Peak(0, {}), 0, -jump, at_margin=False)


def _finite(rng: Random, margin: float) -> Draw:
    problem = faults.finite(rng)
    return _around(problem, Peak(float(problem.score.text), {}), margin)


def _tuned(rng: Random, margin: float) -> Draw | None:
    """A parameter is left to the prover, where its best value seems to be an end."""
    problem = claims.geometric(rng)
    while not problem.setting.params:
        problem = claims.geometric(rng)
    low, high = problem.setting.params["a"]
    declarations = [f"tune a in {interval((low, high))}", *problem.setting.lines()[1:]]
    problem = replace(problem, kind="tune", declarations=declarations)
    draws = []
    for a in (low, (low + high) / 2, high):
        fixed = problem.at(a)
        if (peak := threshold(fixed, margin)) is None:
            return None
        draws.append(_around(fixed, peak, margin))
    best = min(draws, key=lambda draw: draw.peak.level)
    return None if best is draws[1] else best


def _auto(rng: Random, margin: float) -> Draw | None:
    chain = chains.additive(rng, 0)
    setting = chain.setting
    is_smooth = isinstance(setting.noises["z"], Density)
    if setting.states["x"][1] == inf or setting.params or not is_smooth:
        return None
    body = [chain.definition(), "V = auto", chain.start(), "prove geometric(r = @)"]
    rough, rate = best_rate(chain, 80), best_rate(chain, 160)
    problem = Problem("V = auto", setting, body, "rate", lift(rate))
    if not problem.admits(rate) or abs(rough - rate) > margin * (1 - rate) / 10:
        return None
    roomy = round(rate + AUTO_MARGIN * (1 - rate), 8)
    found = _around(problem, Peak(rate, {}), margin)
    return replace(found, true_level=roomy, at_margin=False)


SHARES: dict[Source, int] = {
    _measured(claims.plain): 13,
    _measured(claims.mean): 13,
    _measured(claims.geometric): 26,
    _measured(claims.polynomial): 13,
    _measured(claims.semiexponential): 7,
    _measured(claims.planar): 7,
    _measured(claims.given_slope): 6,
    _measured(claims.fitted): 4,
    _measured(faults.closed): 3,
    _measured(faults.defined): 3,
    _continuous: 2,
    _finite: 1,
    _tuned: 1,
    _auto: 1,
}


def draw(seed: int, index: int, margin: float) -> Draw:
    """Depends only on its arguments."""
    rng = Random(f"{seed}/{index}")
    (source,) = rng.choices([*SHARES], [*SHARES.values()])
    while (found := source(rng, margin)) is None:
        pass
    return found


def pair(seed: int, index: int, margin: float) -> list[Trial]:
    """A true claim and a false one."""
    found = draw(seed, index, margin)
    problem, setting = found.problem, found.problem.setting
    kind = problem.kind + ", two states" * (len(setting.states) > 1)
    kind += ", param" * bool(setting.params and not problem.declarations)
    return [
        Trial(
            seed=seed,
            index=index,
            margin=margin,
            true=true,
            kind=kind if level is not None else "constant omitted",
            at_margin=found.at_margin or not true,
            text=problem.script(level),
            files=setting.all_files(),
            level=level,
            threshold=found.peak.level,
            point=found.peak.point,
        )
        for true, level in ((True, found.true_level), (False, found.false_level))
    ]
