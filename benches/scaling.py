"""Times each command: on `proofs/`, and on inputs of a usual size and ten times it."""

import shutil
import sys
from functools import partial
from pathlib import Path

from processes import COMMANDS, every_command, memory, run, shown
from timing import Result, arguments, best, header, row
from workloads import GROWING, LONG, TRIVIAL, Files

PROOFS = Path(__file__).parent.parent / "proofs"
NOTE = """
Elapsed times of the whole process in ms, the best of several runs, on one thread unless
the row says otherwise.
"""


def write(folder: Path, files: Files) -> Path:
    """The one script, or the folder if it has several."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "main.drift" if "main.drift" in files else folder


def main() -> int:
    options = arguments()
    inputs: dict[str, Files | Path] = {
        f"{name} {n}": build(n)
        for name, (build, size) in GROWING.items()
        for n in (size, 10 * size)
    }
    inputs["trivial"] = TRIVIAL
    inputs |= {f"proofs/{path.stem}": path for path in sorted(PROOFS.glob("*.drift"))}

    everything: list[Result | None] = []
    header("input", *COMMANDS, "peak MB")
    for name, files in inputs.items():
        if options.only in name:
            folder = options.folder / name.replace(" ", "_")
            path = files if isinstance(files, Path) else write(folder, files)
            results = every_command(options.program, path, folder / "out")
            row(name, *map(shown, results), memory(results))
            everything += results
    if options.only in "long proof":
        path = write(options.folder / "long_proof", LONG)
        for jobs in (1, 2):
            result = best(partial(run, options.program, "verify", path, "--jobs", jobs))
            row(f"long proof, --jobs {jobs}", shown(result), *"----", memory([result]))
            everything.append(result)
    print(NOTE)
    return 0 if all(r.verdict == "proved" for r in everything if r) else 1


if __name__ == "__main__":
    sys.exit(main())
