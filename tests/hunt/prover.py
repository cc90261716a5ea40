"""Runs the program on a batch of scripts, and finds the one that brings it down."""

import json
import math
import signal
import subprocess
from pathlib import Path
from typing import Any

Answer = dict[str, Any]
GRACE = 3  # seconds of processor time past the timeout, after which a run is stopped
PATIENCE = 120  # the same on the clock, which a busy machine stretches


def verify(program: str, scripts: list[Path], timeout: float) -> list[Answer]:
    """One answer for each script. A panic or a hang has the verdict `crash`.

    A batch that fails or is stopped is run again, one script at a time.
    """
    command = [program, "verify", "--json", "--jobs", "1", "--timeout", str(timeout)]
    limit = f'ulimit -c 0; ulimit -S -t {math.ceil(timeout) + GRACE}; exec "$@"'
    try:
        run = subprocess.run(
            ["sh", "-c", limit, "sh", *command, *map(str, scripts)],
            capture_output=True,
            text=True,
            timeout=timeout + PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        trouble = f"no answer {PATIENCE} s after the timeout"
    else:
        if run.returncode in range(4) and "panicked" not in run.stderr:
            answers = {
                a.get("file"): a for a in map(json.loads, run.stdout.splitlines())
            }
            if all(str(script) in answers for script in scripts):
                return [answers[str(script)] for script in scripts]
        trouble = f"status {run.returncode}: {run.stderr.strip()}"
        if run.returncode == -signal.SIGXCPU:
            trouble = f"still at work {GRACE} s after the timeout"
    if len(scripts) == 1:
        return [{"verdict": "crash", "reason": trouble}]
    return [verify(program, [script], timeout)[0] for script in scripts]
