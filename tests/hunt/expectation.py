"""Expectations at many points at once, by Gauss rules on panels split at the kinks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from expr import Expr
from forward import Evaluation
from laws import Array, Atoms, Density, Law
from problem import Setting

NODES, WEIGHTS = np.polynomial.legendre.leggauss(5)
SECTIONS = np.linspace(0, 1, 17)


def expect(e: Expr, setting: Setting, points: Array, fineness: int = 1) -> Array:
    """E e at each row of `points`, whose columns follow `setting.box`."""
    evaluation, masses = quadrature(e, setting, points, fineness)
    with np.errstate(all="ignore"):
        terms = evaluation.value(e) * masses
    return terms.reshape(len(points), -1).sum(axis=1)


def quadrature(
    e: Expr, setting: Setting, points: Array, fineness: int
) -> tuple[Evaluation, Array]:
    """Nodes and masses that suit the kinks of e, in equally many rows for each point."""
    count = len(points)
    columns = {n: points[:, [i]] for i, n in enumerate(setting.box)}
    noises = dict(setting.noises)
    inner = noises.popitem() if noises else None
    weights = np.ones(count)
    for noise, law in noises.items():
        values, masses = outer_rule(law, fineness)
        columns = {n: np.repeat(c, len(values), axis=0) for n, c in columns.items()}
        columns[noise] = np.tile(values, len(weights))[:, None]
        weights = np.outer(weights, masses).ravel()
    variables, masses = dict(columns), np.ones(1)
    with np.errstate(all="ignore"):
        if inner:
            noise, law = inner
            if isinstance(law, Atoms):
                variables[noise], masses = law.values, law.masses
            else:
                variables[noise], masses = _rule(
                    law, split_edges(e, setting, columns, fineness)
                )
    return Evaluation(setting, variables), masses * weights[:, None]


def outer_rule(law: Law, fineness: int) -> tuple[Array, Array]:
    """Atoms for a noise other than the last, which is finite or uniform."""
    if isinstance(law, Atoms):
        return law.values, law.masses
    nodes, weights = np.polynomial.legendre.leggauss(4 * fineness)
    return law.law.ppf((nodes + 1) / 2), weights / 2


def split_edges(
    e: Expr, setting: Setting, columns: dict[str, Array], fineness: int
) -> Array:
    """Ends of panels for the last noise: a row for each row of `columns`, or just one."""
    noise, law = list(setting.noises.items())[-1]
    assert isinstance(law, Density)
    count, last = len(next(iter(columns.values()))), len(law.edges) - 1
    steps = np.linspace(0, last, last * fineness + 1)
    edges = np.interp(steps, np.arange(last + 1), law.edges)

    def switches(rows: NDArray[np.intp], t: Array) -> Array:
        variables = {n: c[rows] for n, c in columns.items()}
        evaluation = Evaluation(setting, variables | {noise: law.value(t)})
        evaluation.value(e)
        shape = len(rows), t.shape[-1]
        found = [np.broadcast_to(s, shape) for s in evaluation.switches]
        return np.array(found).reshape(-1, *shape)

    negative = switches(np.arange(count), edges) < 0
    row, panel, which = np.nonzero(np.diff(negative).transpose(1, 2, 0))
    if not len(row):
        return edges[None, :]
    roots = _roots(
        lambda t: switches(row, t)[which, np.arange(len(row))],
        edges[panel],
        edges[panel + 1],
        rounds=1 + min(fineness, 5),
    )
    place = np.arange(len(row)) - np.searchsorted(row, row)
    kinks = np.full((count, place.max() + 1), edges[0])
    kinks[row, place] = roots
    return np.sort(np.hstack([np.tile(edges, (count, 1)), kinks]))


def _roots(g: Callable[[Array], Array], low: Array, high: Array, rounds: int) -> Array:
    each = np.arange(len(low))
    for _ in range(rounds):
        t = low[:, None] + (high - low)[:, None] * SECTIONS
        values = g(t)
        at = np.diff(values < 0).argmax(axis=1)
        low, high = t[each, at], t[each, at + 1]
    share = values[each, at] / (values[each, at] - values[each, at + 1])
    return low + (high - low) * np.clip(np.nan_to_num(share), 0, 1)


def _rule(law: Density, edges: Array) -> tuple[Array, Array]:
    half = np.diff(edges)[..., None] / 2
    t = (edges[:, :-1, None] + half * (NODES + 1)).reshape(len(edges), -1)
    masses = (half * WEIGHTS).reshape(t.shape) * law.density(t)
    return law.value(t), masses / masses.sum(axis=1, keepdims=True)
