"""Random chains whose maps are Lipschitz and keep to their spaces by construction."""

from dataclasses import dataclass, replace
from math import inf
from random import Random

import laws
from expr import Expr, Term, alias, call, lift, name, polyline
from problem import IDENTITY, Matrix, Norm, Setting
from shapes import BOUNDED, BRAKES, FOLDS, LIPSCHITZ, STEEP, term

X, Y, Z, W = map(name, "xyzw")
LINE, HALF_LINE = (-inf, inf), (0, inf)
SCALINGS: list[Matrix] = [
    *[IDENTITY] * 3,
    ((1, 0), (0, 0.5)),
    ((1, 0), (0, 2)),
    ((1, 0.5), (0, 1)),
    ((1, -0.25), (0.5, 1)),
]


@dataclass(frozen=True)
class Chain:
    setting: Setting
    f: tuple[Expr, ...]

    @property
    def slope(self) -> Expr:
        return call("slope", *self.f)

    @property
    def arguments(self) -> str:
        return ", ".join(self.setting.states)

    def definition(self) -> str:
        body = ", ".join(map(str, self.f))
        return f"f({self.arguments}) = " + (body if len(self.f) == 1 else f"({body})")

    def start(self) -> str:
        return "start " + ", ".join(f"{n} = 0" for n in self.setting.states)


def shock(rng: Random, setting: Setting, order: float) -> Expr:
    """Declares the last noise, and brings it near mean 0 and a spread of at most 1."""
    law = setting.noises["z"] = laws.draw(rng, order)
    centre, spread = law.centre_and_spread()
    size = float(f"{rng.choice([0.5, 1, 1]) / spread:.1g}")
    return size * (Z - round(centre, 1))


def coefficient(rng: Random, setting: Setting, choices: list[float]) -> Term:
    """One of these numbers, or now and then a parameter that ranges up to it."""
    value = rng.choice(choices)
    if len(setting.box) > 1 or rng.random() > 0.15:
        return value
    setting.params["a"] = (round(value - rng.choice([0.05, 0.2]), 2), value)
    return name("a")


def additive(rng: Random, order: float) -> Chain:
    """A contraction with a non-linear term and added noise, on any kind of space."""
    space = rng.choice([LINE, LINE, HALF_LINE, (0, 2), (-1, 1), (-2, 3)])
    setting = Setting({"x": space})
    bounded = space[1] < inf
    a = coefficient(rng, setting, [-0.6, -0.3, 0.3, 0.5, 0.7, 0.8, 0.9])
    z = shock(rng, setting, 0 if bounded else order)
    match rng.randrange(6):
        case 0:
            f = a * X + z
        case 1:
            f = a * X + term(rng, LIPSCHITZ, X + z)
        case 2:
            f = a * X + term(rng, BOUNDED, X) + term(rng, LIPSCHITZ, X) + z
        case _:
            f = a * X + term(rng, LIPSCHITZ + STEEP * bounded, X) + z
    if space == (-1, 1):
        f = rng.choice([call("tanh", f), call("clip", f, -1, 1)])
    elif bounded:
        f = rng.choice([call("clip", f, *space), 2 * call("sigmoid", f)])
    elif space == HALF_LINE:
        f = rng.choice(FOLDS)(f)
    return Chain(setting, (f,))


def multiplicative(rng: Random, order: float) -> Chain:
    """A chain whose noise multiplies the state."""
    setting = Setting({"x": LINE})
    a = coefficient(rng, setting, [-0.4, 0.3, 0.5, 0.7])
    b = rng.choice([0.1, 0.2, 0.4])
    match rng.randrange(5):
        case 0:
            setting.states["x"] = (0, 1)
            setting.noises["z"] = laws.on_unit_interval(rng)
            maps = [4 * b * Z * X * (1 - X), X + b * (Z - X), Z * X**2, 1 - Z * X]
            f = rng.choice(maps)
        case 1:
            f = a * X + call("sqrt", 1 + b * X**2) * shock(rng, setting, order + 1)
        case 2:
            f = (a + b * shock(rng, setting, order + 1)) * X + 1
        case 3:
            f = a * X + (1 + term(rng, BOUNDED, X)) * shock(rng, setting, order + 1)
        case _:
            outer: list[laws.Law] = [laws.finite(rng), laws.uniform(-1, 1)]
            setting.noises["w"] = rng.choice(outer)
            f = (a + b * W) * X + shock(rng, setting, order)
    return Chain(setting, (f,))


def walk(rng: Random, order: float) -> Chain:
    """A random walk with a bounded pull towards 0, and a slope of at most 1."""
    setting = Setting({"x": rng.choice([LINE, HALF_LINE, HALF_LINE])})
    pull = coefficient(rng, setting, [0.4, 0.5, 0.75, 1])
    z = shock(rng, setting, order)
    if setting.states["x"] == LINE:
        return Chain(setting, (X - pull * rng.choice(BRAKES)(X) + z,))
    return Chain(setting, (rng.choice(FOLDS)(X + z - pull),))


def fitted(rng: Random) -> Chain:
    """Gradient descent on the rows of a file: on all at once, or on one at a time."""
    setting = Setting({"x": rng.choice([LINE, LINE, (-2, 3)])})
    zs = laws.column(rng)
    ws = [rng.randint(-10, 10) / 5 for _ in zs]
    data, loss = laws.rows(rng, zs, ws), rng.choice([*BRAKES, lambda u: u])
    step, keep = rng.choice([0.1, 0.2, 0.4]), rng.choice([0.6, 0.8, 0.9])
    if rng.random() < 0.5:
        setting.noises["z"] = replace(data, columns="(z, w)")
        f = keep * X - step * Z * loss(Z * X - alias("w", polyline(Z, zs, ws)))
    else:
        setting.files |= data.files
        terms = (z * loss(z * X - w) for z, w in zip(zs, ws, strict=True))
        total, over = sum(terms, lift(0)), f"for (z, w) in {data.text}"
        gradient = rng.choice(
            [
                alias(f"mean({Z * loss(Z * X - W)} {over})", total / len(zs)),
                alias(f"sum({Z * loss(Z * X - W)} {over})", total) / len(zs),
            ]
        )
        setting.noises["e"] = rng.choice([laws.uniform(-1, 1), laws.standard_normal()])
        f = keep * X - step * gradient + 0.5 * name("e")
    space = setting.states["x"]
    return Chain(setting, (f if space == LINE else call("clip", f, *space),))


def planar(rng: Random, order: float) -> Chain:
    space = rng.choice([LINE, LINE, HALF_LINE, (-1, 1), (-1, 1)])
    kind = rng.choice([Norm().kind, "l1", "linf"])
    setting = Setting({"x": space, "y": space}, norm=Norm(kind, rng.choice(SCALINGS)))
    a, d = rng.choices([-0.4, 0.2, 0.3, 0.5, 0.6], k=2)
    z = shock(rng, setting, order)
    first = a * X + term(rng, LIPSCHITZ, rng.choice([Y, Y, X + Y])) + z
    second = d * Y + rng.choice([0.2 * X, term(rng, BOUNDED, X), 0.25 * X + 0.5 * z])
    if space == HALF_LINE:
        return Chain(setting, (call("max", first, 0), call("max", second, 0)))
    if space == LINE:
        return Chain(setting, (first, second))
    return Chain(setting, (call("clip", first, -1, 1), call("tanh", second)))
