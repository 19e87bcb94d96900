"""Where each decision is made: intervals on a line, and polygons in a rectangle of the plane."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.inputs import Array
from ._numerics.lines import TILT, Indices, Lines
from ._numerics.sweep import CORNERS, Borders, Outlines, trace
from .elementary import quadratic_roots
from .error import cost_table, decide, thresholds
from .model import GaussianBayes

REJECT = -1

Limits = tuple[float, float]
Intervals = tuple[Array, Indices, Indices]  # (start, line, winner), in order along each line
Rule = Callable[[Array], Indices]  # from points, one a row, to the index of each one's decision

_SIDES = np.roll(CORNERS, -1, axis=0) - CORNERS


class Regions(NamedTuple):
    """Decision regions in a rectangle, which is centre + half_size·z for z in [−1, 1]²."""

    outlines: Outlines  # by decision, clockwise round holes; one that is never made is left out
    borders: Borders  # by pair of decisions
    centre: Array
    half_size: Array

    @property
    def shapes(self) -> dict[int, Any]:
        """Each region as a shapely geometry, in terms of z. Drawing does not need these."""
        import shapely

        def shape(rings: list[Array]) -> Any:
            filled = [
                shapely.Polygon((r - self.centre) / self.half_size) for r in rings if len(r) > 3
            ]
            whole = shapely.Polygon()
            for piece in shapely.make_valid(filled, method="structure", keep_collapsed=False):
                whole ^= piece
            return whole

        return {decision: shape(rings) for decision, rings in self.outlines.items()}


def decision_regions(
    model: GaussianBayes,
    xlim: Limits,
    ylim: Limits,
    loss: ArrayLike | None = None,
    reject: float | None = None,
) -> Regions:
    """The regions of a 2-D model's decisions within a rectangle, and the borders between them."""
    if model.dimension != 2:
        raise ValueError(f"Regions need 2 features, not {model.dimension}. Use model.marginal.")
    centre, half_size = _rectangle(xlim, ylim)
    lines = Lines(model, half_size[:, None] * TILT, centre)
    if loss is None and reject is None:
        outlines, borders = _most_probable(lines)
    else:
        outlines, borders = _least_risky(lines, cost_table(model.labels, loss, reject))
    return _in_data(outlines, borders, centre, half_size)


