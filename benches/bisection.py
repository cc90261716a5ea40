"""The branch-and-bound loop that both peers run."""

import heapq
import time
from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

from timing import Result

Box = tuple[tuple[float, float], ...]
Cell = TypeVar("Cell")


class Refuted(Exception):
    """The claim is rigorously false at some point."""


def search(
    root: Cell, examine: Callable[[Cell], tuple[float, Sequence[Cell]]], cap: float
) -> Result:
    """`examine` gives a cell's central value and the parts of it that stay open.

    The highest value goes first, which finds counterexamples early.
    """
    start, ticket = time.process_time(), count(1)
    heap, cells, verdict = [(0.0, 0, root)], 0, "proved"
    try:
        while heap:
            cells += 1
            if cells % 16 == 0 and time.process_time() - start > cap:
                verdict = "capped"
                break
            value, parts = examine(heapq.heappop(heap)[2])
            for part in parts:
                heapq.heappush(heap, (-value, next(ticket), part))
    except Refuted:
        verdict = "refuted"
    return Result(verdict, time.process_time() - start, cells)


def refine(box: Box, signs: Sequence[int], domain: Box) -> list[Box]:
    """The parts of a box that may hold the maximum, given each slope's sign or 0."""
    sides = list(box)
    for i, sign in enumerate(signs):
        if sign:
            end = box[i][sign > 0]
            if end != domain[i][sign > 0]:
                return []
            sides[i] = (end, end)
    if tuple(sides) != box:
        return [tuple(sides)]
    i = max(range(len(box)), key=lambda k: box[k][1] - box[k][0])
    low, high = box[i]
    middle = (low + high) / 2
    return [(*box[:i], half, *box[i + 1 :]) for half in ((low, middle), (middle, high))]
