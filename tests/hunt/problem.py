"""A script with one free constant, and what its claim means."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from expr import Expr, decimal
from laws import Atoms, Law

Point = dict[str, float]
Range = tuple[float, float]
Matrix = tuple[tuple[float, float], tuple[float, float]]
Constant = Literal["rate", "delta", "upper", "lower"]
IDENTITY: Matrix = ((1, 0), (0, 1))


@dataclass(frozen=True)
class Norm:
    kind: Literal["l1", "l2", "linf"] = "l2"
    matrix: Matrix = IDENTITY


@dataclass
class Setting:
    """The variables. Only the last noise may be continuous and move a kink."""

    states: dict[str, Range]
    params: dict[str, Range] = field(default_factory=dict)
    noises: dict[str, Law] = field(default_factory=dict)
    norm: Norm = field(default_factory=Norm)
    files: dict[str, str] = field(default_factory=dict)  # besides those of the noises

    @property
    def box(self) -> dict[str, Range]:
        return self.states | self.params

    def all_files(self) -> dict[str, str]:
        tables = (law.files for law in self.noises.values() if isinstance(law, Atoms))
        return self.files | {n: text for files in tables for n, text in files.items()}

    def lines(self) -> list[str]:
        lines = [f"param {n} in {interval(r)}" for n, r in self.params.items()]
        lines += [f"state {n} in {interval(r)}" for n, r in self.states.items()]
        for n, law in self.noises.items():
            columns = law.columns if isinstance(law, Atoms) else ""
            lines.append(f"noise {columns or n} ~ {law.text}")
        if self.norm != Norm():
            matrix = self.norm.matrix
            scaled = "" if matrix == IDENTITY else f" scaled {[*map(list, matrix)]}"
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
    constant: Constant
    score: Expr
    side: Expr | None = None
    declarations: list[str] | None = None  # where they are not the setting's

    def script(self, level: float | None) -> str:
        """Without a level, the prover is to find the constant."""
        text = "\n".join((self.declarations or self.setting.lines()) + self.body) + "\n"
        if level is None:
            return text.replace("(r = @)", "").replace(", delta = @", "")
        value = -level if self.constant in ("delta", "lower") else level
        return text.replace("@", decimal(value))

    def at(self, a: float) -> Problem:
        """The problem with its parameter fixed."""
        return replace(self, setting=replace(self.setting, params={"a": (a, a)}))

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


def interval(ends: Range) -> str:
    low, high = map(decimal, ends)
    return f"{'(' if 'inf' in low else '['}{low}, {high}{')' if 'inf' in high else ']'}"
