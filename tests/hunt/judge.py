"""Judges a verdict, with a second opinion where it differs from the reference's."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

from careful import expect_at
from draw import draw
from problem import Problem
from prover import Answer
from threshold import supremum
from trial import Trial

# `misjudged`: the careful reference sides with the prover against the fast one.
Outcome = Literal["right", "undecided", "misjudged", "wrong", "crash"]
DOUBT = 1e-7  # the careful reference's error, at most
HAIR = 1e-14  # the finest tolerance that it can be asked for


def judge(trial: Trial, answer: Answer) -> Outcome:
    if answer["verdict"] not in ("proved", "refuted", "undecided"):
        return "crash"
    limit = float(Fraction(answer.get("limit", 0)))
    if limit and limit > trial.threshold + trial.margin * (1 - trial.threshold):
        return "wrong"
    if answer["verdict"] == "proved":
        return _judge_proof(trial, answer)
    if answer["verdict"] == "undecided":
        return "undecided"
    if not trial.true:
        return "right"
    witness = answer.get("witness", {})
    if not trial.point or not witness.keys() >= trial.point.keys():
        return "wrong"
    # Without a constant, the claim is that some r < 1 or delta > 0 will do.
    problem = _problem(trial)
    level = float(problem.constant == "rate") if trial.level is None else trial.level
    return "misjudged" if _excess(problem, level, witness) > -DOUBT else "wrong"


def _judge_proof(trial: Trial, answer: Answer) -> Outcome:
    level = trial.level
    if level is None:
        found = answer["constants"]
        level = float(Fraction(found["r"] if "r" in found else "-" + found["delta"]))
    if "tuned" in answer:
        problem = _problem(trial).at(float(Fraction(answer["tuned"]["a"])))
        peak = supremum(problem.score, problem.setting, lambda _: True)
        if peak is None or _excess(problem, level, peak.point) > DOUBT:
            return "wrong"
    elif level < trial.threshold and (
        not trial.point or _excess(_problem(trial), level, trial.point) > DOUBT
    ):
        return "wrong"
    return "right" if trial.true else "misjudged"


def _problem(trial: Trial) -> Problem:
    problem = draw(trial.seed, trial.index, trial.margin).problem
    if problem.script(trial.level) != trial.text:
        raise ValueError(f"{trial.name} was stored by another generator")
    return problem


def _excess(problem: Problem, level: float, point: Mapping[str, float | str]) -> float:
    """By how much the claim fails at this point."""
    setting = problem.setting
    exact = {n: Fraction(point[n]) for n in setting.box}
    excess = expect_at(problem.score, setting, exact) - level
    if problem.side:
        # KU = U is common and must not pass for a failure, but a hair more is one.
        rough, fine = (expect_at(problem.side, setting, exact, t) for t in (1e-9, HAIR))
        if fine - 1 > min(2 * DOUBT, 3 * HAIR + 10 * abs(fine - rough)):
            return math.inf
    return excess
