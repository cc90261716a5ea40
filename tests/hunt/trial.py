"""Claims on each side of a threshold, and the judgement of the verdicts on them."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Literal

from careful import expect_at
from claims import KINDS
from laws import Atoms
from problem import Problem
from prover import Answer
from threshold import Peak, threshold

# `misjudged`: the careful reference sides with the prover against the fast one.
Outcome = Literal["right", "undecided", "misjudged", "wrong", "crash"]
DOUBT = 1e-7  # the careful reference's error, at most


@dataclass(frozen=True)
class Trial:
    name: str
    problem: Problem
    peak: Peak
    level: float
    true: bool

    @property
    def kind(self) -> str:
        setting = self.problem.setting
        return (
            self.problem.kind
            + ", two states" * (len(setting.states) > 1)
            + ", param" * bool(setting.params)
        )

    def write(self, folder: Path, note: str = "") -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for law in self.problem.setting.noises.values():
            if isinstance(law, Atoms):
                for file, table in law.files.items():
                    (folder / file).write_text(table)
        where = ", ".join(f"{n} = {v:.7g}" for n, v in self.peak.point.items())
        remarks = [f"{self.kind}; {str(self.true).lower()}; tightest at {where}"]
        remarks += note.splitlines()
        script = folder / f"{self.name}.drift"
        footer = "".join(f"# {remark}\n" for remark in remarks)
        script.write_text(self.problem.script(self.level) + footer)
        return script

    def judge(self, answer: Answer) -> Outcome:
        verdict = answer["verdict"]
        if verdict == "undecided":
            return "undecided"
        if verdict not in ("proved", "refuted"):
            return "crash"
        if (verdict == "proved") == self.true:
            return "right"
        if verdict == "proved":
            return "wrong" if self._excess(self.peak.point) > DOUBT else "misjudged"
        witness = answer.get("witness", {})
        if not witness.keys() >= self.problem.setting.box.keys():
            return "wrong"
        return "misjudged" if self._excess(witness) > -DOUBT else "wrong"

    def _excess(self, point: dict[str, float] | dict[str, str]) -> float:
        """By how much the claim fails at this point."""
        problem, setting = self.problem, self.problem.setting
        exact = {n: Fraction(point[n]) for n in setting.box}
        excess = expect_at(problem.score, setting, exact) - self.level
        if problem.side:
            # KU = U is common, and must not pass for a failure.
            side = expect_at(problem.side, setting, exact) - 1 - 2 * DOUBT
            excess = max(excess, side)
        return excess


def pair(seed: int, index: int, margin: float) -> list[Trial]:
    """A true claim and a false one, which depend only on the arguments."""
    rng = Random(f"{seed}/{index}")
    kind = rng.choice(KINDS)
    while True:
        problem = kind(rng)
        if peak := threshold(problem, margin):
            break
    gap = margin * problem.scale(peak.level)
    return [
        Trial(
            f"{seed}-{index}-{str(true).lower()}",
            problem,
            peak,
            round(peak.level + (gap if true else -gap), 8),
            true,
        )
        for true in (True, False)
    ]
