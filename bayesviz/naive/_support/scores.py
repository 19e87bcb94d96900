"""Fit a family to the numeric columns, and map rows to its score in the chosen parameters."""

import numpy as np

from ..families import Family, MultivariateNormal, Normal, Product, normal_parameters
from ..mixture import GaussianMixture, mixture_parameters
from .base import check_choice
from .guarded import inverse_root
from .table import Column, Labels, Table

PARAMETERS = {
    "normal": ("all", "mean"),
    "multivariate": ("all", "mean"),
    "pooled": ("all", "mean"),
    "shared mixture": ("all", "weights"),
    "mixture": ("all", "weights"),
    "split mixture": ("all", "weights"),
}
NEED_CLASSES = ("pooled", "shared mixture", "mixture", "split mixture")
MAX_SCORES = 5000
_PREFIXES = {
    "pooled": "pooled ",
    "multivariate": "joint ",
    "shared mixture": "shared ",
    "split mixture": "split ",
}
_HALVINGS = 3  # so a class has eight components at most
_ROWS_TO_HALVE = 8  # for each dimension
_BLOCK = 4096  # rows at a time, since rows × components may be huge


class NumericScores:
    """One family's scores. A missing value scores NaN in "normal", and else stands at the mean."""

    def __init__(
        self,
        family: str | Family,
        parameters: str,
        table: Table,
        labels: Labels,
        whiten: bool,
        ridge: float,
        clip: float,
    ) -> None:
        self.kind = family if isinstance(family, str) else "given"
        check_choice(f"parameters of {family!r}", parameters, PARAMETERS.get(self.kind, ["all"]))
        self.parameters, self.clip, self.classes = parameters, clip, labels.classes
        self.mean, sd = np.transpose([_moments(column.values) for column in table])
        self.constant = (sd == 0) & isinstance(family, str)
        x = self._matrix(table)
        self.family = (
            self._fit(x, np.where(sd, sd, 1), labels, ridge) if isinstance(family, str) else family
        )
        self.whitener = inverse_root(self._information(x)) if whiten else None

    def _matrix(self, table: Table) -> np.ndarray:
        x = np.array([column.values for column in table]).T
        return np.where(np.isnan(x) | self.constant, self.mean, x)

    def _fit(self, x: np.ndarray, sd: np.ndarray, labels: Labels, ridge: float) -> Family:
        if self.kind == "normal":
            return Product(*map(Normal, self.mean, sd))
        rows, d = x.shape
        mixed, varying = "mixture" in self.kind, max(1, int((~self.constant).sum()))
        halvings = _HALVINGS if self.kind == "split mixture" else 0
        by_class = [
            _split(x[labels.codes == k], sd, _ROWS_TO_HALVE * varying, halvings)
            for k in range(len(labels.classes))
        ]
        self.parts_of_class = np.array([len(parts) for parts in by_class])
        parts = [x] if self.kind == "multivariate" else [p for parts in by_class for p in parts]
        size = d * (d + 3) // 2 * (len(parts) if mixed else 1)
        if self.parameters == "all" and size > MAX_SCORES:
            raise ValueError(
                f"The {self.kind} family would give {size:,} scores, and the limit is "
                f"{MAX_SCORES:,}. Use fewer columns, or parameters={PARAMETERS[self.kind][1]!r}."
            )
        floor = np.diag(np.where(self.constant, 1, ridge * sd**2))
        means = [part.mean(axis=0) for part in parts]
        scatters = [(part - m).T @ (part - m) for part, m in zip(parts, means, strict=True)]
        shared = sum(scatters) / rows
        if not mixed:
            return MultivariateNormal(self.mean, shared + floor)
        covariances = [shared + floor] * len(parts)
        if self.kind != "shared mixture":  # each borrows one row a dimension from the shared Σ
            covariances = [
                (scatter + varying * shared) / (len(part) + varying) + floor
                for scatter, part in zip(scatters, parts, strict=True)
            ]
        return GaussianMixture([len(part) / rows for part in parts], means, covariances)

    def _raw(self, x: np.ndarray) -> np.ndarray:
        family = self.family
        if self.parameters == "weights" and isinstance(family, GaussianMixture):
            firsts = self.parts_of_class.cumsum() - self.parts_of_class
            blocks = np.array_split(x, 1 + len(x) // _BLOCK)
            posterior = np.vstack([np.add.reduceat(family.posterior(b), firsts, 1) for b in blocks])
            priors = np.add.reduceat(family.weights, firsts)
            scores = posterior.clip(self.clip, 1 - self.clip) - priors
            return scores[:, 1:] if len(priors) == 2 else scores  # two would mirror
        if self.parameters == "mean" and isinstance(family, MultivariateNormal):
            return family.mean_score(x)
        return family.score(x)[:, :: 2 if self.parameters == "mean" else 1]

    def _information(self, x: np.ndarray) -> np.ndarray:
        if isinstance(self.family, GaussianMixture) and self.kind != "given":
            scores = self._raw(x)
            return scores.T @ scores / len(x)
        if self.parameters == "mean" and isinstance(self.family, MultivariateNormal):
            return self.family.precision
        step = 2 if self.parameters == "mean" else 1
        return self.family.information()[::step, ::step]

    def _names(self, x: list[str]) -> list[str]:
        if self.kind == "given":
            return self.family.parameters
        if self.parameters == "weights":
            scored = self.classes[1:] if len(self.classes) == 2 else self.classes
            names = [f"weight[{k}]" for k in scored]
        elif self.parameters == "mean":
            names = [f"μ[{name}]" for name in x]
        elif isinstance(self.family, GaussianMixture):
            components = [
                f"{k} #{n + 1}" if count > 1 else k
                for k, count in zip(self.classes, self.parts_of_class, strict=True)
                for n in range(count)
            ]
            names = mixture_parameters(x, components)
        elif isinstance(self.family, MultivariateNormal):
            names = normal_parameters(x)
        else:
            names = [f"{parameter}[{name}]" for name in x for parameter in "μσ"]
        return [_PREFIXES.get(self.kind, "") + name for name in names]

    def apply(self, table: Table) -> Table:
        scores = self._raw(self._matrix(table))
        if self.whitener is not None:
            scores = scores @ self.whitener
        scores = np.array(scores.T, order="C")
        if self.kind == "normal":
            each = len(scores) // len(table)
            scores[self.constant.repeat(each)] = 0
            scores[np.isnan([column.values for column in table]).repeat(each, axis=0)] = np.nan
        return list(map(Column, self._names([column.name for column in table]), scores))


def _split(part: np.ndarray, sd: np.ndarray, least: int, halvings: int) -> list[np.ndarray]:
    """Cut the rows through their mean, across their longest axis, and then each half likewise."""
    if not halvings or len(part) < least:
        return [part]
    z = (part - part.mean(axis=0)) / sd
    along = z @ np.linalg.eigh(z.T @ z)[1][:, -1]
    beyond = along * np.sign(along[abs(along).argmax()]) > 1e-9  # rounding must not pick a side
    halves = [half for half in (part[beyond], part[~beyond]) if len(half)]
    return [piece for half in halves for piece in _split(half, sd, least, halvings - 1)]


def _moments(values: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation of the known values; exactly 0 for a constant's."""
    known = values[~np.isnan(values)]
    if not len(known):
        return 0, 0
    return (known.mean(), known.std()) if known.min() < known.max() else (known[0], 0)
