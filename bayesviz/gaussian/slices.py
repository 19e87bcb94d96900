"""The mass of each class in each decision region, for any number of classes in 1-D and 2-D.

Along a line every gᵢ − gⱼ is a quadratic, so the regions are intervals between its roots, and Φ
gives their mass. That settles 1-D. In 2-D, the masses on each vertical slice x are integrated
over x, in pieces that end wherever the pattern of intervals changes.
"""

from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from .classifier import Classifier
from .inputs import Array
from .quadrature import integrate
from .tails import normal_mass

Indices = NDArray[np.intp]

# Tilt the slices, so that no textbook boundary runs exactly along them.
TILT = np.array([[np.cos(0.37), -np.sin(0.37)], [np.sin(0.37), np.cos(0.37)]])

# For `rough_error`: levels in standard deviations, and the least error for which they will do.
PASSES = [([0, 3, 5], 3e-3), ([0, 2, 4, 6, 9], 1e-12), (range(0, 40, 2), 0)]


class Slices:
    """A rule's boundaries and the true classes, in coordinates (x, y) of about unit scale.

    A 1-D problem lies along y.
    """

    def __init__(self, rule: Classifier, truth: Classifier) -> None:
        d = rule.dimension
        self.shape = truth.n_classes, rule.n_classes
        self.rivals = np.flatnonzero(rule.priors)
        frame = np.linalg.cholesky(truth.covariances.mean(axis=0))
        frame = frame @ TILT if d == 2 else frame * [[0, 1]]  # from (x, y) to the features
        back = np.linalg.inv(frame) if d == 2 else np.linalg.pinv(frame)
        zero = truth.means[truth._log_peaks.argmax()]

        # For each pair i < j, gᵢ − gⱼ = uᵀAu + bᵀu + c, where u = (x, y) − origin.
        self.i, self.j = self.rivals[_subsets(len(self.rivals), 2)]
        self.pair = np.zeros((rule.n_classes,) * 2, dtype=np.intp)
        self.pair[self.i, self.j] = self.pair[self.j, self.i] = np.arange(len(self.i))
        A, b, c, origin = rule._log_ratios(self.i, self.j)
        self.A, self.b, self.origin = frame.T @ A @ frame, b @ frame, (origin - zero) @ back.T
        self.c = c + rule._log_priors[self.i] - rule._log_priors[self.j]
        self.rule, self.frame, self.zero = rule, frame, zero
        self.centres = (rule.means - zero) @ back.T

        # In each true class x ~ N(mean_x, sd_x²), and y ~ N(mean_y + slope·(x − mean_x), sd_y²).
        self.means = (truth.means - zero) @ back.T
        rows = back @ truth._factors
        if d == 2:
            self.sd_x = np.hypot(*rows[:, 0].T)
            self.slope = (rows[:, 0] * rows[:, 1]).sum(axis=1) / self.sd_x**2
            self.sd_y = abs(np.linalg.det(rows)) / self.sd_x
        else:
            self.slope, self.sd_y = np.zeros(len(rows)), abs(rows[:, 1, 0])

    def intervals(self, a: Array, b: Array, c: Array, at: Array) -> tuple[Array, Indices, Indices]:
        """Who wins where on several lines (rows), if each pair's gᵢ − gⱼ (columns) is a quadratic.

        The quadratic is a(t − at)² + b(t − at) + c. Returns (start, line, winner) for every
        interval of t, in order along each line in turn.
        """
        rising, falling = _roots(a, b, c)
        real = ~np.isnan(rising)
        leads = np.where(real, falling < rising, c >= 0)  # at t = −∞; i wins a tie
        roots = np.where(np.tile(real, 2), np.hstack([rising + at, falling + at]), np.inf)
        order = roots.argsort(axis=1)[:, : 2 * real.sum(axis=1).max(initial=0)]
        starts = np.hstack([np.full((len(c), 1), -np.inf), np.take_along_axis(roots, order, 1)])

        # Count each class's defeats. A root passes one from i to j, or back. The winner has none.
        is_i, is_j = self.i[:, None] == self.rivals, self.j[:, None] == self.rivals
        gain = is_j.astype(np.int16) - is_i
        first = (is_i.sum(axis=0) + leads @ gain.astype(float)).astype(np.int16)
        defeats = np.concatenate([first[None], np.vstack([gain, -gain])[order.T]])
        for before, after in pairwise(defeats):  # a cumsum, but several times as fast
            after += before
        winners = defeats.argmin(axis=2).T
        new = starts < np.inf
        new[:, 1:] &= winners[:, 1:] != winners[:, :-1]
        return starts[new], new.nonzero()[0], self.rivals[winners[new]]

    def masses(self, x: Array) -> Array:
        """P(decide j | class i, x), with shape (slices, i, j)."""
        u = x[:, None] - self.origin[:, 0]
        (xx, xy), (_, yy) = self.A.transpose(1, 2, 0)
        b, c = self.b[:, 1] + 2 * xy * u, self.c + (self.b[:, 0] + xx * u) * u
        start, line, winner = self.intervals(yy, b, c, self.origin[:, 1])
        end = np.append(np.where(line[1:] == line[:-1], start[1:], np.inf), np.inf)
        middle = self.means[:, 1] + self.slope * (x[line, None] - self.means[:, 0])
        low, high = (start[:, None] - middle) / self.sd_y, (end[:, None] - middle) / self.sd_y
        mass = normal_mass(low, high)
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
            x = np.hstack([grid, self._tangents(), self._corners(), self._crossings(levels)])
        return np.unique(x[(x >= grid.min()) & (x <= grid.max())])

    def _polynomials(self, pairs: Indices, about: Array) -> tuple[Array, Array, Array]:
        """gᵢ − gⱼ = ay² + by + c near `about`, with a, b and c as polynomials in x (1, x, x²)."""
        A, step = self.A[pairs], about - self.origin[pairs]
        turned = np.matvec(A, step)
        b, c = self.b[pairs] + 2 * turned, self.c[pairs] + np.vecdot(self.b[pairs] + turned, step)
        return (
            A[None, :, 1, 1],
            np.array([b[:, 1], 2 * A[:, 0, 1]]),
            np.array([c, b[:, 0], A[:, 0, 0]]),
        )

    def _tangents(self) -> Array:
        """Where a slice touches a boundary, or passes the waist of a hyperbola."""
        a, b, c = self._polynomials(np.arange(len(self.c)), self.origin)
        d0, d1, d2 = _times(b, b) - 4 * a * c
        x = np.array(_roots(d2, d1, d0))
        x = np.where(np.isnan(x), -d1 / (2 * d2), x)
        y = -(b[0] + b[1] * x) / (2 * a)
        return self._visible(np.stack([x, y], axis=-1) + self.origin, [self.i, self.j])

    def _corners(self) -> Array:
        """Where three classes tie: there two quadratics in y share a root."""
        narrow_first = self.rivals[np.argsort(-self.rule._log_peaks[self.rivals])]
        i, j, k = narrow_first[_subsets(len(self.rivals), 3)]
        # Solve for 1/x, off centre: the leading coefficient is then not 0, whatever the degree.
        size = np.exp((self.rule._log_peaks.min() - self.rule._log_peaks[i]) / 2)
        about = self.centres[i] + size[:, None] * [0.6180339, 0]
        (a1, b1, c1), (a2, b2, c2) = (self._polynomials(self.pair[i, n], about) for n in (j, k))
        ac, ab, bc = a1 * c2 - a2 * c1, a1 * b2 - a2 * b1, _times(b1, c2) - _times(b2, c1)
        resultant = _times(ac, ac) - _times(ab, bc)
        resultant[:4] += bc * ((a1 == 0) & (a2 == 0))  # two lines
        companion = np.tile(np.eye(4, k=-1), (len(i), 1, 1))
        companion[:, 0] = np.nan_to_num(-resultant[1:] / resultant[0], posinf=0, neginf=0).T
        x = (1 / np.linalg.eigvals(companion)).real.T
        y = np.array(_roots(a1, b1[0] + b1[1] * x, c1[0] + (c1[1] + c1[2] * x) * x))
        return self._visible(np.stack([[x, x], y], axis=-1) + about, [i, j, k])

    def _visible(self, points: Array, classes: list[Indices]) -> Array:
        """The x of the points at which all these classes are the best, or nearly."""
        real = np.isfinite(points[..., 0]) & np.isfinite(points[..., 1])
        g = self.rule._discriminants(points[real] @ self.frame.T + self.zero)
        owners = np.array(classes)[:, real.nonzero()[-1]]
        return points[real][g.max(axis=0) - np.take_along_axis(g, owners, 0).min(axis=0) < 0.1, 0]

    def _crossings(self, levels: Array) -> Array:
        """Where a steep boundary sweeps through a class, at each of `levels` deviations in y."""
        levels = np.concatenate([-levels[:0:-1], levels])
        owner = np.repeat(np.arange(self.shape[0]), len(levels))
        through = self.means[owner] + np.outer(np.outer(self.sd_y, levels), [0, 1])
        along = np.column_stack([np.ones(len(owner)), self.slope[owner]])[:, None]
        at = self.origin[:, 0]
        u = through[:, None] + (at - through[:, :1])[:, :, None] * along - self.origin
        Au = np.matvec(self.A, u)
        a, b = np.vecdot(along, np.matvec(self.A, along)), np.vecdot(along, self.b + 2 * Au)
        x, line, winner = self.intervals(a, b, self.c + np.vecdot(u, self.b + Au), at)

        # Keep those at which the boundary is steep in the class's own standard units.
        keep = np.flatnonzero(np.isfinite(x))
        x, line, before, after = x[keep], line[keep], winner[keep - 1], winner[keep]
        k, points = owner[line], through[line] + (x - through[line, 0])[:, None] * along[line, 0]
        pair = self.pair[before, after]
        normal = self.b[pair] + 2 * np.matvec(self.A[pair], points - self.origin[pair])
        across = abs(np.vecdot(normal, along[line, 0])) * self.sd_x[k]
        near = abs(x - self.means[k, 0]) < levels[-1] * self.sd_x[k]
        return x[near & (across > 2 * abs(normal[:, 1]) * self.sd_y[k])]


