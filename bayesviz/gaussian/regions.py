"""Where each class wins: intervals on a line, and polygons in a rectangle of the plane."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import contourpy
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely import Geometry as Shape

from .conics import NOWHERE, SQUARE, one_side
from .error import cost_table
from .model import GaussianBayes
from .quadric import Quadric

REJECT = -1
_NO_SIGN_CHANGE = ("point", "double line", "empty", "identical")

Limits = tuple[float, float]


class Regions(NamedTuple):
    """Decision regions in the square [−1, 1]², which x = centre + half_size·z maps to the data."""

    shapes: dict[int, Shape]  # by decision; one that is never made is left out
    outlines: dict[int, list[NDArray]]  # the same in the data's units; clockwise round holes
    borders: dict[tuple[int, int], list[NDArray]]  # by pair of decisions, in the data's units
    centre: NDArray
    half_size: NDArray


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
    low, high = np.array([xlim, ylim]).T
    centre, half_size = (low + high) / 2, (high - low) / 2
    if loss is None and reject is None:
        shapes, outlines, borders = _most_probable(model, centre, half_size)
    else:
        costs = cost_table(model.labels, loss, reject)
        shapes, outlines, borders = _least_risky(model, centre, half_size, costs)

    def in_data(groups: dict) -> dict:
        return {key: [centre + half_size * z for z in lines] for key, lines in groups.items()}

    return Regions(shapes, in_data(outlines), in_data(borders), centre, half_size)


def decision_intervals(
    model: GaussianBayes, xlim: Limits, loss: ArrayLike | None = None, reject: float | None = None
) -> tuple[NDArray, NDArray]:
    """The edges (both limits included) of a 1-D model's regions, and the decision between each."""
    pairs = combinations(np.flatnonzero(model.priors).tolist(), 2)
    edges = np.concatenate([xlim, *(model.boundary(i, j).roots for i, j in pairs)])
    edges = np.unique(np.clip(edges, *xlim))
    if loss is not None or reject is not None:
        # Risks are sums of posteriors, with no closed-form crossings: bracket them, then bisect.
        near_means = model.means + np.sqrt(model.covariances[:, 0]) * np.linspace(-6, 6, 97)
        grid = np.unique(np.clip([*edges, *np.linspace(*xlim, 800), *near_means.ravel()], *xlim))
        decided = model.decide(grid[:, None], loss, reject)
        changes = np.flatnonzero(np.diff(decided))
        low, high = grid[changes], grid[changes + 1]
        for _ in range(36 * bool(len(changes))):
            middle = (low + high) / 2
            same = model.decide(middle[:, None], loss, reject) == decided[changes]
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        edges = np.unique([*xlim, *high])
    decisions = model.decide((edges[:-1, None] + edges[1:, None]) / 2, loss, reject)
    starts = np.flatnonzero(np.diff(decisions, prepend=np.nan))
    return np.append(edges[starts], edges[-1]), decisions[starts]


def _most_probable(
    model: GaussianBayes, centre: NDArray, half_size: NDArray
) -> tuple[dict, dict, dict]:
    """Class i's region is what is left of the square after losing to each other class in turn."""
    shapes = dict.fromkeys(np.flatnonzero(model.priors).tolist(), SQUARE)
    touching = {}
    # A shape always holds its class's true region, so two that don't meet need no cut between
    # them. Taking near neighbours first makes that true of most distant pairs.
    apart = model._squared_distances(model.means)
    for i, j in sorted(combinations(shapes, 2), key=lambda pair: min(apart[pair], apart.T[pair])):
        if shapes[i].disjoint(shapes[j]):
            continue
        quadric = model.boundary(i, j)
        shapes[i], shapes[j] = _cut(shapes[i], shapes[j], quadric, centre, half_size)
        if quadric.kind in ("point", "double line"):
            touching[i, j] = _touching(model, i, j, centre, half_size)
    shapes, outlines = _outlined(shapes)
    borders = _borders(outlines, lambda z: model._discriminants(centre + half_size * z).T)
    for (i, j), lines in borders.items():
        # Clipping leaves a few points on chords: put them back on the conic.
        borders[i, j] = [_project(line, model.boundary(i, j), centre, half_size) for line in lines]
    return shapes, outlines, borders | {pair: lines for pair, lines in touching.items() if lines}


def _least_risky(
    model: GaussianBayes, centre: NDArray, half_size: NDArray, table: NDArray
) -> tuple[dict, dict, dict]:
    """Regions of least conditional risk: conics for two classes, contours for more."""
    costs = dict(zip([*range(model.n_classes), REJECT], table.T, strict=False))

    def minus_risk(z: NDArray) -> NDArray:
        return -model.posterior(centre + half_size * z) @ table

    shapes = dict.fromkeys(costs, SQUARE)
    if model.n_classes == 2:
        for a, b in combinations(costs, 2):
            gain = (costs[b] - costs[a]) * model.priors  # a beats b where Σ gainᵢ p(x|ωᵢ) ≥ 0
            if gain.min() >= 0 or gain.max() <= 0:
                shapes[b if gain.min() >= 0 else a] = NOWHERE
            else:
                weighted = model.replace(priors=abs(gain) / abs(gain).sum())
                quadric = weighted.boundary(int(gain.argmax()), int(gain.argmin()))
                shapes[a], shapes[b] = _cut(shapes[a], shapes[b], quadric, centre, half_size)
    else:
        shapes = _contoured(model, centre, half_size, costs)
    shapes, outlines = _outlined(shapes)
    return shapes, outlines, _borders(outlines, minus_risk)


