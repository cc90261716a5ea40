"""Hunts for wrong verdicts, with random claims just on each side of their thresholds.

    python3 tests/hunt/run.py target/release/driftproof --seed 1 --claims 200

The exit status is 1 after a wrong verdict or a crash, which includes a hang and the
refusal of a script. Needs numpy, scipy and mpmath.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from prover import verify
from trial import Outcome, pair

BATCH = 4  # pairs of claims for each call of the program
Tally = Counter[tuple[bool, Outcome]]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the driftproof to test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--claims", type=int, default=200, help="half are true")
    parser.add_argument("--margin", type=float, default=1e-3, help="relative")
    parser.add_argument("--timeout", type=float, default=2, help="seconds a claim")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the scripts without the right verdict"
    )
    return parser.parse_args()


def hunt(args: argparse.Namespace, scratch: Path) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Counter)
    pairs = range((args.claims + 1) // 2)
    for first in pairs[::BATCH]:
        indices = pairs[first : first + BATCH]
        trials = [t for i in indices for t in pair(args.seed, i, args.margin)]
        answers = verify(args.program, [t.write(scratch) for t in trials], args.timeout)
        for trial, answer in zip(trials, answers, strict=True):
            outcome = trial.judge(answer)
            tallies[trial.kind][trial.true, outcome] += 1
            parts = [answer.get(key) for key in ("verdict", "obligation", "reason")]
            note = ": ".join(filter(None, parts))
            if outcome != "right" and args.keep:
                trial.write(args.keep / outcome, note)
            if outcome in ("wrong", "crash"):
                print(f"{outcome}: {trial.name}: {note}")
                print(trial.problem.script(trial.level), flush=True)
    return tallies


def row(kind: str, tally: Tally) -> str:
    def count(outcome: Outcome) -> int:
        return tally[True, outcome] + tally[False, outcome]

    def undecided(true: bool) -> str:
        left = tally[true, "undecided"]
        total = sum(n for (t, o), n in tally.items() if t == true and o != "misjudged")
        return f"{left} ({left / max(total, 1):.1%})"

    return (
        f"{kind:24}{tally.total():7}{count('wrong'):7}{count('crash'):9}"
        f"{undecided(True):>17}{undecided(False):>18}{count('misjudged'):18}"
    )


def main() -> int:
    args = options()
    with tempfile.TemporaryDirectory() as scratch:
        tallies = hunt(args, Path(scratch))
    total: Tally = sum(tallies.values(), Counter())
    print(
        f"{'kind':24} claims  wrong  crashes"
        "  true, undecided  false, undecided  reference missed"
    )
    for kind, tally in [*sorted(tallies.items()), ("all", total)]:
        print(row(kind, tally))
    return int(any(outcome in ("wrong", "crash") for _, outcome in total))


if __name__ == "__main__":
    sys.exit(main())
