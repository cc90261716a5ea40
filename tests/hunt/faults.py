"""Random problems whose constant decides whether the script makes sense at all."""

from random import Random

from chains import HALF_LINE, LINE, Chain, X, Z
from expr import Expr, alias, call, lift
from problem import Problem, Setting, interval
from shapes import BOUNDED, BUMPS, LIPSCHITZ, term

CONSTANT = alias("(@)", lift(0))


def closed(rng: Random) -> Problem:
    """The constant shifts f just into its space, or leaves it just outside."""
    low, high = space = rng.choice([(0, 2), (-1, 1), (-2, 3)])
    a, z = rng.choice([-0.3, 0.2, 0.3]), rng.choice([0.25, 0.5, 1]) * Z
    g = a * X + 0.25 * term(rng, LIPSCHITZ, rng.choice([X, X + z])) + z
    law = rng.choice(["uniform(0, 1)", "beta(2, 3)", "beta(0.5, 0.5)"])
    if rng.random() < 0.5:
        f, score = call("max", g - CONSTANT, low), g - high
    else:
        f, score = call("min", g + CONSTANT, high), low - g
    # Every value of the noise counts, as every value of a parameter does.
    setting = Setting({"x": space}, {"z": (0, 1)})
    declarations = [f"state x in {interval(space)}", f"noise z ~ {law}"]
    body = _contraction(setting, f)
    return Problem("closed", setting, body, "upper", score, None, declarations)


def defined(rng: Random) -> Problem:
    """The constant keeps an argument just inside its domain, or lets it just out."""
    setting = Setting({"x": rng.choice([LINE, HALF_LINE, (0, 1), (-2, 3)])})
    g = term(rng, BOUNDED, X) + term(rng, BOUNDED, X) + rng.choice(BUMPS)(X)
    room = CONSTANT - g
    claims = [
        f"{call('sqrt', room)} >= 0",
        f"{room**1.5} >= -1",
        f"{call('log', room)} <= 10",
        f"{call('log1p', room - 1)} <= 10",
        f"{0 * call('log', room)} <= 1",
        f"{call('sqrt', room) ** 2} <= 10",
        f"{room**0.5 / room**0.5} <= 2",
    ]
    return Problem("defined", setting, [f"prove {rng.choice(claims)}"], "upper", g)


def continuous(rng: Random) -> Problem:
    """The constant is the jump between two arms, which have different formulas."""
    setting = Setting({"x": rng.choice([LINE, HALF_LINE])})
    k, a, b = rng.choice([0.5, 1, 2.5]), *rng.sample([-0.3, 0.1, 0.2, 0.3], 2)
    shape = rng.choice(LIPSCHITZ)
    left = a * X + 0.25 * shape(X)
    right = b * (X - k) + a * lift(k) + 0.25 * shape(lift(k)) + CONSTANT
    test = rng.choice([f"x < {k}", f"x <= {k}", f"not x > {k}", f"x^3 < {k}^3"])
    f = alias(f"(if {test} then {left} else {right})", X) + Z
    # A fold that is one to one hides no jump.
    f = f if setting.states["x"] == LINE else call("softplus", f)
    law = rng.choice(["normal(0, 1)", "uniform(-1, 1)", "bernoulli(0.3)"])
    body = [f"noise z ~ {law}", *_contraction(setting, f)]
    return Problem("continuous", setting, body, "lower", lift(0))


def finite(rng: Random) -> Problem:
    """The constant is the order of a moment, on one side or the other of the tail index."""
    index = rng.choice([1.5, 2, 2.5, 4])
    laws = [
        f"pareto(1, {index})",
        f"student_t({index}, 0, 1)",
        f"inv_gamma({index}, 2)",
    ]
    size = rng.choice(["abs(x + z)^(@)", "(1 + x + z^2)^(@/2)", "x*max(z, 0)^(@)"])
    body = [f"noise z ~ {rng.choice(laws)}", f"prove E[{size}] >= 0"]
    return Problem("finite", Setting({"x": (0, 1)}), body, "lower", lift(-index))


def _contraction(setting: Setting, f: Expr) -> list[str]:
    chain = Chain(setting, (f,))
    return [chain.definition(), "V(x) = 1", chain.start(), "prove geometric(r = 0.999)"]
