"""Prints the answers for the scripts in tests/cases/{fields,networks,weights}.

    python3 tests/reference/answers.py [NAME ...]

The answers for FOLDER/NAME.drift come from the module FOLDER/NAME.py here. The exit
status is 1 if a script's header states other numbers. Needs numpy and scipy.
"""

import importlib
import math
import re
import sys
from pathlib import Path

from answer import Answer
from spectrum import Limit

CASES = Path(__file__).resolve().parent.parent / "cases"
FOLDERS = ("fields", "networks", "weights")


def report(script: Path) -> bool:
    """Prints one script's answers, and tells whether its header agrees."""
    module = importlib.import_module(f"{script.parent.name}.{script.stem}")
    answer: Answer | Limit = module.answer()
    stated = dict(re.findall(r"^# ([a-z ]+): (.*)$", script.read_text(), re.MULTILINE))
    print(script.relative_to(CASES))
    agrees = True
    for key, value in answer.header().items():
        print(f"# {key}: {value:.9g}")
        if not math.isclose(float(stated.get(key, "nan")), value, rel_tol=1e-7):
            print(f"  MISMATCH: the script has {stated.get(key)}")
            agrees = False
    for note in answer.notes():
        print(f"  {note}")
    print()
    return agrees


def main(names: list[str]) -> int:
    scripts = [s for name in FOLDERS for s in sorted((CASES / name).glob("*.drift"))]
    if unknown := set(names) - {script.stem for script in scripts}:
        sys.exit(f"no such script: {', '.join(sorted(unknown))}")
    agreements = [report(s) for s in scripts if not names or s.stem in names]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
