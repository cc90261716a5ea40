"""The table of outcomes."""

from collections import defaultdict
from dataclasses import dataclass

from judge import Outcome
from trial import Trial


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    note: str
    timeout: float
    seconds: float


Judged = list[tuple[Trial, Result]]


def table(judged: Judged) -> str:
    kinds: dict[str, Judged] = defaultdict(list)
    for trial, result in judged:
        kinds[trial.kind].append((trial, result))
    at_margin = [(trial, result) for trial, result in judged if trial.at_margin]
    groups = [*sorted(kinds.items()), ("all", judged), ("at the margin", at_margin)]
    header = (
        f"{'kind':24} claims  wrong  crashes"
        "  true, undecided  false, undecided  reference missed  seconds"
    )
    return "\n".join([header, *(_row(kind, group) for kind, group in groups)])


def _row(kind: str, judged: Judged) -> str:
    count = [result.outcome for _, result in judged].count

    def undecided(true: bool) -> str:
        side = [result.outcome for trial, result in judged if trial.true == true]
        left, total = side.count("undecided"), len(side) - side.count("misjudged")
        return f"{left} ({left / max(total, 1):.1%})"

    return (
        f"{kind:24}{len(judged):7}{count('wrong'):7}{count('crash'):9}"
        f"{undecided(True):>17}{undecided(False):>18}{count('misjudged'):18}"
        f"{sum(result.seconds for _, result in judged):9.1f}"
    )
