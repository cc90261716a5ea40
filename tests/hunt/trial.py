"""A script to submit, with what the reference found of it, as plain data."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Trial:
    seed: int
    index: int
    margin: float
    true: bool
    kind: str
    at_margin: bool  # not so where the prover picks the constant, or gets more room
    text: str
    files: dict[str, str]
    level: float | None
    threshold: float
    point: dict[str, float]

    @property
    def name(self) -> str:
        return f"{self.seed}-{self.index}-{str(self.true).lower()}"

    def write(self, folder: Path, note: str = "") -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for file, table in self.files.items():
            (folder / file).write_text(table)
        where = ", ".join(f"{n} = {v:.7g}" for n, v in self.point.items())
        remarks = [f"{self.kind}; {str(self.true).lower()}; tightest at {where or '-'}"]
        remarks += note.splitlines()
        script = folder / f"{self.name}.drift"
        script.write_text(self.text + "".join(f"# {remark}\n" for remark in remarks))
        return script
