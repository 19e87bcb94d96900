"""Distributions p(x | θ), with their scores U = ∇θ ln p and information matrices I = E[UUᵀ]."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import block_diag, cho_solve

from ..gaussian import GaussianBayes, geometry
from ._support.guarded import inverse_root, log_joint

_STANDARD = GaussianBayes([0], 1)


def normal_parameters(x: Sequence[Any]) -> list[str]:
    """Name μ and the upper triangle of Σ, for the features x."""
    return [f"μ[{a}]" for a in x] + [f"Σ[{a}, {b}]" for a, b in combinations_with_replacement(x, 2)]


class Family:
    """A point θ of a family. `parameters` names its coordinates, in the order of the score."""

    dimension = 1
    parameters: list[str]

    def log_density(self, x: ArrayLike) -> np.ndarray:
        """Give ln p(x | θ) for each row of x.

        >>> Normal(0, 1).log_density([0]).round(4)
        array([-0.9189])
        """
        return self._log_density(self._rows(x))

    def score(self, x: ArrayLike, whiten: bool = False) -> np.ndarray:
        """Give U = ∇θ ln p(x | θ) for each row of x; whitened, its covariance is the identity.

        >>> Normal(0, 2).score([4]), Normal(0, 2).score([4], whiten=True).round(3)
        (array([[1. , 1.5]]), array([[2.   , 2.121]]))
        """
        scores = self._score(self._rows(x))
        return scores @ inverse_root(self.information()) if whiten else scores

    def information(self) -> np.ndarray:
        """Give the Fisher information matrix I = E[UUᵀ].

        >>> Normal(0, 2).information().tolist()
        [[0.25, 0.0], [0.0, 0.5]]
        """
        raise NotImplementedError

    def sample(self, rows: int, seed: int | np.random.Generator = 0) -> np.ndarray:
        """Draw rows from the distribution.

        >>> Normal(0, 1).sample(5).shape
        (5, 1)
        """
        return self._sample(rows, np.random.default_rng(seed))

    def _rows(self, x: ArrayLike) -> np.ndarray:
        x = np.asarray(x, dtype=float)
        rows = x.reshape(-1, 1) if x.ndim < 2 and self.dimension == 1 else np.atleast_2d(x)
        if rows.shape[1:] != (self.dimension,):
            raise ValueError(f"x must have {self.dimension} column(s), but has shape {x.shape}.")
        return rows

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _score(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        raise NotImplementedError


class Normal(Family):
    """The univariate normal, in θ = (μ, σ).

    >>> Normal(mean=0, sd=1).score([-1, 0, 2]).tolist()
    [[-1.0, 0.0], [0.0, -1.0], [2.0, 3.0]]
    """

    def __init__(self, mean: float = 0.0, sd: float = 1.0) -> None:
        if not (-np.inf < mean < np.inf and 0 < sd < np.inf):
            raise ValueError(f"Give a finite mean and a positive sd, not {mean} and {sd}.")
        self.mean, self.sd = float(mean), float(sd)
        self.parameters = ["μ", "σ"]

    def __repr__(self) -> str:
        return f"Normal(mean={self.mean:g}, sd={self.sd:g})"

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        return log_joint(_STANDARD, (x - self.mean) / self.sd)[:, 0] - np.log(self.sd)

    def _score(self, x: np.ndarray) -> np.ndarray:
        return geometry.normal_score(x, self.mean, self.sd)

    def information(self) -> np.ndarray:
        return geometry.normal_information(self.sd)

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(self.mean, self.sd, (rows, 1))


class MultivariateNormal(Family):
    """The multivariate normal, in θ = (μ, the upper triangle of Σ row by row).

    >>> family = MultivariateNormal([0, 0], [[2, 1], [1, 2]])
    >>> family.parameters
    ['μ[0]', 'μ[1]', 'Σ[0, 0]', 'Σ[0, 1]', 'Σ[1, 1]']
    >>> family.score([3, 0])[:, :2].round(6)
    array([[ 2., -1.]])
    """

    def __init__(self, mean: ArrayLike, covariance: ArrayLike) -> None:
        self.mean = np.array(mean, dtype=float, ndmin=1)
        self.covariance = np.array(covariance, dtype=float, ndmin=2)
        self.dimension = d = len(self.mean)
        if self.mean.ndim != 1 or self.covariance.shape != (d, d):
            raise ValueError(f"A mean of {d} numbers needs a {d} × {d} covariance.")
        self._model = GaussianBayes([self.mean], [self.covariance])
        self.root = np.linalg.cholesky(self.covariance)
        self.precision = cho_solve((self.root, True), np.eye(d))

    def __repr__(self) -> str:
        return f"MultivariateNormal({self.mean.tolist()}, {self.covariance.tolist()})"

    @property
    def parameters(self) -> list[str]:  # type: ignore[override]
        """Name the coordinates of θ.

        >>> MultivariateNormal([0], [[1]]).parameters
        ['μ[0]', 'Σ[0, 0]']
        """
        return normal_parameters(range(self.dimension))

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        return log_joint(self._model, x)[:, 0]

    def mean_score(self, x: np.ndarray) -> np.ndarray:
        """Give Σ⁻¹(x − μ), the score in μ alone, whose information is `precision`."""
        return (x - self.mean) @ self.precision

    def _score(self, x: np.ndarray) -> np.ndarray:
        u = self.mean_score(x)
        i, j = np.triu_indices(self.dimension)
        share = np.where(i == j, 0.5, 1)  # an entry off the diagonal stands twice in Σ
        return np.hstack([u, share * (u[:, i] * u[:, j] - self.precision[i, j])])

    def information(self) -> np.ndarray:
        p = self.precision
        i, j = np.triu_indices(self.dimension)
        share = np.where(i == j, 0.5, 1)
        products = p[np.ix_(i, i)] * p[np.ix_(j, j)] + p[np.ix_(i, j)] * p[np.ix_(j, i)]
        return block_diag(p, np.outer(share, share) * products)

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        return self.mean + rng.standard_normal((rows, self.dimension)) @ self.root.T


class Categorical(Family):
    """The values 0, 1, …, in the natural parameters θᵢ = ln(pᵢ / p₀) for i ≥ 1.

    The score is the indicator of each value minus its probability.

    >>> Categorical([0.5, 0.25, 0.25]).score([0, 2]).tolist()
    [[-0.25, -0.25], [-0.25, 0.75]]
    """

    def __init__(self, probabilities: ArrayLike) -> None:
        self.probabilities = p = np.array(probabilities, dtype=float)
        if p.ndim != 1 or not (p > 0).all() or not abs(p.sum() - 1) < 1e-9:
            raise ValueError(f"Probabilities must be positive and sum to 1, unlike {p}.")
        self.parameters = [f"θ[{i}]" for i in range(1, len(p))]

    def __repr__(self) -> str:
        return f"Categorical({self.probabilities.tolist()})"

    def _indicators(self, x: np.ndarray) -> np.ndarray:
        indicators = x == np.arange(len(self.probabilities))
        if not indicators.any(axis=1).all():
            raise ValueError(f"x must hold whole numbers from 0 to {len(self.probabilities) - 1}.")
        return indicators

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        return self._indicators(x) @ np.log(self.probabilities)

    def _score(self, x: np.ndarray) -> np.ndarray:
        return (self._indicators(x) - self.probabilities)[:, 1:]

    def information(self) -> np.ndarray:
        p = self.probabilities[1:]
        return np.diag(p) - np.outer(p, p)

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(len(self.probabilities), (rows, 1), p=self.probabilities)


class Product(Family):
    """Independent factors, each on its own columns of x. Their scores stand side by side.

    >>> Product(Normal(0, 1), Categorical([0.5, 0.5])).score([2, 1]).tolist()
    [[2.0, 3.0, 0.5]]
    """

    def __init__(self, *factors: Family) -> None:
        if not factors or not all(isinstance(factor, Family) for factor in factors):
            raise ValueError("Give one family or more, as in Product(Normal(), Normal()).")
        self.factors = factors
        self.dimension = sum(factor.dimension for factor in factors)
        self.parameters = [f"{k}: {name}" for k, f in enumerate(factors) for name in f.parameters]

    def __repr__(self) -> str:
        return f"Product({', '.join(map(repr, self.factors))})"

    def _parts(self, x: np.ndarray) -> list[tuple[Family, np.ndarray]]:
        ends = np.cumsum([factor.dimension for factor in self.factors]).tolist()
        return [(f, x[:, e - f.dimension : e]) for f, e in zip(self.factors, ends, strict=True)]

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        return np.sum([factor._log_density(part) for factor, part in self._parts(x)], axis=0)

    def _score(self, x: np.ndarray) -> np.ndarray:
        return np.vstack([factor._score(part).T for factor, part in self._parts(x)]).T

    def information(self) -> np.ndarray:
        return block_diag(*(factor.information() for factor in self.factors))

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        return np.hstack([factor._sample(rows, rng) for factor in self.factors])
