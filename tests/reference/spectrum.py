"""The limit of a chain with one state: the leading eigenvalue of its kernel K."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from scipy.sparse.linalg import eigs

from quadrature import Array, Law, Values

# From a column of states to f and to mass times slope, with a column for each noise.
Step = Callable[[Array], tuple[Array, Array]]

PIECES = (200, 400, 800)
TOLERANCE = 0.045  # the share of 1 - limit that a found weight may give up
_NODES, _WEIGHTS = special.roots_legendre(1500)


@dataclass(frozen=True)
class Limit:
    eigenvalues: list[float]  # one for each number of PIECES

    def extrapolated(self) -> list[float]:
        """Richardson's step on each pair of meshes, as the error is quadratic."""
        values = np.array(self.eigenvalues)
        return (values[1:] + np.diff(values) / 3).tolist()

    def header(self) -> dict[str, float]:
        best = round(self.extrapolated()[-1], 5)
        return {"limit r": best, "target r": round(best + TOLERANCE * (1 - best), 5)}

    def notes(self) -> list[str]:
        meshes = zip(self.eigenvalues, PIECES, strict=True)
        return [
            *(f"r = {value:.7f} with {pieces} pieces" for value, pieces in meshes),
            *(f"r = {value:.7f} extrapolated" for value in self.extrapolated()),
        ]


def draws(law: Law, low: Values, high: Values) -> tuple[Array, Array]:
    """Gauss nodes between two values of a noise, and the mass of each."""
    half = (high - low) / 2
    noise = low + half * (1 + _NODES)
    return noise, half * _WEIGHTS * law.pdf(noise)


def eigenvalue(step: Step, knots: Array) -> float:
    """Of K on functions that are linear between even knots, and 0 beyond them."""
    size = len(knots)
    images, weights = np.broadcast_arrays(*step(knots[:, None]))
    rows, columns = np.nonzero((knots[0] <= images) & (images <= knots[-1]))
    place = (images[rows, columns] - knots[0]) / (knots[1] - knots[0])
    left = np.minimum(place.astype(int), size - 2)
    below, above = (
        sparse.csr_array((weights[rows, columns] * share, (rows, knot)), (size, size))
        for knot, share in ((left, left + 1 - place), (left + 1, place - left))
    )
    values, _ = eigs(below + above, k=1, which="LR", v0=np.ones(size))
    return float(values[0].real)


def limit(step: Step, low: float, high: float) -> Limit:
    """On an unbounded space, the window must be so wide that its ends do not show."""
    return Limit([eigenvalue(step, np.linspace(low, high, n + 1)) for n in PIECES])
