"""Random functions of one argument, from which maps and weights are put together."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from expr import Expr, between, branch, call, compare, lift, name, table
from laws import LIGHT

Shape = Callable[[Expr], Expr]


def _builtin(function: str) -> Shape:
    return lambda u: call(function, u)


# Odd and bounded, with a slope in [0, 1].
BRAKES: list[Shape] = [
    _builtin("tanh"),
    _builtin("atan"),
    lambda u: call("clip", u, -1, 1),
    lambda u: u / (1 + call("abs", u)),
    lambda u: u / call("sqrt", 1 + u**2),
    lambda u: call("sign", u) * call("min", call("abs", u), 1),
    lambda u: branch(compare(call("abs", u), "<=", 1), u, call("sign", u)),
    lambda u: branch(compare(u, ">=", -1) & compare(u, "<", 1), u, call("sign", u)),
    lambda u: 2 * call("Phi", u) - 1,
]
# Positive at 0, and falling to 0 on both sides.
BUMPS: list[Shape] = [
    lambda u: call("exp", -(u**2)),
    lambda u: 1 / (1 + u**2),
    lambda u: call("max", 1 - call("abs", u), 0),
    lambda u: call("exp", -call("abs", u)),
    lambda u: branch(compare(u, "<", -1) | compare(u, ">=", 1), 0, 1 - u**2),
]
BOUNDED: list[Shape] = [
    *BRAKES,
    *BUMPS,
    *map(_builtin, ["sin", "cos", "sigmoid", "Phi"]),
    lambda u: call("expm1", -call("abs", u)),
    lambda u: u / (1 + u**2),
    lambda u: branch(between(0, u, 2), u * (2 - u) / 2, 0),
    lambda u: 2 / name("pi") * call("atan", u),
]
# Not negative, with a slope in [-1, 1].
FOLDS: list[Shape] = [
    lambda u: call("max", u, 0),
    lambda u: call("max", 0, u),
    _builtin("abs"),
    _builtin("softplus"),
    lambda u: branch(compare(u, ">", 0), u, 0),
    lambda u: branch(~compare(u, ">=", 0), 0, u),
]
LIPSCHITZ: list[Shape] = [
    *BOUNDED,
    *FOLDS,
    lambda u: call("min", u, 1),
    lambda u: call("sqrt", 1 + u**2),
    lambda u: call("log", 1 + u**2),
    lambda u: call("log1p", call("abs", u)),
    lambda u: call("sign", u) * call("max", call("abs", u) - 0.5, 0),
    lambda u: branch(compare(u, "<", 0), -0.5 * u, u),
    lambda u: branch(compare(call("abs", u), ">=", 1), call("abs", u) - 0.5, u**2 / 2),
]
# For a bounded argument only.
STEEP: list[Shape] = [
    *map(_builtin, ["sinh", "cosh", "exp", "expm1"]),
    lambda u: u**2,
    lambda u: u**3,
    lambda u: call("abs", u) ** 1.5,
    lambda u: call("log", call("cosh", u)),
]


def term(rng: Random, shapes: list[Shape], u: Expr) -> Expr:
    inner = rng.choice([1, 1, 1, 0.5, 2]) * u + rng.choice([0, 0, 0, -1, 0.5, 1])
    return rng.choice([-0.5, -0.3, -0.1, 0.2, 0.25, 0.4, 0.6]) * rng.choice(shapes)(
        inner
    )


def knots(rng: Random, count: int) -> list[float]:
    return sorted(k / 2 for k in rng.sample(range(-5, 7), count))


def tabulated(rng: Random) -> Shape:
    """A table with values between 1 and 2."""
    places = knots(rng, rng.randint(2, 6))
    values = [rng.randint(10, 20) / 10 for _ in places]
    return lambda u: table(u, places, values)


@dataclass(frozen=True)
class Weight:
    """A positive function that grows like a power of this order."""

    of: Shape
    order: float
    log: Shape | None = None  # up to a constant, where the weight would overflow

    def ratio(self, new: Expr, old: Expr) -> Expr:
        if self.log:
            return call("exp", self.log(new) - self.log(old))
        return self.of(new) / self.of(old)


def exponential(log: Shape) -> Weight:
    return Weight(lambda u: call("exp", log(u)), LIGHT, log)


def weight(rng: Random, light: bool) -> Weight:
    """A weight on the line, which grows exponentially only if `light`."""
    c, p = rng.choice([0.05, 0.1, 0.2, 0.4]), rng.choice([0.5, 0.75, 1.5, 2])
    m, bump = rng.choice([2, 3, 5]), rng.choice(BUMPS)
    weights = [
        Weight(lambda u: lift(1), 0),
        Weight(lambda u: 1 + c * bump(u), 0),
        Weight(lambda u: m - bump(u), 0),
        Weight(tabulated(rng), 0),
        Weight(lambda u: 1 + c * u**2, 2),
        Weight(lambda u: 1 + c * call("abs", u), 1),
        Weight(lambda u: (1 + c * u**2) ** (p / 2), p),
        Weight(lambda u: (m + call("abs", u)) ** p, p),
        Weight(lambda u: call("max", m, call("abs", u)), 1),
        Weight(lambda u: m + call("log", 1 + u**2), 0.5),
    ]
    if light:
        weights += [
            exponential(lambda u: c * call("abs", u)),
            exponential(lambda u: c * call("sqrt", 1 + u**2)),
            Weight(
                lambda u: call("cosh", c * u),
                LIGHT,
                lambda u: call("softplus", 2 * c * u) - c * u,
            ),
        ]
    return rng.choice(weights)
