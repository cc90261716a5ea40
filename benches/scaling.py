"""Times whole processes, on inputs of a usual size and of ten times that size."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from timing import Result, arguments, best, header, milliseconds, row
from workloads import GROWING, LONG, TRIVIAL, Files

TIMEOUT = 20
# A process that overruns its own timeout is killed after this many seconds.
DEADLINE = 30
UNITS_IN_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
NOTE = """
Elapsed times of the whole process, the best of several runs, on one thread unless the
row says otherwise. Growth is the second run's time over the first's.
"""


def write(folder: Path, files: Files) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def verify(program: str, folder: Path, jobs: int) -> Result:
    options = ["--json", "--jobs", str(jobs), "--timeout", str(TIMEOUT)]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([program, "verify", *options, folder], stdout=output)
        watchdog = threading.Timer(DEADLINE, process.kill)
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode < 0:
            verdicts = {"killed"}
        else:
            verdicts = {json.loads(line)["verdict"] for line in output}
    return Result(
        ", ".join(sorted(verdicts)),
        seconds,
        processor_seconds=usage.ru_utime + usage.ru_stime,
        megabytes=usage.ru_maxrss / UNITS_IN_A_MEGABYTE,
    )


def memory(result: Result) -> str:
    """A child's peak includes this process's, so a smaller one cannot be seen."""
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / UNITS_IN_A_MEGABYTE
    return (
        f"{result.megabytes:.0f}"
        if result.megabytes > own + 1
        else f"under {own + 1:.0f}"
    )


def growth(first: Result | None, second: Result) -> str:
    if first is None or first.verdict != "proved":
        return ""
    ratio = f"{second.seconds / first.seconds:.2f}"
    return ratio if second.verdict == "proved" else f"over {ratio}"


def main() -> int:
    options = arguments()
    # For each name, its runs: a label, the files and the number of threads.
    series = {
        name: [(str(n), build(n), 1) for n in (size, 10 * size)]
        for name, (build, size) in GROWING.items()
    }
    series["long proof"] = [("1 thread", LONG, 1), ("2 threads", LONG, 2)]
    series["trivial"] = [("1 script", TRIVIAL, 1)]

    verdicts = set()
    header("input", "size", "verdict", "ms", "processor ms", "peak MB", "growth")
    for name in (name for name in series if options.only in name):
        first = None
        for label, files, jobs in series[name]:
            folder = write(options.folder / f"{name} {label}".replace(" ", "_"), files)
            result = best(partial(verify, options.program, folder, jobs))
            verdicts.add(result.verdict)
            row(
                name,
                label,
                result.verdict,
                milliseconds(result.seconds),
                milliseconds(result.processor_seconds),
                memory(result),
                growth(first, result),
            )
            first = first or result
    print(NOTE)
    return 0 if verdicts == {"proved"} else 1


if __name__ == "__main__":
    sys.exit(main())
