"""The Gaussian mixture: the family with which we extend the paper."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, ndtri, softmax
from scipy.stats import qmc

from ..gaussian import GaussianBayes
from ._support.guarded import log_joint
from .families import Categorical, Family, MultivariateNormal, normal_parameters

_POINTS, _BLOCKS = 2**15, 8  # for each component, to integrate the information


def mixture_parameters(x: Sequence[Any], components: Sequence[Any]) -> list[str]:
    """Name the weights, then each component's μ and Σ, for the features x."""
    weights, own = [f"weight[{k}]" for k in components[1:]], normal_parameters(x)
    return weights + [f"{k}: {name}" for k in components for name in own]


class GaussianMixture(Family):
    """p(x) = Σ πₖ N(x | μₖ, Σₖ), in θ = (ln(πₖ / π₀) for k ≥ 1, then each component's μ and Σ).

    The score in a weight is the component's posterior minus its prior. The score in a component's
    parameters is that component's own score times its posterior. The information has no closed
    form, so it is integrated over 2¹⁵ quasi-random points a component, to about three digits.

    >>> GaussianMixture([0.5, 0.5], [[-1], [1]], [[[1]], [[1]]]).score([0, 9])[:, 0].round(3)
    array([0. , 0.5])
    """

    def __init__(self, weights: ArrayLike, means: Any, covariances: Any) -> None:
        self.weights = Categorical(weights).probabilities
        if not len(self.weights) == len(means) == len(covariances):
            raise ValueError("Give one weight, one mean and one covariance for each component.")
        self._model = GaussianBayes(means, covariances, self.weights)
        self.dimension = self._model.dimension

    @cached_property
    def components(self) -> list[MultivariateNormal]:
        """The normals N(μₖ, Σₖ)."""
        return list(map(MultivariateNormal, self._model.means, self._model.covariances))

    def __repr__(self) -> str:
        return f"<GaussianMixture of {len(self.weights)} normals in {self.dimension}-D>"

    @property
    def parameters(self) -> list[str]:  # type: ignore[override]
        """Name the coordinates of θ.

        >>> GaussianMixture([0.5, 0.5], [[-1], [1]], [[[1]], [[1]]]).parameters
        ['weight[1]', '0: μ[0]', '0: Σ[0, 0]', '1: μ[0]', '1: Σ[0, 0]']
        """
        return mixture_parameters(range(self.dimension), range(len(self.weights)))

    def posterior(self, x: ArrayLike) -> np.ndarray:
        """Give P(component | x) for each row of x.

        >>> GaussianMixture([0.2, 0.8], [[-1], [1]], [[[1]], [[1]]]).posterior([0]).round(3)
        array([[0.2, 0.8]])
        """
        return softmax(log_joint(self._model, self._rows(x)), axis=1)

    def _log_density(self, x: np.ndarray) -> np.ndarray:
        return logsumexp(log_joint(self._model, x), axis=1)

    def _score(self, x: np.ndarray) -> np.ndarray:
        posterior = self.posterior(x)
        own = [posterior[:, [k]] * c.score(x) for k, c in enumerate(self.components)]
        return np.hstack([(posterior - self.weights)[:, 1:], *own])

    def information(self) -> np.ndarray:
        z = ndtri(qmc.Sobol(self.dimension, rng=0).random(_POINTS).clip(min=2.0**-31))
        information = np.zeros((len(self.parameters),) * 2)
        for weight, component in zip(self.weights, self.components, strict=True):
            for block in np.split(z, _BLOCKS):
                scores = self._score(component.mean + block @ component.root.T)
                information += weight * scores.T @ scores / len(z)
        return information

    def _sample(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        chosen = rng.choice(len(self.weights), rows, p=self.weights)
        x = np.empty((rows, self.dimension))
        for k, component in enumerate(self.components):
            x[chosen == k] = component.sample(int((chosen == k).sum()), rng)
        return x
