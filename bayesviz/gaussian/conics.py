"""The part of the square [−1, 1]² on one side of a conic, as a polygon.

Every vertex is a root of the conic's own equation, so a piece is found however small it is.
"""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

SQUARE = shapely.box(-1, -1, 1, 1)
NOWHERE = shapely.Polygon()

_REACH = 1.5  # the square stays within this distance of the origin, however it is turned
_RULINGS = np.linspace(-_REACH, _REACH, 61)
_DENSE_AT_THE_ENDS = (1 - np.cos(np.linspace(0, np.pi, 33))) / 2
_CHORD_ERROR = 4e-4  # a tenth of a pixel in a figure 500 pixels wide


def split_square(
    quadratic: NDArray, linear: NDArray, constant: float, origin: NDArray
) -> tuple[shapely.Geometry, shapely.Geometry]:
    """Return where zᵀ·quadratic·z + linearᵀz + constant is positive, and where it is negative.

    z is x − origin. Working about an origin inside a tiny island keeps the island's digits.
    """
    curvatures, axes = np.linalg.eigh(quadratic)
    order = np.argsort(-np.abs(curvatures))
    curvatures, axes = curvatures[order], axes[:, order]
    slope_at_centre = np.hypot(*(linear - 2 * quadratic @ origin))
    if abs(curvatures[0]) <= 1e-9 * slope_at_centre:
        centre_value = origin @ quadratic @ origin - linear @ origin + constant
        negative = _half_plane(linear - 2 * quadratic @ origin, centre_value)
        return SQUARE.difference(negative), SQUARE.intersection(negative)

    # Divide by the larger curvature: the equation becomes u² + a v² + b u + c v + e = 0.
    scale = curvatures[0]
    b, c = linear @ axes / scale
    pieces = _between_the_roots(curvatures[1] / scale, b, c, constant / scale, -origin @ axes)
    between = shapely.union_all([_polygon(piece, axes, origin) for piece in pieces])
    inside, outside = SQUARE.intersection(between), SQUARE.difference(between)
    return (outside, inside) if scale > 0 else (inside, outside)


def _half_plane(gradient: NDArray, value: float) -> shapely.Geometry:
    """Where gradientᵀx + value is negative."""
    length = np.hypot(*gradient)
    if abs(value) >= _REACH * length:
        return SQUARE if value < 0 else NOWHERE
    across = gradient / length
    along = np.array([-across[1], across[0]])
    corners = np.array([[0, -2], [0, 2], [-4, 2], [-4, -2]]) @ [across, along]
    return shapely.Polygon(corners - value / length * across)


def _between_the_roots(a: float, b: float, c: float, e: float, centre: NDArray) -> list[NDArray]:
    """Outline the set u² + a v² + b u + c v + e < 0 near `centre`, by solving for u at many v."""
    u_rulings, v_rulings = centre[0] + _RULINGS, centre[1] + _RULINGS
    # The two roots in u meet where the discriminant vanishes, and come closest at its extremum.
    turns = np.array([*_roots(a, c, e - b * b / 4), -c / (2 * a) if a else np.nan])
    turns = turns[(turns > v_rulings[0]) & (turns < v_rulings[-1])]
    stops = np.unique([v_rulings[0], *turns, v_rulings[-1]])
    crossings = _roots(a, c, u_rulings * (u_rulings + b) + e)
    rulings = np.concatenate([v_rulings, *crossings])

    outlines: list[list[NDArray]] = [[]]
    for start, end in pairwise(stops):
        middle = (start + end) / 2
        if middle * (a * middle + c) + e < b * b / 4:
            outlines[-1] += [start + (end - start) * _DENSE_AT_THE_ENDS[:-1], np.array([end])]
            outlines[-1].append(rulings[(rulings > start) & (rulings < end)])
        else:
            outlines.append([])

    pieces = []
    for parts in filter(None, outlines):
        v = np.unique(np.concatenate(parts))
        roots = np.nan_to_num(_roots(1.0, b, v * (a * v + c) + e), nan=-b / 2)
        # Unequal limits keep the two sides apart where both have left the square.
        low = np.clip(roots.min(axis=0), centre[0] - 3, centre[0] + 2)
        high = np.clip(roots.max(axis=0), centre[0] - 2, centre[0] + 3)
        pieces.append(np.column_stack([np.r_[low, high[::-1]], np.r_[v, v[::-1]]]))
    return pieces


def _roots(a: float, b: float, c: ArrayLike) -> NDArray:
    """Both roots of a t² + b t + c, without cancellation. A missing root is NaN or infinite."""
    c = np.asarray(c)
    with np.errstate(all="ignore"):
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        return np.array([q / a, c / q])


def _polygon(outline: NDArray, axes: NDArray, origin: NDArray) -> shapely.Geometry:
    polygon = shapely.polygons(outline @ axes.T + origin)
    if not polygon.is_valid:  # crossing lines pinch the outline to a point
        polygon = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    return polygon.simplify(_CHORD_ERROR * min(1, *np.ptp(outline, axis=0)))
