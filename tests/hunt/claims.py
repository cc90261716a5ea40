"""Random problems: a chain or a function, and a claim about it."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from random import Random

import chains
from chains import HALF_LINE, LINE, Chain, X, Y
from expr import Expr, alias, between, branch, call, compare, grid, lift
from laws import LIGHT, Density
from problem import Problem, Setting
from shapes import (
    BOUNDED,
    LIPSCHITZ,
    STEEP,
    Weight,
    exponential,
    knots,
    tabulated,
    term,
    weight,
)


def plain(rng: Random) -> Problem:
    """An inequality without noise."""
    space = rng.choice([LINE, HALF_LINE, (0, 1), (-2, 3)])
    setting = Setting(dict.fromkeys(rng.choice(["x", "x", "xy"]), space))
    shapes = LIPSCHITZ + STEEP * (space[1] < inf)
    other = Y if "y" in setting.states else X
    a = chains.coefficient(rng, setting, [0.5, 1, 2])
    first, second = term(rng, shapes, a * X), term(rng, shapes, other)
    g = rng.choice([first + second, first * second, term(rng, shapes, first + other)])
    match rng.randrange(12):
        case 0:
            g = first + tabulated(rng)(other)
        case 1:
            values = [[rng.randint(-10, 10) / 10 for _ in range(3)] for _ in range(3)]
            g = first + grid(X, other, knots(rng, 3), values)
        case 2:
            is_inside = compare(X, ">", 0) & ~compare(other, "<=", 0.5)
            g = first + branch(is_inside, call("min", X, other - 0.5), 0)
    return _inequality(rng, "plain", setting, [], g, g)


def mean(rng: Random) -> Problem:
    """An inequality with an expectation."""
    v = weight(rng, light=False)
    family = rng.choice([chains.additive, chains.additive, chains.multiplicative])
    chain = family(rng, max(v.order, 1))
    f = alias("f(x)", chain.f[0])
    slope = alias("Df(x)", chain.slope)
    g = rng.choice([v.of(f), term(rng, LIPSCHITZ, f), slope * rng.choice(BOUNDED)(f)])
    if isinstance(chain.setting.noises["z"], Density) and rng.random() < 0.1:
        # No chain has an atom at these ends.
        inside = between(-0.37, f, 0.83)
        g = branch(rng.choice([inside, ~inside, inside | compare(f, ">", 1.61)]), 1, 0)
    shown = alias(f"E[{g}]", g)
    return _inequality(rng, "mean", chain.setting, [chain.definition()], g, shown)


def geometric(rng: Random) -> Problem:
    if rng.random() < 0.2:
        c = rng.choice([0.1, 0.2, 0.4])
        chain = chains.walk(rng, LIGHT)
        folded = chain.setting.states["x"] == LINE
        v = exponential(lambda u: c * (call("abs", u) if folded else u))
    else:
        family = rng.choice([chains.additive, chains.additive, chains.multiplicative])
        v = weight(rng, light=family is chains.additive)
        chain = family(rng, v.order + 1)
    return _geometric(chain, v.of(X), v.ratio(chain.f[0], X))


def fitted(rng: Random) -> Problem:
    v, chain = weight(rng, light=False), chains.fitted(rng)
    problem = _geometric(chain, v.of(X), v.ratio(chain.f[0], X))
    return replace(problem, kind="data")


def planar(rng: Random) -> Problem:
    c = rng.choice([0.02, 0.05, 0.1])
    weights: list[Callable[[Expr, Expr], Expr]] = [
        lambda x, y: lift(1),
        lambda x, y: 1 + c * (x**2 + y**2),
        lambda x, y: 1 + c * (call("abs", x) + call("abs", y)),
        lambda x, y: call("sqrt", 1 + c * x**2 + c * y**2),
    ]
    v, chain = rng.choice(weights), chains.planar(rng, 3)
    return _geometric(chain, v(X, Y), v(*chain.f) / v(X, Y))


def polynomial(rng: Random) -> Problem:
    b, m = rng.choice([1.5, 2, 2, 2.5, 3, 4]), rng.choice([1, 2, 4, 8])
    u = Weight(lambda x: lift(1), 0)
    if rng.random() < 0.25:
        u, v = weight(rng, light=False), weight(rng, light=False)
        chain = chains.additive(rng, max(u.order, v.order) + 1)
    else:
        power = b + rng.choice([0, 0, 0.5, 1])
        chain = chains.walk(rng, power + 1)
        if chain.setting.states["x"] == HALF_LINE:
            v = Weight(lambda x: (x + m) ** power, power)
        elif rng.random() < 0.5:
            v = Weight(lambda x: (call("abs", x) + m) ** power, power)
        else:
            v = Weight(lambda x: (x**2 + m * m) ** (power / 2), power)
    gain = (v.of(X) / u.of(X)) ** (lift(1) / b)
    return _subgeometric("polynomial", f"b = {b}", chain, u, v, gain)


def semiexponential(rng: Random) -> Problem:
    c, m = rng.choice([0.25, 0.5, 1]), rng.choice([1, 2, 4, 9])
    lam = rng.choice([1, 1, 1, 1.5, 2])
    root = lift(1) / (1 + rng.choice([1, lam]))
    chain = chains.walk(rng, LIGHT)
    folded = chain.setting.states["x"] == LINE

    def log(x: Expr) -> Expr:
        return c * ((call("abs", x) if folded else x) + m) ** root

    u, v = Weight(lambda x: lift(1), 0), exponential(log)
    return _subgeometric(
        "semiexponential", f"lambda = {lam}", chain, u, v, log(X) ** lam
    )


def given_slope(rng: Random) -> Problem:
    """The free constant is a `Df` that the script gives, so it is the slope that fails."""
    setting = Setting({"x": LINE})
    a = chains.coefficient(rng, setting, [-0.4, 0.2, 0.3, 0.5])
    drift = a * X + term(rng, LIPSCHITZ, X) + term(rng, BOUNDED, X)
    chain = Chain(setting, (drift + chains.shock(rng, setting, 1),))
    body = [chain.definition(), "Df(x) = @", "V(x) = 1", chain.start()]
    body.append("prove geometric(r = 0.999)")
    return Problem("given slope", setting, body, "rate", chain.slope)


def _inequality(
    rng: Random, kind: str, setting: Setting, body: list[str], g: Expr, shown: Expr
) -> Problem:
    size = X**2 + Y**2 if "y" in setting.states else X**2
    upper = rng.random() < 0.6
    match rng.randrange(3):
        case 0:
            right = "@"
        case 1:
            right, g = f"@*(1 + {size})", g / (1 + size)
        case _:
            bowl = (1 if upper else -1) * rng.choice([0.1, 0.5, 1]) * size
            right, g = f"{bowl} + @", g - bowl
    body = [*body, f"prove {shown} {'<=' if upper else '>='} {right}"]
    if upper:
        return Problem(kind, setting, body, "upper", g)
    return Problem(kind, setting, body, "lower", -g)


def _geometric(chain: Chain, v: Expr, ratio: Expr) -> Problem:
    body = [chain.definition(), f"V({chain.arguments}) = {v}", chain.start()]
    body.append("prove geometric(r = @)")
    return Problem("geometric", chain.setting, body, "rate", chain.slope * ratio)


def _subgeometric(
    kind: str, option: str, chain: Chain, u: Weight, v: Weight, gain: Expr
) -> Problem:
    """The claim that KU <= U and KV <= V - delta V / gain."""
    body = [chain.definition(), f"V(x) = {v.of(X)}"]
    if str(u.of(X)) != "1":
        body.append(f"U(x) = {u.of(X)}")
    body += [chain.start(), f"prove {kind}({option}, delta = @)"]
    score = (chain.slope * v.ratio(chain.f[0], X) - 1) * gain
    side = chain.slope * u.ratio(chain.f[0], X)
    return Problem(kind, chain.setting, body, "delta", score, side)
