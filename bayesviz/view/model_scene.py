"""The standard picture of a Gaussian classifier: regions, boundaries, classes and data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian.regions import REJECT, Regions, decision_intervals, decision_regions

from .data_points import DataPoints
from .edits import sigmas
from .ellipses import ellipse_marks, mass_label
from .marks import Mark, Window
from .scene import Scene
from .still import draw_captions, draw_panel
from .style import Color, marker_of, subscript

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_REGION_OPACITY = 0.16
_RIM = np.array([[x, y] for x in (-1, 0, 1) for y in (-1, 1)])  # points round a name
_NAME_SPOTS = np.stack(
    np.meshgrid(np.linspace(-0.88, 0.88, 13), np.linspace(-0.92, 0.92, 11)), axis=-1
).reshape(-1, 2)


def draw(
    model: GaussianBayes,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    features: Sequence[int | str] | None = None,
    loss: ArrayLike | None = None,
    reject: float | None = None,
    radii: Sequence[float] = (1, 2),
    regions: bool = True,
    **options: Any,
) -> Scene:
    """The scene of a model, to show as it is, add to, or return from a live figure's function.

    One feature gives weighted densities; two give ellipses at the Mahalanobis `radii`. With more,
    `features` picks the two to show (the first two by default), and the picture is that of their
    marginal model. Rows X with labels y are drawn, ringed where that model gets them wrong.
    `loss` and `reject` are those of `model.decide`. Other options go to `Scene`.

    >>> model = GaussianBayes([[0, 0], [2, 1]], [[1, 0], [0, 1]])
    >>> scene = draw(model, title="Two classes").arrow((0, 0), (2, 1), "μ₂ − μ₁")
    """
    columns = shown_columns(model, features)
    data = DataPoints.of(model, X, y)
    picture = ModelPicture(
        model.marginal(columns) if columns != list(range(model.dimension)) else model,
        names=[feature_names(model)[k] for k in columns],
        looks=range(model.n_classes),
        data=data and data.columns(columns),
        loss=loss,
        reject=reject,
        radii=radii,
        regions=regions,
    )
    return picture.scene(**options)


def plot(model: GaussianBayes | Scene, ax: "Axes | None" = None, **options: Any) -> "Axes":
    """Draw a model, with the options of `draw`, or any scene, on matplotlib axes.

    >>> from matplotlib.figure import Figure
    >>> ax = plot(GaussianBayes([0, 2], [1, 4]), Figure().add_subplot(), xlabel="length")
    >>> ax.get_xlabel()
    'length'
    """
    panel = (model if isinstance(model, Scene) else draw(model, **options))._panel()
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=(6, 5.4), layout="constrained").add_subplot()
    draw_panel(panel, ax)
    draw_captions([panel], ax, inches=ax.get_window_extent().width / ax.figure.dpi)
    return ax


def shown_columns(model: GaussianBayes, features: Sequence[int | str] | None) -> list[int]:
    """The indices of the one or two features to draw."""
    if not isinstance(model, GaussianBayes):
        raise ValueError(f"Expected a model but got {type(model).__name__}. Use bv.GaussianBayes.")
    if features is None:
        return list(range(min(model.dimension, 2)))
    chosen = [features] if isinstance(features, str | int) else list(features)
    if model.marginal(chosen).dimension > 2:
        raise ValueError(f"features has {len(chosen)} entries. Choose one or two to draw.")
    names = model.features or ()
    return [names.index(feature) if feature in names else int(feature) for feature in chosen]


def feature_names(model: GaussianBayes) -> list[str]:
    if model.features:
        return [str(name) for name in model.features]
    return (
        [f"x{subscript(k + 1)}" for k in range(model.dimension)] if model.dimension > 1 else ["x"]
    )


def class_names(model: GaussianBayes) -> list[str]:
    return [label if isinstance(label, str) else f"class {label}" for label in model.labels]


@dataclass(frozen=True)
class ModelPicture:
    """How to draw a model of one or two features."""

    model: GaussianBayes
    names: Sequence[str]  # of the features
    looks: Sequence[int]  # each class's colour and shape
    data: DataPoints | None = None
    loss: ArrayLike | None = None
    reject: float | None = None
    radii: Sequence[float] = (1, 2)
    regions: bool = True

    def scene(self, **options: Any) -> Scene:
        flat = self.model.dimension == 1
        spreads = np.ptp(self._extent, axis=0)
        defaults: dict[str, Any] = {
            "xlabel": self.names[0],
            "ylabel": "prior × density" if flat else self.names[1],
            # Named features, or ones of unlike size, may be in units that share no right angles.
            "equal": not flat and not self.model.features and spreads.max() < 3 * spreads.min(),
            "alt": f"The normal distributions of {', '.join(class_names(self.model))}",
        }
        if flat and self.model.n_classes == 1:
            defaults["ylabel"] = "density"
        scene = Scene(**defaults | options)
        scene._layer(self._line_marks if flat else self._plane_marks, self._extent)
        if self.data:
            self.data.add_to(scene, self.model, self.looks, self.loss, self.reject)
        return scene

    @cached_property
    def _sigmas(self) -> NDArray:
        return sigmas(self.model)

    @cached_property
    def _extent(self) -> NDArray:
        """Points to keep in view."""
        model, reach = self.model, max([3, *self.radii])
        if model.dimension == 2:
            return np.vstack(
                [model.means - reach * self._sigmas, model.means + reach * self._sigmas]
            )
        peak = (model.priors / self._sigmas[:, 0]).max() / np.sqrt(2 * np.pi)
        ends = (model.means - 3.5 * self._sigmas).min(), (model.means + 3.5 * self._sigmas).max()
        return np.column_stack([ends, [0, 1.25 * peak]])

    def _look(self, decision: int) -> Color:
        return "muted" if decision == REJECT else self.looks[decision]

    def _verdicts(self, decision: int) -> list[str]:
        """What to write in a region: in full, and for where that doesn't fit."""
        name = class_names(self.model)[decision]
        return ["reject"] if decision == REJECT else [f"decide {name}", name]

    def _area(self, decision: int, rings: list[NDArray]) -> Mark:
        label = "reject" if decision == REJECT else ""
        return Mark("area", rings, self._look(decision), label, opacity=_REGION_OPACITY)

    def _means(self, points: NDArray) -> list[Mark]:
        """Each class's marker, which is also its entry in the legend."""
        marks = []
        for k, (name, look) in enumerate(zip(class_names(self.model), self.looks, strict=True)):
            if self.model.n_classes > 1:
                name += f" (prior {self.model.priors[k]:.2g})"
            label = name if self.model.n_classes > 1 or self.model.labels != (0,) else "mean"
            marks.append(
                Mark("points", [points[[k]]], look, label, size=5.5, marker=marker_of(look))
            )
        return marks

    def _line_marks(self, window: Window) -> list[Mark]:
        model, (bottom, top) = self.model, window.y
        marks, cuts = [], []
        if self.regions and (model.n_classes > 1 or self.reject is not None):
            edges, decisions = decision_intervals(model, window.x, self.loss, self.reject)
            for left, right, decision in zip(edges, edges[1:], decisions.tolist(), strict=False):
                band = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
                marks.append(self._area(decision, [band]))
                room, at = (right - left) / window.size[0], np.array([[(left + right) / 2, top]])
                fitting = [text for text in self._verdicts(decision) if _text_width(text) < room]
                marks += [Mark("text", [at], text=t, size=12, offset=(0, -13)) for t in fitting[:1]]
            cuts = [np.array([[edge, bottom], [edge, top]]) for edge in edges[1:-1]]
        for k, look in enumerate(self.looks):
            near = model.means[k] + self._sigmas[k] * np.linspace(-5, 5, 121)
            x = np.unique(np.clip([*window.x, *near], *window.x))
            height = model.priors[k] * model.density(x[:, None])[:, k]
            marks.append(Mark("curve", [np.column_stack([x, height])], look, size=2.25))
        peaks = np.column_stack([model.means, model.priors * model.density(model.means).diagonal()])
        return (
            marks
            + self._means(peaks)
            + ([Mark("curve", cuts, label="boundary", size=1.5)] * bool(cuts))
        )

    def _plane_marks(self, window: Window) -> list[Mark]:
        model = self.model
        areas, borders = [], []
        if self.regions and (model.n_classes > 1 or self.reject is not None):
            regions = decision_regions(model, *window, self.loss, self.reject)
            areas = [self._area(decision, rings) for decision, rings in regions.outlines.items()]
            lines = [line for pair in regions.borders.values() for line in pair]
            borders = [
                Mark("curve", lines, label="boundary" * bool(lines), size=1.75),
                Mark("points", [line for line in lines if len(line) == 1], size=2.5),
                *self._region_names(regions),
            ]
        return areas + self._means(model.means) + self._ellipses(window) + borders

    def _ellipses(self, window: Window) -> list[Mark]:
        model, radii = self.model, tuple(self.radii)
        crowded = model.n_classes > 4 or self.data is not None
        labelled = tuple(sorted(radii)[-1:]) if crowded else radii
        crowd, marks = tuple(model.means.mean(axis=0)), []
        for mean, covariance, look in zip(model.means, model.covariances, self.looks, strict=True):
            marks += ellipse_marks(
                (*mean,), (*covariance.flat,), look, radii, labelled, crowd, window
            )
        legend = f"holds {', '.join(map(mass_label, radii))}" * bool(radii)
        return [*marks, Mark("curve", [], "muted", legend, size=1.4)]

    def _region_names(self, regions: Regions) -> list[Mark]:
        """Name each piece of a region where there is room: a cue that needs no colour."""
        means = (self.model.means - regions.centre) / regions.half_size
        clearance = np.linalg.norm(_NAME_SPOTS[:, None] - means, axis=2).min(axis=1)
        spots = _NAME_SPOTS[np.argsort(-clearance)[: np.count_nonzero(clearance > 0.15)]]
        pieces, owners = shapely.get_parts(list(regions.shapes.values()), return_index=True)
        shapely.prepare(pieces)
        marks = []
        for piece, owner in zip(pieces, owners, strict=True):
            inside = spots[shapely.contains_xy(piece, *spots.T)]
            for text in self._verdicts(list(regions.shapes)[owner]) if len(inside) else []:
                rim = inside[:, None] + _RIM * (_text_width(text), 0.05)
                if len(fitting := inside[shapely.contains_xy(piece, *rim.T).all(axis=0)]):
                    at = regions.centre + regions.half_size * fitting[:1]
                    marks.append(Mark("text", [at], text=text, size=12))
                    break
        return marks


def _text_width(text: str) -> float:
    """Roughly, as a fraction of a picture's width."""
    return 0.018 * len(text)
