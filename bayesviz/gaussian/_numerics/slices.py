"""The mass of each class in each decision region, for any number of classes in 1-D and 2-D.

Along a line the regions are intervals, and Φ gives their mass. That settles 1-D. In 2-D, the
masses on each vertical slice x are integrated over x, in pieces that end wherever the pattern of
intervals changes.
"""

import numpy as np

from ..classifier import Classifier
from ..elementary import Phi
from .arrays import Array, matvec
from .lines import TILT, Lines
from .quadrature import integrate

# For `masses`: the standard deviations from each mean at which the integral is split, the Gauss
# points in each piece, and the relative change at which halving a piece stops.
LEVELS, NODES, TOLERANCE = (0, 2, 4, 6, 9, 13, 18, 24, 31, 38), 12, 1e-11
MANY_CLASSES, FEWER_NODES = 7, 7  # many classes cut x into short pieces
# For `rough_error`: levels in standard deviations, and the least error for which they will do.
PASSES = [([0, 3, 5], 3e-3), ([0, 2, 4, 6, 9], 1e-12), (range(0, 40, 2), 0)]


class Slices(Lines):
    """A rule's boundaries and the true classes, in coordinates (x, y) of about unit scale."""

    def __init__(self, rule: Classifier, truth: Classifier) -> None:
        frame = np.linalg.cholesky(truth.covariances.mean(axis=0))
        frame = frame @ TILT if rule.dimension == 2 else frame * [[0, 1]]
        super().__init__(rule, frame, truth.means[truth._log_peaks.argmax()])
        self.shape = truth.n_classes, rule.n_classes
        self.reach = 40.0  # standard deviations in y, beyond which a class has no mass

        # In each true class x ~ N(mean_x, sd_x²), and y ~ N(mean_y + slope·(x − mean_x), sd_y²).
        self.means = (truth.means - self.zero) @ self.back.T
        rows = self.back @ truth._factors
        if rule.dimension == 2:
            self.sd_x = np.hypot(*rows[:, 0].T)
            self.slope = (rows[:, 0] * rows[:, 1]).sum(axis=1) / self.sd_x**2
            self.sd_y = abs(np.linalg.det(rows)) / self.sd_x
        else:
            self.slope, self.sd_y = np.zeros(len(rows)), abs(rows[:, 1, 0])

    def masses(self, x: Array) -> Array:
        """P(decide j | class i, x), with shape (slices, i, j)."""
        start, line, winner = self.intervals(*self.upright(x))
        middle = self.means[:, 1] + self.slope * (x[line, None] - self.means[:, 0])
        z = (start[:, None] - middle) / self.sd_y
        # Φ(z) is a step and a tail. Subtracting each part on its own keeps a small mass's digits.
        step, tail, near = z > 0, np.zeros(z.shape), abs(z) < self.reach
        tail[near] = np.copysign(Phi(-abs(z[near])), np.where(step[near], -1, 1))
        last = np.append(line[1:] != line[:-1], True)[:, None]
        steps = (np.roll(step, -1, axis=0) | last) & ~step
        mass = steps + (np.roll(tail, -1, axis=0) - tail)  # a line's first start has no tail
        K, decisions = self.shape
        cell = (line[:, None] * K + np.arange(K)) * decisions + winner[:, None]
        totals = np.bincount(cell.ravel(), mass.ravel(), len(x) * K * decisions)
        return np.asarray(totals, dtype=float).reshape(-1, K, decisions)

    def densities(self, x: Array) -> Array:
        """p(x, decide j | class i), with shape (slices, i, j)."""
        z = (x[:, None] - self.means[:, 0]) / self.sd_x
        marginal = np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * self.sd_x)
        return marginal[:, :, None] * self.masses(x)

    def breaks(self, levels: Array) -> Array:
        """The x between which the integrand is smooth, out to `levels[-1]` standard deviations."""
        # Steps of 2 to 4 standard deviations, on a binary grid that similar classes share.
        step = 2 ** np.floor(np.log2(4 * self.sd_x))[:, None]
        count = np.ceil(levels[-1] / 2)
        grid = step * (np.round(self.means[:, :1] / step) + np.arange(-count, count + 1))
        grid = grid[abs(grid - self.means[:, :1]) < levels[-1] * self.sd_x[:, None] + step]
        with np.errstate(all="ignore"):  # a point that does not exist is NaN or infinite
            steep = self._crossings(levels)
        x = np.hstack([grid, self.tangents()[:, 0], self.corners()[:, 0], steep])
        return np.unique(x[(x >= grid.min()) & (x <= grid.max())])

    def _crossings(self, levels: Array) -> Array:
        """Where a steep boundary sweeps through a class, at each of `levels` deviations in y."""
        levels = np.concatenate([-levels[:0:-1], levels])
        owner = np.repeat(np.arange(self.shape[0]), len(levels))
        through = self.means[owner] + np.outer(np.outer(self.sd_y, levels), [0, 1])
        x, line, winner = self.intervals(*self.sloping(through, self.slope[owner]))

        # Keep those at which the boundary is steep in the class's own standard units.
        keep = np.flatnonzero(np.isfinite(x))
        x, line, before, after = x[keep], line[keep], winner[keep - 1], winner[keep]
        k, pair = owner[line], self.pair[before, after]
        along = np.column_stack([np.ones(len(k)), self.slope[k]])
        points = through[line] + (x - through[line, 0])[:, None] * along
        normal = self.b[pair] + 2 * matvec(self.A[pair], points - self.origin[pair])
        across = abs(np.vecdot(normal, along)) * self.sd_x[k]
        near = abs(x - self.means[k, 0]) < levels[-1] * self.sd_x[k]
        return x[near & (across > 2 * abs(normal[:, 1]) * self.sd_y[k])]


def masses(rule: Classifier, truth: Classifier) -> Array:
    """P(decide j | class i), with every entry to a relative 10⁻⁹."""
    slices = Slices(rule, truth)
    slices.settle(np.arange(len(slices.c)))
    if rule.dimension == 1:
        return slices.masses(np.zeros(1))[0]
    breaks = slices.breaks(np.array(LEVELS))
    return integrate(slices.densities, breaks, NODES, TOLERANCE, batch=2**22 // rule.n_classes**3)


def rough_error(model: Classifier) -> float:
    """The Bayes error of a 2-D model to three significant digits, in one pass if it can be."""
    slices, weights = Slices(model, model), model.priors[:, None] * (1 - np.eye(model.n_classes))
    n = NODES if model.n_classes < MANY_CLASSES else FEWER_NODES
    # Reach further only if the error is so small that the mass left out could matter.
    for levels, least in PASSES:
        breaks, slices.reach = slices.breaks(np.array(levels)), levels[-1] + 2
        mass = integrate(slices.densities, breaks, n, None, batch=2**18 // model.n_classes**3)
        if (error := (weights * mass).sum()) > least:
            break
        n = NODES
    return float(error)
