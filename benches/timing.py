"""What both benchmarks share: their arguments, repeated runs and table rows."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = 25
# No further run begins once this many seconds have gone into a measurement.
PATIENCE = 1.0


@dataclass(frozen=True)
class Result:
    verdict: str
    seconds: float
    cells: int = 0
    megabytes: float = 0


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("program", help="the driftproof binary")
    parser.add_argument("folder", type=Path, help="where the scripts are written")
    parser.add_argument("--only", default="", help="keep rows with this in their name")
    return parser.parse_args()


def best(run: Callable[[], Result], runs: int = RUNS) -> Result:
    start = time.perf_counter()
    results = [run()]
    while len(results) < runs and time.perf_counter() - start < PATIENCE:
        results.append(run())
    return min(results, key=lambda result: result.seconds)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))
