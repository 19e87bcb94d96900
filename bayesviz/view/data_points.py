"""Rows of data to draw over a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian.inputs import as_points
from bayesviz.gaussian.regions import REJECT

from .scene import Scene

MOST_DRAWN = 1000  # more would hide the model and slow a drag


@dataclass(frozen=True)
class DataPoints:
    """The rows that are drawn, with their labels if they have any."""

    X: NDArray
    y: NDArray | None
    total: int

    @classmethod
    def of(
        cls, model: GaussianBayes, X: ArrayLike | None, y: ArrayLike | None
    ) -> "DataPoints | None":
        if X is None:
            if y is not None:
                raise ValueError("y was given without X. Give the rows as well as their labels.")
            return None
        points = as_points(X, model.dimension, model.features)
        labels = None if y is None else np.asarray(y, dtype=object).ravel()
        if labels is not None and len(labels) != len(points):
            raise ValueError(f"X has {len(points)} rows but y has {len(labels)}. Give one each.")
        if labels is not None and (unknown := set(labels) - set(model.labels)):
            raise ValueError(
                f"y has the label {unknown.pop()!r}, but the model's classes are {model.labels}. "
                "Give the model the same labels."
            )
        rows = np.sort(np.random.default_rng(0).permutation(len(points))[:MOST_DRAWN])
        return cls(points[rows], None if labels is None else labels[rows], len(points))

    def columns(self, columns: Sequence[int]) -> "DataPoints":
        return DataPoints(self.X[:, columns], self.y, self.total)

    def add_to(
        self,
        scene: Scene,
        model: GaussianBayes,
        looks: Sequence[int],
        loss: ArrayLike | None,
        reject: float | None,
    ) -> None:
        """Draw the rows, and ring those that the model gets wrong."""
        points = self.X if model.dimension == 2 else np.column_stack([self.X, 0 * self.X])
        sampled = f" (a random sample of {self.total:,})" * (len(points) < self.total)
        if self.y is None or model.n_classes == 1:
            color = looks[0] if model.n_classes == 1 else "muted"
            scene.points(points, color=color, size=2, opacity=0.55)
            if sampled:
                scene.note(f"{len(points):,} points shown{sampled}")
            return
        classes = np.full(len(points), model.n_classes)  # a class that has since been removed
        for k, (label, look) in enumerate(zip(model.labels, looks, strict=True)):
            classes[self.y == label] = k
            scene.points(points[classes == k], color=look, size=2.4, opacity=0.7)
        scene.points(points[classes == model.n_classes], color="muted", size=2.4, opacity=0.7)
        decided = model.decide(self.X, loss, reject)
        wrong = (decided != classes) & (decided != REJECT)
        scene.points(points[wrong], size=5, hollow=True, label="misclassified")
        rejected = f"; rejected: {np.sum(decided == REJECT)}" * (reject is not None)
        scene.note(f"Misclassified: {wrong.sum()} of {len(points):,} points{sampled}{rejected}")
