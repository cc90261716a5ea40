"""Random noise laws, with the densities and atoms that the reference integrates."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Array = NDArray[np.float64]
LIGHT = math.inf  # in place of an order of moments: some exponential moment
TAILS = np.array(
    [1e-40, 1e-30, 1e-22, 1e-16, 1e-12, 1e-9, 1e-7, 1e-5, 1e-4, 1e-3]
    + [0.005, 0.02, 0.06, 0.15, 0.3]
)


@dataclass(frozen=True)
class Atoms:
    text: str
    values: Array
    masses: Array
    files: dict[str, str] = field(default_factory=dict)
    columns: str = ""  # the names that a draw gives, if more than one

    def centre_and_spread(self) -> tuple[float, float]:
        mean = float(self.masses @ self.values)
        return mean, math.sqrt(self.masses @ (self.values - mean) ** 2)


@dataclass(frozen=True)
class Density:
    """A continuous law, in a coordinate t in which it is smooth and decays fast."""

    text: str
    law: Any

    def centre_and_spread(self) -> tuple[float, float]:
        mean, sd = self.law.mean(), self.law.std()
        return (mean, sd) if math.isfinite(sd) else (self.law.median(), 1)

    @cached_property
    def support(self) -> tuple[float, float]:
        return self.law.support()

    @cached_property
    def edges(self) -> Array:
        """Ends of panels in t. The median is one, as a Laplace law has a kink there."""
        low, high = self.support
        tails = TAILS[TAILS > 1e-8] if math.isfinite(high) else TAILS
        z = np.concatenate([self.law.ppf([*tails, 0.5]), self.law.isf(tails)])
        with np.errstate(divide="ignore"):
            if math.isfinite(high):
                t = np.clip(special.logit((z - low) / (high - low)), -30, 30)
            elif math.isfinite(low):
                t = np.maximum(np.log(np.maximum(z - low, 0)), -30 if low else -200)
            else:
                t = np.arcsinh(z)
        return np.unique(t[np.isfinite(t)])

    def value(self, t: Array) -> Array:
        low, high = self.support
        if math.isfinite(high):
            return low + (high - low) * special.expit(t)
        return low + np.exp(t) if math.isfinite(low) else np.sinh(t)

    def density(self, t: Array) -> Array:
        low, high = self.support
        if math.isfinite(high):
            stretch = (high - low) * special.expit(t) * special.expit(-t)
        else:
            stretch = np.exp(t) if math.isfinite(low) else np.cosh(t)
        return stretch * self.law.pdf(self.value(t))


Law = Atoms | Density


def uniform(low: float, high: float) -> Density:
    return Density(f"uniform({low}, {high})", stats.uniform(low, high - low))


def standard_normal() -> Density:
    return Density("normal(0, 1)", stats.norm())


def on_unit_interval(rng: Random) -> Law:
    a, b = rng.choices([0.5, 1, 1.5, 2, 3, 5], k=2)
    if rng.random() < 0.5:
        return uniform(0, 1)
    return Density(f"beta({a}, {b})", stats.beta(a, b))


def finite(rng: Random) -> Atoms:
    p = rng.choice([0.1, 0.25, 0.3, 0.5, 0.7])
    values = sorted(v / 4 for v in rng.sample(range(-8, 9), 3))
    match rng.randrange(4):
        case 0:
            return _counts(f"bernoulli({p})", stats.bernoulli(p), 1)
        case 1:
            n = rng.randint(2, 6)
            return _counts(f"binomial({n}, {p})", stats.binom(n, p), n)
        case 2:
            masses = rng.choice([(0.25, 0.5, 0.25), (0.1, 0.3, 0.6), (0.4, 0.4, 0.2)])
            pairs = ", ".join(f"{v}: {m}" for v, m in zip(values, masses, strict=True))
            return Atoms(f"discrete({pairs})", np.array(values), np.array(masses))
    values = column(rng)
    return rows(rng, values, values)


def column(rng: Random) -> list[float]:
    """Distinct values in rising order."""
    return sorted(v / 20 for v in rng.sample(range(-40, 41), rng.choice([3, 3, 7, 20])))


def rows(rng: Random, z: list[float], w: list[float]) -> Atoms:
    """The column z of a file with these two columns."""
    file = f"rows-{rng.getrandbits(40):010x}.csv"
    text = "z,w\n" + "".join(f"{a},{b}\n" for a, b in zip(z, w, strict=True))
    masses = np.full(len(z), 1 / len(z))
    return Atoms(f'rows("{file}")', np.array(z), masses, {file: text})


def draw(rng: Random, order: float) -> Law:
    """Any law with moments a little beyond this order."""
    loc, s = rng.choice([0, 0, 0, -0.5, 1]), rng.choice([0.5, 1, 1, 2])
    k, df = rng.choice([0.5, 1, 1.5, 2, 3]), rng.randint(1, 5)
    families = ["normal"] * 3 + ["finite"] * 3 + ["uniform", "unit", "exponential"]
    families += ["laplace", "gamma", "chi_square", "weibull", "poisson"]
    if order < LIGHT:
        families += ["lognormal", "pareto", "student_t", "inv_gamma"]
    if order == 0:
        families += ["cauchy"] * 2
    tail = max(order + rng.choice([1.5, 2, 3]), 2.5)
    family = rng.choice(families)
    args: tuple[float, ...]
    match family:
        case "finite":
            return finite(rng)
        case "unit":
            return on_unit_interval(rng)
        case "uniform":
            return uniform(loc - s, loc + s)
        case "poisson":
            return _counts(f"poisson({k})", stats.poisson(k), 50)
        case "normal":
            args, law = (loc, s), stats.norm(loc, s)
        case "laplace":
            args, law = (loc, s), stats.laplace(loc, s)
        case "cauchy":
            args, law = (loc, s), stats.cauchy(loc, s)
        case "student_t":
            args, law = (tail, loc, s), stats.t(tail, loc, s)
        case "exponential":
            args, law = (s,), stats.expon(scale=1 / s)
        case "gamma":
            args, law = (k, s), stats.gamma(k, scale=1 / s)
        case "chi_square":
            args, law = (df,), stats.chi2(df)
        case "weibull":
            k = max(k, 1) if order == LIGHT else k
            args, law = (k, s), stats.weibull_min(k, scale=s)
        case "lognormal":
            args, law = (loc, s / 4), stats.lognorm(s / 4, scale=math.exp(loc))
        case "pareto":
            args, law = (s, tail), stats.pareto(tail, scale=s)
        case _:
            args, law = (tail, s), stats.invgamma(tail, scale=s)
    return Density(f"{family}({', '.join(map(str, args))})", law)


def _counts(text: str, law: Any, largest: int) -> Atoms:
    values = np.arange(largest + 1, dtype=np.float64)
    return Atoms(text, values, law.pmf(values))
