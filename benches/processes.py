"""Running driftproof as a whole process."""

import os
import resource
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

from timing import Result, best, milliseconds

# A process is killed after this many seconds.
DEADLINE = 30
UNITS_IN_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
COMMANDS = ("verify", "check", "report", "report as HTML", "eval")


def run(program: str, *arguments: object) -> Result:
    start = time.perf_counter()
    process = subprocess.Popen(
        [program, *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    watchdog = threading.Timer(DEADLINE, process.kill)
    watchdog.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    watchdog.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    verdict = "proved" if process.returncode == 0 else f"status {process.returncode}"
    return Result(verdict, seconds, megabytes=usage.ru_maxrss / UNITS_IN_A_MEGABYTE)


def point_in(script: Path) -> str:
    """The start of the chain, or else 0 for each state."""
    lines = [line.split("#")[0].split() for line in script.read_text().splitlines()]
    statements = {words[0]: "".join(words[1:]) for words in lines if words}
    states = statements["state"].split("in[")[0].split(",")
    return statements.get("start") or ",".join(f"{state}=0" for state in states)


def every_command(program: str, path: Path, out: Path) -> list[Result | None]:
    """The `COMMANDS` on one thread. A folder gets the first two alone."""
    certificate = out / f"{path.stem}.cert.json"
    calls: list[tuple[object, ...] | None] = [
        ("verify", path, "--out", out),
        ("check", out if path.is_dir() else certificate),
        *[None] * 3,
    ]
    if path.is_file():
        calls[2:4] = [("report", certificate, "--format", f) for f in ("latex", "html")]
        if "\nparam" not in path.read_text():
            calls[4] = ("eval", path, "--at", point_in(path))
    return [
        best(partial(run, program, *call, "--jobs", 1)) if call else None
        for call in calls
    ]


def shown(result: Result | None) -> str:
    if result is None:
        return "-"
    proved = result.verdict == "proved"
    return milliseconds(result.seconds) if proved else result.verdict


def memory(results: list[Result | None]) -> str:
    """A child's peak includes this process's, so a smaller one cannot be seen."""
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / UNITS_IN_A_MEGABYTE
    peak = max(result.megabytes for result in results if result)
    return f"{peak:.0f}" if peak > own + 1 else f"under {own + 1:.0f}"