def rule_regions(rule: Rule, xlim: Limits, ylim: Limits, detail: int) -> Regions:
    """The regions of any rule, from a grid of about `detail` points each way, and then closer."""
    centre, half_size = _rectangle(xlim, ylim)

    def probe(x: Array, low: Array, high: Array) -> Intervals:
        y = np.linspace(low, high, detail * 3 // 4 + 2).T
        return _sampled(lambda z: rule(centre + half_size * (z @ TILT.T)), x, y, 0.2 / detail)

    breaks = np.linspace(-1.3, 1.3, detail // 2)
    traced = trace(probe, breaks, lines=0, gap=0.5 / detail, bend=0.2 / detail)
    return _in_data(*traced, centre, half_size)


def decision_intervals(
    model: GaussianBayes, xlim: Limits, loss: ArrayLike | None = None, reject: float | None = None
) -> tuple[Array, Indices]:
    """The edges (both limits included) of a 1-D model's regions, and the decision between each."""
    centre, half_size = _rectangle(xlim)
    lines, costs = (
        Lines(model, half_size * [[0, 1]], centre),
        cost_table(model.labels, loss, reject),
    )
    lines.settle(_degenerate(lines) if loss is None and reject is None else np.arange(0))
    x, low, high = np.array([[0.0], [-1], [1]])
    start, _, decisions = _cheapest(lines, costs, _levels(lines, costs), x, low, high, 1e-12)
    return np.array([xlim[0], *(centre + half_size * start[1:]), xlim[1]]), decisions


def _rectangle(*limits: Limits) -> tuple[Array, Array]:
    low, high = np.array(limits, dtype=float).T
    return (low + high) / 2, (high - low) / 2


def _in_data(outlines: Outlines, borders: Borders, centre: Array, half_size: Array) -> Regions:
    def scaled(groups: dict) -> dict:
        return {key: [centre + half_size * z for z in lines] for key, lines in groups.items()}

    return Regions(scaled(outlines), scaled(borders), centre, half_size)


def _most_probable(lines: Lines) -> tuple[Outlines, Borders]:
    """The regions of the Bayes rule, whose borders are roots of quadratics."""
    degenerate = _degenerate(lines)
    touching = {(int(lines.i[p]), int(lines.j[p])): _touching(lines, p) for p in degenerate}
    lines.settle(degenerate)
    x, side, _ = lines.intervals(*lines.sloping(CORNERS, _SIDES[:, 1] / _SIDES[:, 0]))
    leaving = x[abs((x - CORNERS[side, 0]) / _SIDES[side, 0] - 0.5) < 0.5]
    breaks = np.append(leaving, _inside(lines.tangents(), lines.corners()))
    outlines, borders = trace(lambda x, *_: lines.intervals(*lines.upright(x)), breaks, 260, 1e-8)
    return outlines, borders | {pair: ties for pair, ties in touching.items() if ties}


def _least_risky(lines: Lines, costs: Array) -> tuple[Outlines, Borders]:
    """Risks are sums of posteriors, so with three or more classes their borders need a search."""
    levels = _levels(lines, costs)
    tangents = [lines.tangents(level, 3 + abs(level).max(initial=0)) for level in levels]
    probe = partial(_cheapest, lines, costs, levels, precision=5e-5)
    return trace(probe, _inside(*tangents, lines.corners(), lines.centres), 100, 1e-5)


def _inside(*points: Array) -> Array:
    """The x of those that are in the square."""
    every = np.vstack(points)
    return every[(abs(every @ TILT.T) < 1).all(axis=1), 0]


def _levels(lines: Lines, costs: Array) -> Array:
    """For each pair (column): 0, and each gᵢ − gⱼ at which it alone would change its decision."""
    cuts = [[0, *thresholds(costs[[i, j]])[0]] for i, j in zip(lines.i, lines.j, strict=True)]
    most = max(map(len, cuts), default=1)
    return np.reshape([row + [np.nan] * (most - len(row)) for row in cuts], (-1, most)).T


def _cheapest(
    lines: Lines, costs: Array, levels: Array, x: Array, low: Array, high: Array, precision: float
) -> Intervals:
    """Look on both sides of each level's roots: even a thin region has its borders near them."""
    a, b, c, at = lines.upright(x)
    roots = np.array(quadratic_roots(a, b, c - levels[:, None])) + at
    roots = roots.transpose(2, 0, 1, 3).reshape(len(x), -1)
    roots = np.sort(np.where((roots > low[:, None]) & (roots < high[:, None]), roots, np.inf))
    roots = roots[:, : np.isfinite(roots).sum(axis=1).max()]
    y = np.hstack([roots - precision / 3, roots + precision / 3, np.linspace(low, high, 24).T])
    y = np.sort(np.hstack([y, (roots[:, 1:] + roots[:, :-1]) / 2])).clip(
        low[:, None], high[:, None]
    )
    return _sampled(
        lambda z: decide(lines.rule, z @ lines.frame.T + lines.zero, costs), x, y, precision
    )


def _sampled(rule: Rule, x: Array, y: Array, precision: float) -> Intervals:
    """The intervals seen at a row of y on each line, looking closer where the decision changes."""
    line, place = (np.diff(y, prepend=-np.inf) > 0).nonzero()
    at = y[line, place]
    winner, quarters = rule(np.column_stack([x[line], at])), np.arange(1, 4) / 4
    while True:
        new = (np.diff(winner, prepend=0) != 0) | (np.diff(line, prepend=-1) != 0)
        matters = new | np.append(new[1:], False)
        line, at, winner, new = line[matters], at[matters], winner[matters], new[matters]
        gaps = np.diff(at, prepend=0) * (np.diff(line, prepend=-1) == 0)
        if not len(wide := np.flatnonzero(new & (gaps > precision))):
            return (at - gaps / 2)[new], line[new], winner[new]
        closer, where = (at[wide - 1, None] + gaps[wide, None] * quarters).ravel(), wide.repeat(3)
        winner = np.insert(winner, where, rule(np.column_stack([x[line[where]], closer])))
        line, at = np.insert(line, where, line[where]), np.insert(at, where, closer)


def _degenerate(lines: Lines) -> Indices:
    """The pairs whose conic may be a point, a double line or everything: its determinant is 0."""
    (xx, xy), (_, yy) = lines.A.transpose(1, 2, 0)
    (u, v), size, slope = lines.b.T, abs(lines.A).sum(axis=(1, 2)), abs(lines.b).sum(axis=1)
    determinant = lines.c * (xx * yy - xy * xy) - (u * u * yy - 2 * u * v * xy + v * v * xx) / 4
    scale = size * (size * (1 + abs(lines.c)) + slope**2)
    return np.flatnonzero((abs(determinant) < 1e-9 * scale) | (size + slope < 1e-9))


def _touching(lines: Lines, pair: int) -> list[Array]:
    """The point or line on which two classes tie without changing places, where they lead."""
    classes, A = (lines.i[pair], lines.j[pair]), lines.A[pair]
    if (kind := lines.rule.boundary(*classes).kind) not in ("point", "double line"):
        return []
    _, axes = np.linalg.eigh(A * np.sign(A.trace()))
    curved = axes if kind == "point" else axes[:, 1:]
    shift = np.linalg.solve(curved.T @ A @ curved, -lines.b[pair] @ curved / 2)
    points = np.atleast_2d(lines.origin[pair] + curved @ shift)
    if kind == "double line":
        points = points + np.outer(np.linspace(-1.5, 1.5, 801) - points @ axes[:, 0], axes[:, 0])
    leads = np.isin(lines.rule._winners(points @ lines.frame.T + lines.zero), classes)
    points = points @ TILT.T
    changes = np.diff(leads & (abs(points) <= 1).all(axis=1), prepend=False, append=False)
    return [points[start:stop] for start, stop in np.flatnonzero(changes).reshape(-1, 2)]
