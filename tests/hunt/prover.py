"""Runs the program on one script."""

import json
import math
import signal
import subprocess
from pathlib import Path
from typing import Any

Answer = dict[str, Any]
GRACE = 3  # seconds of processor time past the timeout, after which a run is stopped
PATIENCE = 120  # the same on the clock, which a busy machine stretches


def verify(program: str, script: Path, timeout: float) -> Answer:
    """A panic or a hang has the verdict `crash`."""
    command = [program, "verify", "--json", "--jobs", "1", "--timeout", str(timeout)]
    limit = f'ulimit -c 0; ulimit -S -t {math.ceil(timeout) + GRACE}; exec "$@"'
    try:
        run = subprocess.run(
            ["sh", "-c", limit, "sh", *command, str(script)],
            capture_output=True,
            text=True,
            timeout=timeout + PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        trouble = f"no answer {PATIENCE} s after the timeout"
    else:
        lines = run.stdout.splitlines()
        if run.returncode in range(4) and "panicked" not in run.stderr and lines:
            return json.loads(lines[0])
        trouble = f"status {run.returncode}: {run.stderr.strip()}"
        if run.returncode == -signal.SIGXCPU:
            trouble = f"still at work {GRACE} s after the timeout"
    return {"verdict": "crash", "reason": trouble}
