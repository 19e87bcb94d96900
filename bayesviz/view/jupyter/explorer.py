"""`explore`: a figure in which the reader changes a Gaussian model."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from bayesviz.gaussian import GaussianBayes

from ..figure.explorer import Annotate, ExplorerState
from ..figure.explorer_controls import CONTROLS
from .figure import Figure


def explore(
    model: GaussianBayes,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    features: Sequence[int | str] | None = None,
    controls: Collection[str] = CONTROLS,
    presets: Mapping[str, GaussianBayes] | None = None,
    annotate: Annotate | None = None,
    **options: Any,
) -> "Explorer":
    """A live figure in which the reader changes the model. Its `.model` is the current state.

    X, y and `features` are as in `draw`. With more than two features the reader picks two, and
    `.model` is their marginal model. `controls` keeps some of "priors", "covariances", "means",
    "case", "classes" and "probe". `presets` names other models to jump to. `annotate(scene, model)`
    adds to each scene, and may return `scene | another`. Other options go to `Scene`. Sliders are
    drawn ahead, but with `annotate` only after `.draw_ahead()`.

    >>> explorer = explore(GaussianBayes([[0, 0], [2, 1]], 1))
    >>> explorer.controls["prior"].value = 0.8
    >>> explorer.drag("mean 1", (3, 0))
    >>> explorer.model
    GaussianBayes(means=[[0, 0], [3, 0]], covariances=[[1, 0], [0, 1]], priors=[0.8, 0.2])
    """
    options |= {"features": features, "controls": controls, "presets": presets}
    return Explorer(ExplorerState(model, X, y, annotate=annotate, **options))


class Explorer(Figure):
    """What `explore` returns."""

    state: ExplorerState

    @property
    def model(self) -> GaussianBayes:
        """The model as the reader has left it."""
        return self.state.model

    @model.setter
    def model(self, model: GaussianBayes) -> None:
        with self._feed.changing():
            self.state.load(model)