def _contoured(
    model: GaussianBayes, centre: NDArray, half_size: NDArray, costs: dict[int, NDArray]
) -> dict[int, Shape]:
    # Extra grid lines through each class catch regions that are smaller than the grid.
    sigmas = np.sqrt(model.covariances.diagonal(axis1=1, axis2=2))
    near = (model.means + np.arange(-5, 6)[:, None, None] * sigmas - centre) / half_size
    u, v = (np.unique([*np.linspace(-1, 1, 90), *z.clip(-1, 1)]) for z in near.reshape(-1, 2).T)
    grid = np.stack(np.meshgrid(u, v), axis=-1).reshape(-1, 2)
    risks = np.array(list(costs.values())) @ model.posterior(centre + half_size * grid).T
    # Log risks are nearly linear across a cell, where the risks themselves jump.
    risks = np.log(risks - min(0, risks.min()) + 1e-300)
    shapes, taken = {}, NOWHERE
    for row, decision in enumerate(costs):
        margin = np.delete(risks, row, axis=0).min(axis=0, initial=1e3) - risks[row]
        filler = contourpy.contour_generator(u, v, margin.reshape(len(v), len(u)))
        pieces = [
            shapely.Polygon(rings[0], rings[1:])
            for points, offsets in zip(*filler.filled(-1e-12, np.inf), strict=True)
            for rings in [np.split(points, offsets[1:-1])]
        ]
        shape = shapely.union_all(shapely.make_valid(pieces, method="structure"))
        shapes[decision] = (
            shape - taken if np.mean(margin == 0) > 0.01 else shape
        )  # first wins ties
        taken |= shapes[decision]
    return shapes


def _in_square(
    quadric: Quadric, centre: NDArray, half_size: NDArray
) -> tuple[NDArray, NDArray, float, NDArray]:
    quadratic = quadric.quadratic * half_size * half_size[:, None]
    origin = (quadric.origin - centre) / half_size
    return quadratic, quadric.linear * half_size, quadric.constant, origin


def _cut(
    first: Shape, second: Shape, quadric: Quadric, centre: NDArray, half_size: NDArray
) -> tuple[Shape, Shape]:
    """Keep `first` where the quadric is at least zero, and `second` where it is negative."""
    if quadric.kind in _NO_SIGN_CHANGE:
        sign = {"identical": 1, "empty": quadric.constant}.get(
            quadric.kind, quadric.quadratic.trace()
        )
        return (first, NOWHERE) if sign >= 0 else (NOWHERE, second)
    side, positive = one_side(*_in_square(quadric, centre, half_size))
    return (first & side, second - side) if positive else (first - side, second & side)


def _touching(
    model: GaussianBayes, i: int, j: int, centre: NDArray, half_size: NDArray
) -> list[NDArray]:
    """The point or line on which two classes tie without changing places, where they lead."""
    quadric = model.boundary(i, j)
    quadratic, linear, _, origin = _in_square(quadric, centre, half_size)
    _, axes = np.linalg.eigh(quadratic * np.sign(quadratic.trace()))
    curved = axes if quadric.kind == "point" else axes[:, 1:]
    points = origin + curved @ np.linalg.solve(curved.T @ quadratic @ curved, -linear @ curved / 2)
    if quadric.kind == "double line":
        points = points + np.outer(np.linspace(-1.5, 1.5, 801) - points @ axes[:, 0], axes[:, 0])
    points = np.atleast_2d(points)
    leads = np.isin(model.decide(centre + half_size * points), (i, j))
    return _runs(points, leads & (abs(points) <= 1).all(axis=1), extra=0)


def _borders(outlines: dict[int, list[NDArray]], scores: Callable[[NDArray], NDArray]) -> dict:
    """Cut each region's outline where the runner-up changes, and keep each border once."""
    borders: dict[tuple[int, int], list[NDArray]] = {}
    for decision in sorted(outlines)[:-1]:  # the last one's borders are all found by then
        rivals = np.array([other for other in outlines if other != decision])
        for ring in outlines[decision]:
            middles = (ring[:-1] + ring[1:]) / 2
            neighbours = rivals[scores(middles)[:, rivals].argmax(axis=1)]
            inside = abs(middles).max(axis=1) < 1 - 1e-12
            for other in sorted({k for k in neighbours[inside].tolist() if k > decision}):
                lines = _runs(ring, inside & (neighbours == other), extra=1)
                borders.setdefault((decision, other), []).extend(lines)
    return borders


def _project(points: NDArray, quadric: Quadric, centre: NDArray, half_size: NDArray) -> NDArray:
    """Newton's steps onto the conic. A point where two lines cross is on it already."""
    quadratic, linear, constant, origin = _in_square(quadric, centre, half_size)
    z = points - origin
    for _ in range(2):
        turned = z @ quadratic
        gradient, value = 2 * turned + linear, np.vecdot(turned + linear, z) + constant
        step = gradient * (value / (np.vecdot(gradient, gradient) + 1e-300))[:, None]
        z -= np.where(np.hypot(*step.T)[:, None] < 0.01, step, 0)
    return z + origin


def _runs(points: NDArray, keep: NDArray, extra: int) -> list[NDArray]:
    padded = np.concatenate([[False], keep, [False]])
    ends = (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)
    return [points[start : stop + extra] for start, stop in ends]


def _outlined(shapes: dict[int, Shape]) -> tuple[dict[int, Shape], dict[int, list[NDArray]]]:
    """The shapes that have any area, and their rings."""
    kept = {k: shape for k, shape in shapes.items() if shape.area}
    parts, owners = shapely.get_parts(list(kept.values()), return_index=True)
    rings, part_of = shapely.get_rings(shapely.orient_polygons(parts), return_index=True)
    owner_of = owners[part_of]
    return kept, {
        k: list(map(shapely.get_coordinates, rings[owner_of == n])) for n, k in enumerate(kept)
    }
