"""The boundary between two classes of three features, as a wireframe that can be turned."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise, product

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian._numerics.arrays import quadratic_roots
from bayesviz.gaussian.quadric import Quadric
from bayesviz.language import _

from ..scene import Scene
from ..scene.model import class_names, feature_names

_CUTS = np.linspace(-1, 1, 9)
_DENSE_AT_THE_ENDS = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2
_ROUNDING = 1e-6  # so that a point on the outline, or on a face, is drawn alike on every machine
_CORNERS = np.array(list(product([-1, 1], repeat=3)))
_EDGES = np.array([(p, q) for p, q in combinations(_CORNERS, 2) if (p != q).sum() == 1])


def surface(model: GaussianBayes, turn: float = 30, tilt: float = 20, reach: float = 4) -> Scene:
    """The boundary of a two-class, three-feature model, inside the cube from −reach to reach.

    The viewer is `turn` degrees round the third feature's axis, and `tilt` degrees above the
    plane of the first two. Wires that the surface itself hides are drawn faint.

    >>> surface(GaussianBayes([[0, 0, 0], [1, 0, 0]], [np.eye(3), 4 * np.eye(3)])).title
    'sphere'
    """
    if (model.n_classes, model.dimension) != (2, 3):
        raise ValueError(
            f"The model has {model.n_classes} class(es) and {model.dimension} feature(s). "
            "Give two classes of three features; model.marginal picks features."
        )
    if not 0 < reach < np.inf:
        raise ValueError(f"reach={reach!r} is no size for a cube. Give a positive number.")
    quadric, points = _traced(model, reach)
    camera = _camera(turn, tilt)
    screen, limits = camera[:2].T, (-1.75 * reach, 1.75 * reach)
    alt = _("The boundary ({kind}) as a wireframe in a cube, with the two means").format(
        kind=quadric.label
    )
    scene = Scene(limits, limits, equal=True, axes=False, title=quadric.label, alt=alt)

    edges = np.pad(reach * _EDGES @ screen, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    scene.curve(edges.reshape(-1, 2), color="muted", width=0.75, dash=True)
    hidden = _hidden(quadric, points, camera[2], reach)
    # A hidden run keeps one more point at each end, so that it meets the visible ones.
    behind = hidden | np.roll(hidden, 1) | np.roll(hidden, -1)
    scene.curve(_only(points @ screen, behind), color="muted", width=0.4, label=_("hidden part"))
    scene.curve(_only(points @ screen, ~hidden), color="accent", width=1.2, label=_("boundary"))
    for axis, name in zip(np.eye(3), feature_names(model), strict=True):
        corner = np.array([-1.5, -1.45]) * reach * (1.3, 1)
        scene.arrow(corner, corner + 0.3 * reach * axis @ screen, name, color="muted")
    for k, name in enumerate(class_names(model)):
        scene.points(
            [model.means[k] @ screen],
            color=k,
            size=5.5,
            label=_("mean of {name}").format(name=name),
        )
    return scene.note(f"{quadric}").note(
        _("Each side of the cube runs from −{reach:g} to {reach:g}").format(reach=reach)
    )


def wires(quadric: Quadric, reach: float) -> list[NDArray]:
    """Curves, each (n, 3), in which evenly spaced planes cut a quadric inside the cube ±reach.

    Every point is a root of the quadric's equation, so it is on the surface up to rounding.

    >>> ball = Quadric(np.eye(3), [0, 0, 0], -9)
    >>> np.allclose(np.linalg.norm(np.vstack(wires(ball, 4)), axis=1), 3)
    True
    """
    if np.isinf(quadric.constant):  # a prior of 0
        return []
    A, b, c = quadric.coefficients
    A, b = A * reach**2, b * reach  # so that the cube runs from −1 to 1
    curves = []
    for fixed, level in product(range(3), _CUTS):
        slopes = b + 2 * level * A[fixed]
        constant = c + level * (b[fixed] + level * A[fixed, fixed])
        # Solve for the coordinate on which this plane's conic depends the more strongly.
        v, u = sorted({0, 1, 2} - {fixed}, key=lambda k: (abs(A[k, k]), abs(slopes[k])))
        linear, rest = np.array([slopes[u], 2 * A[u, v]]), np.array([constant, slopes[v], A[v, v]])
        for arc in _arcs(A[u, u], linear, rest):
            curve = np.full((len(arc), 3), level)
            curve[:, [u, v]] = arc
            curves.append(reach * curve)
    return curves


def _arcs(a: float, b: NDArray, c: NDArray) -> Iterator[NDArray]:
    """The arcs of a u² + b(v) u + c(v) = 0 in the square ±1, for polynomials b and c."""

    def roots(v: NDArray) -> NDArray:
        B, C = polyval(v, b), polyval(v, c)
        pair = np.array(quadratic_roots(a, B, C))
        with np.errstate(all="ignore"):
            pair = np.where(np.isnan(pair), -B / (2 * a), pair)  # where the two meet
        return np.sort(pair, axis=0)

    # An arc ends where its two roots meet, or where it leaves the square at u = ±1.
    discriminant = np.convolve(b, b) - 4 * a * c
    ends = [discriminant, *(c + np.array([a + u * b[0], u * b[1], 0]) for u in (-1, 1))]
    stops = np.concatenate([np.roots(polynomial[::-1]) for polynomial in ends])
    stops = np.unique([-1, 1, *stops[np.isreal(stops)].real.clip(-1, 1)])
    for start, end in pairwise(stops):
        if end - start > _ROUNDING and polyval((start + end) / 2, discriminant) >= 0:
            v = start + (end - start) * _DENSE_AT_THE_ENDS
            for u in roots(v):
                if abs(u[len(u) // 2]) <= 1 and np.isfinite(u).all():
                    yield np.column_stack([u, v])


@lru_cache(maxsize=16)
def _traced(model: GaussianBayes, reach: float) -> tuple[Quadric, NDArray]:
    """The boundary, and its wires end to end with a NaN after each. Turning doesn't change them."""
    quadric, gap = model.boundary(), np.full((1, 3), np.nan)
    return quadric, np.vstack([gap, *(p for wire in wires(quadric, reach) for p in (wire, gap))])


def _camera(turn: float, tilt: float) -> NDArray:
    """Unit vectors, as rows: to the viewer's right, upwards, and towards the viewer."""
    a, e = np.radians([turn, tilt])
    right = np.array([np.cos(a), np.sin(a), 0])
    towards = np.array([np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e)])
    return np.array([right, np.cross(towards, right), towards])


def _hidden(quadric: Quadric, points: NDArray, towards: NDArray, reach: float) -> NDArray:
    """Whether the line from each point to the viewer meets the surface again inside the cube."""
    A, b = quadric.coefficients[:2]
    with np.errstate(all="ignore"):
        distance = -((2 * points @ A + b) @ towards) / (towards @ A @ towards)
        inside = abs(points + distance[:, None] * towards).max(axis=1) < reach * (1 - _ROUNDING)
        return inside & (distance > reach * _ROUNDING)


def _only(points: NDArray, keep: NDArray) -> NDArray:
    """The kept points, with a single NaN in place of each run of the others."""
    keep = keep & np.isfinite(points[:, 0])
    return np.where(keep[:, None], points, np.nan)[keep | np.roll(keep, 1)]
