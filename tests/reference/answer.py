"""What is known of one chain, and the comment lines that state it in a script."""

from dataclasses import dataclass
from typing import Literal

from extremum import Extremum


@dataclass(frozen=True)
class Answer:
    constant: Literal["r", "delta"]
    candidates: list[Extremum]  # the worst finite state, and any limit at infinity
    first_step: float
    floor: float

    def header(self) -> dict[str, float]:
        worst = max if self.constant == "r" else min
        return {
            f"best {self.constant}": worst(self.candidates).value,
            "first step": self.first_step,
            "floor": self.floor,
        }

    def notes(self) -> list[str]:
        return [
            f"{self.constant} = {candidate.value:.9g} at {candidate.where}"
            for candidate in self.candidates
        ]
