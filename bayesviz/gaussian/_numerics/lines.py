"""Who wins where along straight lines.

Along a line every gᵢ − gⱼ is a quadratic, so the regions are intervals between its roots. As a
vertical line moves across the plane, the order of the winners changes only where it touches a
boundary, and where three classes meet. Both the error and the pictures are built on this.
"""

from functools import cache
from itertools import combinations, pairwise

import numpy as np

from ..classifier import Classifier
from .arrays import Array, Indices, matvec, quadratic_roots

Intervals = tuple[Array, Indices, Indices]  # (start, line, winner), in order along each line
Quadratics = tuple[Array, Array, Array, Array]  # (a, b, c, at) for a(t − at)² + b(t − at) + c

# Tilt the lines, so that no textbook boundary runs exactly along them.
TILT = np.array([[np.cos(0.37), -np.sin(0.37)], [np.sin(0.37), np.cos(0.37)]])
NEARLY_BEST = 0.1  # a class whose discriminant is this close to the largest may be the winner


class Lines:
    """A rule's boundaries in coordinates (x, y), whose point is at zero + frame·(x, y).

    A 1-D problem lies along y.
    """

    def __init__(self, rule: Classifier, frame: Array, zero: Array) -> None:
        self.rule, self.frame, self.zero = rule, frame, zero
        self.back = np.linalg.inv(frame) if rule.dimension == 2 else np.linalg.pinv(frame)
        self.rivals = np.flatnonzero(rule.priors)
        self.centres = (rule.means - zero) @ self.back.T

        # For each pair i < j, gᵢ − gⱼ = uᵀAu + bᵀu + c, where u = (x, y) − origin.
        self.i, self.j = self.rivals[_subsets(len(self.rivals), 2)]
        self.pair = np.zeros((rule.n_classes,) * 2, dtype=np.intp)
        self.pair[self.i, self.j] = self.pair[self.j, self.i] = np.arange(len(self.i))
        A, b, c, origin = rule._log_ratios(self.i, self.j)
        self.A, self.b, self.origin = frame.T @ A @ frame, b @ frame, (origin - zero) @ self.back.T
        self.c = c + rule._log_priors[self.i] - rule._log_priors[self.j]

    def settle(self, pairs: Indices) -> None:
        """Give a constant to each of these pairs whose lead never changes hands.

        Rounding would otherwise open a double line into a strip.
        """
        for pair in pairs:
            boundary = self.rule.boundary(self.i[pair], self.j[pair])
            sign = boundary._standard.sign
            if sign or boundary.kind == "identical":
                self.A[pair], self.b[pair], self.c[pair] = 0, 0, sign

    def upright(self, x: Array) -> Quadratics:
        """On vertical lines (rows), each gᵢ − gⱼ (columns) as a(y − at)² + b(y − at) + c."""
        u = x[:, None] - self.origin[:, 0]
        (xx, xy), (_, yy) = self.A.transpose(1, 2, 0)
        b, c = self.b[:, 1] + 2 * xy * u, self.c + (self.b[:, 0] + xx * u) * u
        return yy, b, c, self.origin[:, 1]

    def sloping(self, through: Array, slopes: Array) -> Quadratics:
        """The same on lines through these points with these slopes, as quadratics in x."""
        along = np.column_stack([np.ones(len(slopes)), slopes])[:, None]
        at = self.origin[:, 0]
        u = through[:, None] + (at - through[:, :1])[:, :, None] * along - self.origin
        Au = matvec(self.A, u)
        a, b = np.vecdot(along, matvec(self.A, along)), np.vecdot(along, self.b + 2 * Au)
        return a, b, self.c + np.vecdot(u, self.b + Au), at

    def intervals(self, a: Array, b: Array, c: Array, at: Array) -> Intervals:
        """Who wins where, given `upright` or `sloping` lines."""
        rising, falling = quadratic_roots(a, b, c)
        real = ~np.isnan(rising)
        leads = np.where(real, falling < rising, c >= 0)  # at −∞; i wins a tie
        roots = np.fmin(np.hstack([rising + at, falling + at]), np.inf)  # ∞ in place of NaN
        order = roots.argsort(axis=1)[:, : 2 * real.sum(axis=1).max(initial=0)]
        each_line = np.arange(len(c))[:, None]
        starts = np.hstack([np.full((len(c), 1), -np.inf), roots[each_line, order]])

        # Count each class's defeats. A root passes one from i to j, or back. The winner has none.
        is_i, is_j = self.i[:, None] == self.rivals, self.j[:, None] == self.rivals
        gain = is_j.astype(np.int16) - is_i
        first = (is_i.sum(axis=0) + leads @ gain.astype(float)).astype(np.int16)
        defeats = np.concatenate([first[None], np.vstack([gain, -gain]).take(order.T, axis=0)])
        for before, after in pairwise(defeats):  # a cumsum, but several times as fast
            after += before
        winners = defeats.argmin(axis=2).T
        new = starts < np.inf
        new[:, 1:] &= winners[:, 1:] != winners[:, :-1]
        return starts[new], new.nonzero()[0], self.rivals[winners[new]]

    def tangents(self, levels: Array | float = 0.0, within: float = NEARLY_BEST) -> Array:
        """Points where a vertical line touches gᵢ − gⱼ = level, or passes a hyperbola's waist.

        Only those count at which both classes are `within` so much of the best discriminant.
        """
        a, b, c = self._polynomials(np.arange(len(self.c)), self.origin)
        c[0] -= levels
        with np.errstate(all="ignore"):  # a point that does not exist is NaN or infinite
            d0, d1, d2 = _times(b, b) - 4 * a * c
            x = np.array(quadratic_roots(d2, d1, d0))
            x = np.where(np.isnan(x), -d1 / (2 * d2), x)
            y = -(b[0] + b[1] * x) / (2 * a)
            return self._visible(np.stack([x, y], axis=-1) + self.origin, [self.i, self.j], within)

    def corners(self) -> Array:
        """Points where three classes tie: there two quadratics in y share a root."""
        if len(self.rivals) < 3:
            return np.empty((0, 2))
        narrow_first = self.rivals[np.argsort(-self.rule._log_peaks[self.rivals])]
        i, j, k = narrow_first[_subsets(len(self.rivals), 3)]
        # Solve for 1/x, off centre: the leading coefficient is then not 0, whatever the degree.
        size = np.exp((self.rule._log_peaks.min() - self.rule._log_peaks[i]) / 2)
        about = self.centres[i] + size[:, None] * [0.6180339, 0]
        (a1, b1, c1), (a2, b2, c2) = (self._polynomials(self.pair[i, n], about) for n in (j, k))
        with np.errstate(all="ignore"):
            ac, ab, bc = a1 * c2 - a2 * c1, a1 * b2 - a2 * b1, _times(b1, c2) - _times(b2, c1)
            resultant = _times(ac, ac) - _times(ab, bc)
            resultant[:4] += bc * ((a1 == 0) & (a2 == 0))  # two lines
            companion = np.tile(np.eye(4, k=-1), (len(i), 1, 1))
            companion[:, 0] = np.nan_to_num(-resultant[1:] / resultant[0], posinf=0, neginf=0).T
            x = (1 / np.linalg.eigvals(companion)).real.T
            y = np.array(quadratic_roots(a1, b1[0] + b1[1] * x, c1[0] + (c1[1] + c1[2] * x) * x))
            return self._visible(np.stack([[x, x], y], axis=-1) + about, [i, j, k], NEARLY_BEST)

    def _polynomials(self, pairs: Indices, about: Array) -> tuple[Array, Array, Array]:
        """gᵢ − gⱼ = ay² + by + c near `about`, with a, b and c as polynomials in x (1, x, x²)."""
        A, step = self.A[pairs], about - self.origin[pairs]
        turned = matvec(A, step)
        b, c = self.b[pairs] + 2 * turned, self.c[pairs] + np.vecdot(self.b[pairs] + turned, step)
        return (
            A[None, :, 1, 1],
            np.array([b[:, 1], 2 * A[:, 0, 1]]),
            np.array([c, b[:, 0], A[:, 0, 0]]),
        )

    def _visible(self, points: Array, classes: list[Indices], within: float) -> Array:
        """The points at which all these classes are the best, or nearly."""
        real = np.isfinite(points[..., 0]) & np.isfinite(points[..., 1])
        points = points[real]
        g = self.rule._discriminants(points @ self.frame.T + self.zero)
        owners = np.array(classes)[:, real.nonzero()[-1]]
        return points[g.max(axis=0) - g[owners, np.arange(len(points))].min(axis=0) < within]


def _times(p: Array, q: Array) -> Array:
    """The product of polynomials whose coefficients run along the first axis."""
    product = np.zeros((len(p) + len(q) - 1, p.shape[1]))
    for power, coefficient in enumerate(p):
        product[power : power + len(q)] += coefficient * q
    return product


@cache
def _subsets(count: int, size: int) -> Indices:
    return np.array([*combinations(range(count), size)], dtype=np.intp).reshape(-1, size).T
