"""Hunts for wrong verdicts, with random claims just on each side of their thresholds.

    python3 tests/hunt/run.py target/release/driftproof --seed 1 --claims 200

Claims and verdicts are stored as they come. So a run can be stopped and resumed, a run
of another program draws no claim again, and one with a longer timeout repeats only what
ran out of time. Without a program, the claims are just drawn.

The exit status is 1 after a wrong verdict or a crash, which includes a hang and the
refusal of a script. Needs numpy, scipy and mpmath.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from draw import pair
from judge import judge
from prover import verify
from store import Store, digest
from tally import Judged, Result, table
from trial import Trial

HERE = Path(__file__).resolve().parent
PROGRESS = 30  # seconds between two lines of progress
Job = TypeVar("Job")
Done = TypeVar("Done")


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", nargs="?", help="the driftproof to test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--claims", type=int, default=200, help="half are true")
    parser.add_argument("--margin", type=float, default=1e-3, help="relative")
    parser.add_argument("--timeout", type=float, default=2, help="seconds a claim")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument(
        "--cache",
        type=Path,
        default=HERE.parents[1] / "target/hunt" / digest(sorted(HERE.glob("*.py"))),
        help="a folder for claims and verdicts; by default one in target/hunt",
    )
    parser.add_argument(
        "--keep",
        type=Path,
        help="a folder for the scripts without the right verdict; by default in the cache",
    )
    return parser.parse_args()


def each(
    work: Callable[[Job], Done], jobs: list[Job], processes: int, label: str
) -> Iterator[tuple[Job, Done]]:
    if not jobs:
        return
    os.environ["OMP_NUM_THREADS"] = "1"
    shown = time.monotonic()
    with get_context("spawn").Pool(processes) as pool:
        for count, both in enumerate(zip(jobs, pool.imap(work, jobs), strict=True), 1):
            yield both
            if time.monotonic() > shown + PROGRESS:
                print(f"{count} of {len(jobs)} {label}", file=sys.stderr, flush=True)
                shown = time.monotonic()


def drawn(args: argparse.Namespace, folder: Path) -> list[Trial]:
    store, indices = Store(folder / "claims.jsonl"), range((args.claims + 1) // 2)
    missing = [index for index in indices if str(index) not in store.records]
    work = partial(pair, args.seed, margin=args.margin)
    for index, trials in each(work, missing, args.jobs, "pairs drawn"):
        store.add(str(index), [*map(asdict, trials)])
    return [Trial(**fields) for i in indices for fields in store.records[str(i)]]


def submit(program: str, timeout: float, trial: Trial) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        script, start = trial.write(Path(scratch)), time.monotonic()
        answer = verify(program, script, timeout)
    seconds = time.monotonic() - start
    parts = [answer.get(key) for key in ("verdict", "obligation", "reason")]
    return Result(
        judge(trial, answer), ": ".join(filter(None, parts)), timeout, seconds
    )


def hunt(args: argparse.Namespace, trials: list[Trial], folder: Path) -> Judged:
    store = Store(folder / "verdicts.jsonl")

    def is_open(trial: Trial) -> bool:
        if trial.name not in store.records:
            return True
        result = Result(**store.records[trial.name])
        was_cut_short = result.outcome != "right" and result.seconds >= result.timeout
        return was_cut_short and result.timeout < args.timeout

    work, left = partial(submit, args.program, args.timeout), [*filter(is_open, trials)]
    for trial, result in each(work, left, args.jobs, "claims judged"):
        store.add(trial.name, asdict(result))
        if result.outcome in ("wrong", "crash"):
            print(f"{result.outcome}: {trial.name}", file=sys.stderr, flush=True)
    return [(trial, Result(**store.records[trial.name])) for trial in trials]


def main() -> int:
    args = options()
    folder = args.cache / f"seed-{args.seed}-margin-{args.margin}"
    trials = drawn(args, folder)
    if not args.program:
        return 0
    folder /= digest([Path(shutil.which(args.program) or args.program)])
    judged = hunt(args, trials, folder)
    shutil.rmtree(folder / "scripts", ignore_errors=True)
    keep = args.keep or folder / "scripts"
    for trial, result in judged:
        if result.outcome != "right":
            trial.write(keep / result.outcome, result.note)
        if result.outcome in ("wrong", "crash"):
            print(f"{result.outcome}: {trial.name}: {result.note}\n{trial.text}")
    print(table(judged))
    if keep.exists():
        print(f"The scripts without the right verdict are in {keep}")
    return int(any(result.outcome in ("wrong", "crash") for _, result in judged))


if __name__ == "__main__":
    sys.exit(main())
