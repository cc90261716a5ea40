"""The best rate that any weight gives: the leading eigenvalue of K, on a bounded space."""

import numpy as np

from chains import Chain
from expectation import quadrature


def best_rate(chain: Chain, cells: int) -> float:
    """K is applied, at the knots of an even mesh, to their hat functions."""
    low, high = chain.setting.states["x"]
    knots = np.linspace(low + 1e-9, high - 1e-9, cells + 1)
    slope = chain.slope
    evaluation, masses = quadrature(slope, chain.setting, knots[:, None], 3)
    with np.errstate(all="ignore"):
        masses, images = np.broadcast_arrays(
            masses * evaluation.value(slope), evaluation.value(chain.f[0])
        )
    place = (images - low) / (high - low) * cells
    cell = np.clip(np.floor(place), 0, cells - 1).astype(int)
    matrix, row = np.zeros((cells + 1, cells + 1)), np.arange(cells + 1)[:, None]
    np.add.at(matrix, (row, cell), masses * (cell + 1 - place))
    np.add.at(matrix, (row, cell + 1), masses * (place - cell))
    return float(abs(np.linalg.eigvals(matrix)).max())
