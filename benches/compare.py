"""Times driftproof, Arb and Codac on the same claims, and compares their verdicts."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from claims import CLAIMS, Claim
from peer_arb import Arb
from peer_codac import Codac
from timing import PATIENCE, RUNS, Result, arguments, best, header, milliseconds, row

CAP = 10
HARD = 0.020
GOAL = 20
NOTE = f"""
Solve times in ms on one thread, the best of {RUNS} runs or of those begun within {PATIENCE:g} s.
The peers are driven from Python. Their times are processor time, without parsing or
symbolic differentiation; driftproof's is the elapsed time that it reports. Codac has no
expectations, and its time is the better of centred forms and CtcInverse. The ratio is
the faster peer's time over driftproof's; * marks where that peer takes over {HARD * 1000:g} ms.
"""


def verify(program: str, folder: Path, claim: Claim, cap: float) -> Result:
    path = folder / f"{claim.name}.drift"
    path.write_text(claim.script)
    command = [program, "verify", "--json", "--jobs", "1", "--timeout", str(cap), path]
    done = subprocess.run(
        list(map(str, command)), capture_output=True, check=False, timeout=3 * cap
    )
    answer = json.loads(done.stdout)
    return Result(answer["verdict"], answer.get("seconds", 0))


def faults(claim: Claim, results: dict[str, Result]) -> list[str]:
    """A peer may reach its cap, as long as another confirms the verdict."""
    expected = "proved" if claim.true else "refuted"
    decided = {name: r.verdict for name, r in results.items() if r.verdict != "capped"}
    if len(decided) > 1 and set(decided.values()) == {expected}:
        return []
    verdicts = ", ".join(f"{name} {r.verdict}" for name, r in results.items())
    return [f"{claim.name} should be {expected}: {verdicts}"]


def shown(result: Result | None) -> str:
    if result is None:
        return "-"
    if result.verdict == "capped":
        return f"over {milliseconds(CAP)}"
    return (
        milliseconds(result.seconds) if result.verdict == "proved" else result.verdict
    )


def main() -> int:
    options = arguments()
    options.folder.mkdir(parents=True, exist_ok=True)
    failures, ratios, capped = [], [], []
    header("claim", "states", "kind", "margin", "driftproof", "Arb", "Codac", "ratio")
    for claim in (claim for claim in CLAIMS if options.only in claim.name):
        problem, twin = claim.problem, replace(claim, true=False)
        provers: dict[str, Callable[[Claim, float], Result]] = {
            "driftproof": partial(verify, options.program, options.folder),
            "Arb": Arb(problem).solve,
            **({} if problem.law else {"Codac": Codac(problem).solve}),
        }
        results = {n: best(partial(solve, claim, CAP)) for n, solve in provers.items()}
        twins = {name: solve(twin, CAP) for name, solve in provers.items()}
        for each, answers in ((claim, results), (twin, twins)):
            failures += faults(each, answers)
            capped += [
                f"{n} on {each.name}"
                for n, r in answers.items()
                if r.verdict == "capped"
            ]

        ours, *peers = results.values()
        peer = min(result.seconds for result in peers)
        ratio = peer / ours.seconds if ours.verdict == "proved" else 0
        if peer > HARD:
            ratios.append(ratio)
        row(
            problem.name,
            len(problem.box),
            problem.kind,
            f"1e-{claim.digits}",
            *(shown(results.get(name)) for name in ("driftproof", "Arb", "Codac")),
            f"{ratio:.1f}" + (" *" if peer > HARD else ""),
        )

    print(NOTE)
    reached = sum(ratio >= GOAL for ratio in ratios)
    print(f"{reached} of the {len(ratios)} marked claims reach a ratio of {GOAL}.")
    if capped:
        print(f"No verdict within {CAP} s: {', '.join(capped)}.")
    print("\n".join(failures) or "All verdicts agree, on the false twins too.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