def masses(rule: Classifier, truth: Classifier) -> Array:
    """P(decide j | class i), with every entry to a relative 10⁻⁹."""
    slices = Slices(rule, truth)
    for pair, (i, j) in enumerate(zip(slices.i, slices.j, strict=True)):
        if sign := rule.boundary(i, j)._sign:  # rounding must not open a double line into a strip
            slices.A[pair], slices.b[pair], slices.c[pair] = 0, 0, sign
    if rule.dimension == 1:
        return slices.masses(np.zeros(1))[0]
    breaks = slices.breaks(np.array([0, 2, 4, 6, 9, 13, 18, 24, 31, 38]))
    return integrate(slices.densities, breaks, 12, 1e-11, batch=2**22 // rule.n_classes**3)


def rough_error(model: Classifier) -> float:
    """The Bayes error of a 2-D model to three significant digits, in one pass if it can be."""
    slices, weights = Slices(model, model), model.priors[:, None] * (1 - np.eye(model.n_classes))
    n = 12 if model.n_classes < 7 else 7  # many classes cut x into short pieces
    # Reach further only if the error is so small that the mass left out could matter.
    for levels, least in PASSES:
        breaks = slices.breaks(np.array(levels))
        mass = integrate(slices.densities, breaks, n, None, batch=2**18 // model.n_classes**3)
        if (error := (weights * mass).sum()) > least:
            break
        n = 12
    return float(error)


def _roots(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """Where at² + bt + c rises through 0 and where it falls: NaN if nowhere, ±∞ if a is 0."""
    with np.errstate(all="ignore"):
        discriminant = b * b - 4 * a * c
        root = np.sqrt(np.where(discriminant > 0, discriminant, np.nan))
        q = -(b + np.where(b < 0, -root, root)) / 2  # nothing cancels
        return np.where(b < 0, q / a, c / q), np.where(b < 0, c / q, q / a)


def _times(p: Array, q: Array) -> Array:
    """The product of polynomials whose coefficients run along the first axis."""
    product = np.zeros((len(p) + len(q) - 1, p.shape[1]))
    for power, coefficient in enumerate(p):
        product[power : power + len(q)] += coefficient * q
    return product


@cache
def _subsets(count: int, size: int) -> Indices:
    return np.array([*combinations(range(count), size)], dtype=np.intp).reshape(-1, size).T
