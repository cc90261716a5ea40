"""Records that outlive a run: a file with one JSON object a line, which only grows."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class Store:
    """A later record replaces an earlier one with the same key."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.path = path
        self.records: dict[str, Any] = {}
        for line in path.read_text().splitlines():
            try:
                self.records.update(json.loads(line))
            except json.JSONDecodeError:
                continue  # blank, or cut short by an interruption

    def add(self, key: str, record: Any) -> None:
        self.records[key] = record
        with self.path.open("a") as file:
            file.write("\n" + json.dumps({key: record}))


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
