"""One side of a conic near the square [−1, 1]², as a polygon.

Every vertex is a root of the conic's own equation, so a piece is found however small it is.
"""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

SQUARE = shapely.box(-1, -1, 1, 1)
NOWHERE = shapely.Polygon()

_REACH = 1.5  # the square stays within this distance of the origin, however it is turned
_RULINGS = np.linspace(-_REACH, _REACH, 61)
_DENSE_AT_THE_ENDS = (1 - np.cos(np.linspace(0, np.pi, 33)[1:-1])) / 2
_CHORD_ERROR = 4e-4  # a tenth of a pixel in a figure 500 pixels wide


def one_side(
    quadratic: NDArray, linear: NDArray, constant: float, origin: NDArray
) -> tuple[shapely.Geometry, bool]:
    """One side of zᵀ·quadratic·z + linearᵀz + constant = 0, and whether it is the positive one.

    z is x − origin. Working about an origin inside a tiny island keeps the island's digits.
    """
    curvatures, axes = np.linalg.eigh(quadratic)
    if abs(curvatures[0]) < abs(curvatures[1]):
        curvatures, axes = curvatures[::-1], axes[:, ::-1]
    gradient = linear - 2 * quadratic @ origin  # at the square's centre
    if abs(curvatures[0]) <= 1e-9 * np.hypot(*gradient):
        return _half_plane(gradient, (origin @ quadratic - linear) @ origin + constant), False

    # Divide by the larger curvature: the equation becomes u² + a v² + b u + c v + e = 0.
    scale = curvatures[0]
    a, (b, c), e = curvatures[1] / scale, linear @ axes / scale, constant / scale
    with np.errstate(all="ignore"):  # a root that does not exist is NaN or infinite
        outlines = _between_the_roots(a, b, c, e, -origin @ axes)
    pieces = [piece for outline in outlines for piece in _polygons(outline, axes, origin)]
    return shapely.multipolygons(pieces) if pieces else NOWHERE, scale < 0


def _half_plane(gradient: NDArray, value: float) -> shapely.Geometry:
    """Where gradientᵀx + value is negative."""
    length = np.hypot(*gradient)
    if abs(value) >= _REACH * length:
        return SQUARE if value < 0 else NOWHERE
    across = gradient / length
    along = np.array([-across[1], across[0]])
    corners = np.array([[0, -2], [0, 2], [-4, 2], [-4, -2]]) @ [across, along]
    return shapely.polygons(corners - value / length * across)


def _between_the_roots(a: float, b: float, c: float, e: float, centre: NDArray) -> list[NDArray]:
    """Outline the set u² + a v² + b u + c v + e < 0 near `centre`, by solving for u at many v."""
    u_rulings, v_rulings = centre[0] + _RULINGS, centre[1] + _RULINGS
    first, last = v_rulings[0], v_rulings[-1]
    # The two roots in u meet where the discriminant vanishes, and come closest at its extremum.
    turns: list = [*_roots(a, c, e - b * b / 4), -c / (2 * a)]
    stops = sorted({first, last, *(v for v in turns if first < v < last)})
    rulings = np.concatenate([v_rulings, *_roots(a, c, u_rulings * (u_rulings + b) + e)])

    pieces: list[list] = [[]]
    for start, end in pairwise(stops):
        middle = (start + end) / 2
        if middle * (a * middle + c) + e < b * b / 4:
            crossed = rulings[(rulings > start) & (rulings < end)]
            pieces[-1] += [(start, end), start + (end - start) * _DENSE_AT_THE_ENDS, crossed]
        else:
            pieces.append([])

    outlines = []
    for parts in filter(None, pieces):
        v = np.sort(np.concatenate(parts))
        roots = _roots(1.0, b, v * (a * v + c) + e)
        # The roots lie either side of −b/2. Unequal limits keep them apart outside the square.
        low = np.fmin(np.fmin(*roots), -b / 2).clip(centre[0] - 3, centre[0] + 2)
        high = np.fmax(np.fmax(*roots), -b / 2).clip(centre[0] - 2, centre[0] + 3)
        outlines.append(np.concatenate([[low, v], [high[::-1], v[::-1]]], axis=1))
    return outlines


def _roots(a: float, b: float, c: float | NDArray) -> tuple[NDArray, NDArray]:
    """Both roots of a t² + b t + c, without cancellation."""
    q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
    return q / a, c / q


def _polygons(outline: NDArray, axes: NDArray, origin: NDArray) -> list[shapely.Polygon]:
    """The outline's rows u and v in the square's coordinates, less the vertices it can spare."""
    tolerance = _CHORD_ERROR * min(1, *np.ptp(outline, axis=1))
    line = shapely.linestrings(outline.T @ axes.T + origin)
    corners = shapely.get_coordinates(shapely.simplify(line, tolerance, preserve_topology=False))
    if len(corners) < 3:
        return []
    if (polygon := shapely.polygons(corners)).is_valid:
        return [polygon]
    # Crossing lines pinch the outline to a point.
    return [
        *shapely.get_parts(shapely.make_valid(polygon, method="structure", keep_collapsed=False))
    ]
