"""Dashed guides for pictures of several classes: where pairs of classes tie."""

from itertools import combinations

import contourpy
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes

from ..scene import Scene

_GAP = np.full((1, 2), np.nan)


def voronoi_walls(scene: Scene, means: ArrayLike) -> Scene:
    """Add the points that have two nearest means, found with no probability at all.

    >>> scene = voronoi_walls(Scene((-3, 3), (-2, 2)), [[-1, 0], [1, 0], [0, 1]])
    """
    frame = shapely.box(*_corners(scene).ravel())
    walls = shapely.voronoi_polygons(shapely.multipoints(means), extend_to=frame, only_edges=True)
    lines = [shapely.get_coordinates(wall) for wall in shapely.get_parts(walls)]
    return _dashed(scene, lines, "Voronoi cells")


def overruled_ties(scene: Scene, model: GaussianBayes) -> Scene:
    """Add the parts of each pair's conic on which some other class beats them both.

    They are traced on a grid, which is quick and is close enough for a guide.

    >>> scene = overruled_ties(Scene((-3, 3), (-2, 2)), GaussianBayes([[-1, 0], [1, 0], [0, 1]], 1))
    """
    low, high = _corners(scene)
    across, up = np.linspace(low, high, 61).T
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    g = model.discriminants(grid.reshape(-1, 2)).T.reshape(-1, len(up), len(across))
    lines = []
    for i, j in combinations(np.flatnonzero(model.priors), 2):
        for line in contourpy.contour_generator(across, up, g[i] - g[j]).lines(0):
            points = np.asarray(line)
            winner = model.discriminants(points).argmax(axis=1)
            overruled = (winner != i) & (winner != j)
            # One more point at each end, so that the dashes reach the real boundary.
            keep = np.convolve(overruled, [1, 1, 1])[1:-1] > 0
            lines.append(np.where(keep[:, None], points, np.nan)[keep | np.roll(keep, 1)])
    return _dashed(scene, lines, "a tie that a third class beats")


def _corners(scene: Scene) -> NDArray:
    if scene.xlim is None or scene.ylim is None:
        raise ValueError("The guides run to the picture's edges. Give the scene xlim and ylim.")
    return np.transpose([scene.xlim, scene.ylim])


def _dashed(scene: Scene, lines: list[NDArray], label: str) -> Scene:
    path = np.vstack([_GAP, *(piece for line in lines for piece in (line, _GAP))])
    return scene.curve(path, color="muted", dash=True, width=1.5, label=label)
