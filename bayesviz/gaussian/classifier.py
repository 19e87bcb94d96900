"""Normal classes, their discriminants, and the boundaries between them.

This is the quick and careful form of `formulas.py`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._numerics import inputs
from ._numerics.inputs import Array, frozen
from .elementary import matvec
from .quadric import EPSILON, Quadric, Rounding

BLOCK = 2**17  # numbers in a block of points: few enough to stay in the cache
FAR = 1e6  # below −FAR, rounding in two discriminants starts to show in their difference


class Classifier:
    """The decision rule. `GaussianBayes` adds ways to make one and to judge it."""

    means: Array
    covariances: Array
    priors: Array
    labels: tuple[Any, ...]
    features: tuple[Any, ...] | None
    n_classes: int
    dimension: int
    _boundaries: dict[tuple[int, int], Quadric]  # a figure asks for each several times
    _factors: Array  # L, where Σ = LLᵀ
    _whiteners: Array  # L⁻¹
    _precisions: Array  # Σ⁻¹
    _log_peaks: Array  # ln p(μ|ω) = −(d/2) ln 2π − ½ ln |Σ|
    _log_priors: Array

    def __init__(
        self,
        means: ArrayLike,
        covariances: ArrayLike,
        priors: Any = None,
        labels: Iterable[Any] | None = None,
        features: Iterable[Any] | None = None,
    ) -> None:
        mu, sigma = inputs.as_parameters(means, covariances)
        K, d = mu.shape
        labels = inputs.as_names(range(K) if labels is None else labels, K, "labels", "class")
        if features is not None:
            features = inputs.as_names(features, d, "features", "feature")
        sigma, factors, whiteners = inputs.as_covariances(sigma, labels)
        priors = inputs.as_priors(priors, labels)
        vars(self).update(
            means=frozen(mu),
            covariances=frozen(sigma),
            priors=frozen(priors),
            labels=labels,
            features=features,
            n_classes=K,
            dimension=d,
            _boundaries={},
            _factors=factors,
            _whiteners=whiteners,
            _precisions=whiteners.mT @ whiteners,
            _log_peaks=-d / 2 * np.log(2 * np.pi) - np.log(factors.diagonal(0, 1, 2)).sum(1),
            _log_priors=np.log(priors, out=np.full(K, -np.inf), where=priors > 0),
        )

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A model cannot be changed. Use model.replace({name}=...).")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.means, self.covariances, self.priors, self.labels, self.features)

    def mahalanobis(self, X: ArrayLike) -> Array:
        """The distance √((x − μ)ᵀΣ⁻¹(x − μ)) from each point (row) to each mean (column).

        >>> Classifier([0, 4], [1, 4]).mahalanobis(3)
        array([[3. , 0.5]])
        """
        offsets = self._points(X).T - self.means[:, :, None]
        scale = np.ldexp(0.5, np.frexp(abs(offsets).max(axis=1))[1])  # or far points overflow
        z = self._whiteners @ (offsets / scale[:, None])
        with np.errstate(over="ignore"):
            return (scale * np.linalg.norm(z, axis=1)).T

    def density(self, X: ArrayLike) -> Array:
        """p(x|ω) for each point (row) and class (column).

        >>> Classifier([0, 1], 1).density(0).round(3)
        array([[0.399, 0.242]])
        """
        return np.exp(self._log_peaks - self._squared_distances(self._points(X)).T / 2)

    def discriminants(self, X: ArrayLike) -> Array:
        """g(x) = ln p(x|ω) + ln P(ω) for each point (row) and class (column).

        >>> Classifier([0, 1], 1).discriminants(0).round(3)
        array([[-1.612, -2.112]])
        """
        return self._discriminants(self._points(X)).T

    def posterior(self, X: ArrayLike) -> Array:
        """P(ω|x) for each point (row) and class (column).

        >>> Classifier([0, 1], 1).posterior([0, 1e200]).round(3)
        array([[0.622, 0.378],
               [0.   , 1.   ]])
        """
        odds = np.exp(self._shortfalls(self._points(X)))
        return (odds / odds.sum(axis=0)).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the most probable class at each point. The first class wins a tie.

        >>> Classifier([0, 2], 1, labels=["a", "b"]).predict([0, 1, 2]).tolist()
        ['a', 'a', 'b']
        """
        return self._label_array()[self._winners(self._points(X))]

    def boundary(self, i: int = 0, j: int = 1) -> Quadric:
        """gᵢ − gⱼ as a `Quadric`: positive where class index i beats j, and 0 on their boundary.

        >>> Classifier([[0, 0], [2, 1]], 1).boundary(0, 1)
        <Quadric, line: −2x₁ − x₂ + 2.5 = 0>
        """
        i, j = self._pair(i, j)
        # Two classes of prior 0 tie everywhere: both discriminants are −∞.
        if self.priors[i] == self.priors[j] == 0:
            d = self.dimension
            return Quadric(np.zeros((d, d)), np.zeros(d), 0, _features=self.features)
        if (i, j) not in self._boundaries:
            log_odds = self._log_priors[i] - self._log_priors[j]
            self._boundaries[i, j] = self._log_ratio(i, j, plus=log_odds)
        return self._boundaries[i, j]

    def _log_ratio(self, i: int, j: int, plus: float = 0.0) -> Quadric:
        """ln p(x|ωᵢ) − ln p(x|ωⱼ) + plus."""
        A, b, c, origin = self._log_ratios(i, j)
        metric = (self._precisions[i] + self._precisions[j]) / 2
        conditioning = (self._precisions * self.covariances).trace(0, 1, 2)
        level = 32 * EPSILON * max(conditioning[i], conditioning[j])
        shift = 4 * EPSILON * abs(origin) @ np.sqrt(metric.diagonal())
        rounding = Rounding(metric, level, shift)
        return Quadric(A, b, float(c + plus), origin, _features=self.features, _rounding=rounding)

    def _log_ratios(self, i: Any, j: Any) -> tuple[Array, Array, Array, Array]:
        """ln p(x|ωᵢ) − ln p(x|ωⱼ) as (quadratic, linear, constant, origin), for any pairs."""
        Pi, Pj = self._precisions[i], self._precisions[j]
        A, c = (Pj - Pi) / 2, self._log_peaks[i] - self._log_peaks[j]
        change = self.covariances[j] - self.covariances[i]
        relative = self._whiteners[i] @ change @ self._whiteners[i].mT
        close = (relative**2).sum(axis=(-2, -1)) < 0.01
        if close.any() and change.any():  # subtract first, or nearly equal Σs lose their digits
            A = np.where(close[..., None, None], -Pi @ change @ Pj / 2, A)
            stretches = np.linalg.eigvalsh(relative * close[..., None, None])
            c = np.where(close, np.log1p(stretches).sum(axis=-1) / 2, c)
        # Expand about the narrower class's mean, where the other's exponent is smallest.
        delta = self.means[i] - self.means[j]
        bi, bj = matvec(Pi, delta), matvec(Pj, delta)
        about_i: Any = np.vecdot(delta, bj) <= np.vecdot(delta, bi)
        b: Any = np.where(about_i[..., None], bj, bi)
        c = c + np.where(about_i, 0.5, -0.5) * np.vecdot(delta, b)
        return A, b, c, self.means[np.where(about_i, i, j)]

    @property
    def case(self) -> int:
        """1 if every covariance is the same σ²I, 2 if all are equal, and otherwise 3.

        >>> Classifier([[0, 0], [2, 1]], [[2, 1], [1, 2]]).case
        2
        """
        if not _equal(self.covariances, self.covariances[0]):
            return 3
        sphere = self.covariances[0, 0, 0] * np.eye(self.dimension)
        return 1 if _equal(self.covariances[0], sphere) else 2

    def hyperplane(self, i: int = 0, j: int = 1) -> tuple[Array, Array]:
        """w and x₀ of a linear boundary wᵀ(x − x₀) = 0. w points to the side of class index i.

        w is μᵢ − μⱼ in case 1, and otherwise Σ⁻¹(μᵢ − μⱼ). x₀ is on the line through the means.

        >>> Classifier([[0, 0], [2, 1]], 4).hyperplane()
        (array([-2., -1.]), array([1. , 0.5]))
        """
        i, j = self._pair(i, j)
        pair = f"Classes {self.labels[i]!r} and {self.labels[j]!r}"
        delta = self.means[i] - self.means[j]
        if not _equal(self.covariances[i], self.covariances[j]):
            raise ValueError(
                f"{pair} have different covariances, so their boundary is not linear. "
                f"Use boundary({i}, {j}), or give them the same covariance."
            )
        if not delta.any():
            raise ValueError(f"{pair} have the same mean, so no hyperplane parts them. Move one.")
        if not (self.priors[i] and self.priors[j]):
            raise ValueError(f"{pair} have no boundary while one has prior 0. Raise that prior.")
        w = np.linalg.solve(self.covariances[i], delta)
        log_odds = self._log_priors[i] - self._log_priors[j]
        x0 = (self.means[i] + self.means[j]) / 2 - log_odds / (delta @ w) * delta
        return delta if self.case == 1 else w, x0

    def _alike(self, i: int, j: int) -> bool:
        same_mean = bool((self.means[i] == self.means[j]).all())
        return same_mean and _equal(self.covariances[i], self.covariances[j])

    def _pair(self, i: int, j: int) -> tuple[int, int]:
        i, j = (inputs.as_index(k, self.n_classes, "class") for k in (i, j))
        if i == j:
            raise ValueError(f"Both classes are index {i}. Give two different ones.")
        return i, j

    def _label_array(self) -> NDArray[Any]:
        types = {type(label) for label in self.labels}
        if len(types) == 1 and types <= {bool, int, float, str}:
            return np.array(self.labels)
        return np.fromiter(self.labels, dtype=object)  # numpy would turn 1 beside "a" into "1"

    def _points(self, X: ArrayLike) -> Array:
        return inputs.as_points(X, self.dimension, self.features)

    # From here on a class is a row and a point is a column, so numpy's inner loops are long.

    def _squared_distances(self, points: Array) -> Array:
        squares = np.empty((self.n_classes, len(points)))
        columns = points.T.copy()
        # Reuse one work space: fresh memory for each class would cost more than the arithmetic.
        offsets, z = np.empty((2, *columns.shape))
        with np.errstate(over="ignore", invalid="ignore"):
            for k in range(self.n_classes):
                np.subtract(columns, self.means[k, :, None], out=offsets)
                np.matmul(self._whiteners[k], offsets, out=z)
                np.einsum("dn,dn->n", z, z, out=squares[k])
        return np.fmin(squares, np.inf, out=squares)  # an overflow may have left NaN

    def _discriminants(self, points: Array) -> Array:
        return (self._log_peaks + self._log_priors)[:, None] - self._squared_distances(points) / 2

    def _shortfalls(self, points: Array) -> Array:
        """Each discriminant minus the largest."""
        g = self._discriminants(points)
        best = g.max(axis=0)
        far = best < -FAR
        g -= np.where(far, 0, best)
        if far.any():
            g[:, far] = self._far_shortfalls(points[far])
        return g

    def _far_shortfalls(self, points: Array) -> Array:
        """The same from the boundaries, in which two classes' shared terms have cancelled."""
        g = np.full((self.n_classes, len(points)), -np.inf)
        first, *others = np.flatnonzero(self.priors).tolist()
        g[first], leaders = 0, np.full(len(points), first)
        for k in others:
            lead = np.empty(len(points))
            for leader in np.unique(leaders):
                lead[leaders == leader] = self.boundary(k, leader)(points[leaders == leader])
            with np.errstate(over="ignore"):
                g -= np.maximum(lead, 0)
            g[k] = np.minimum(lead, 0)
            leaders[lead > 0] = k
        return g

    def _winners(self, points: Array) -> NDArray[np.intp]:
        winners = np.empty(len(points), dtype=np.intp)
        size = max(BLOCK // max(self.means.shape), 256)
        for start in range(0, len(points), size):
            block = slice(start, start + size)
            winners[block] = self._shortfalls(points[block]).argmax(axis=0)
        return winners


def _equal(covariances: Array, other: Array) -> bool:
    """Equal but for rounding, whatever the units."""
    deviations = np.sqrt(other.diagonal())
    return bool((abs(covariances - other) <= 1e-14 * np.outer(deviations, deviations)).all())
