"""A script with one free constant, and what its claim means."""

from dataclasses import dataclass, field
from typing import Literal

from expr import Expr, decimal
from laws import Law

Point = dict[str, float]
Range = tuple[float, float]


@dataclass(frozen=True)
class Norm:
    kind: Literal["l1", "l2", "linf"] = "l2"
    scales: tuple[float, float] = (1, 1)


@dataclass
class Setting:
    """The variables. Only the last noise may be continuous and move a kink."""

    states: dict[str, Range]
    params: dict[str, Range] = field(default_factory=dict)
    noises: dict[str, Law] = field(default_factory=dict)
    norm: Norm = field(default_factory=Norm)

    @property
    def box(self) -> dict[str, Range]:
        return self.states | self.params

    def lines(self) -> list[str]:
        lines = [f"param {n} in {_range(r)}" for n, r in self.params.items()]
        lines += [f"state {n} in {_range(r)}" for n, r in self.states.items()]
        lines += [f"noise {n} ~ {law.text}" for n, law in self.noises.items()]
        if self.norm != Norm():
            a, b = self.norm.scales
            scaled = "" if a == b == 1 else f" scaled [[{a}, 0], [0, {b}]]"
            lines.append(f"norm {self.norm.kind}{scaled}")
        return lines


@dataclass(frozen=True)
class Problem:
    """The claim holds just when E score <= level and E side <= 1 on the whole box.

    `body` has `@` where the constant goes. That is the level itself for an `upper`
    bound or a `rate`, and minus the level for a `lower` bound or a `delta`.
    """

    kind: str
    setting: Setting
    body: list[str]
    constant: Literal["rate", "delta", "upper", "lower"]
    score: Expr
    side: Expr | None = None

    def script(self, level: float) -> str:
        value = -level if self.constant in ("delta", "lower") else level
        text = "\n".join(self.setting.lines() + self.body) + "\n"
        return text.replace("@", decimal(value))

    def scale(self, level: float) -> float:
        """What a margin around this level is relative to."""
        return 1 - level if self.constant == "rate" else abs(level)

    def admits(self, level: float) -> bool:
        """Whether a threshold at this level makes a claim worth submitting."""
        if self.constant == "rate":
            return 0.02 < level < 0.995
        if self.constant == "delta":
            return -1e3 < level < -0.005
        return 0.02 < abs(level) < 1e4


def _range(ends: Range) -> str:
    low, high = map(decimal, ends)
    return f"{'(' if 'inf' in low else '['}{low}, {high}{')' if 'inf' in high else ']'}"
