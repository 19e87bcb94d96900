"""The explorer: every parameter of a Gaussian classifier, on a slider and on a handle."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes

from . import edits, readouts
from .controls import round_step, value_of
from .data_points import DataPoints
from .ellipse_handles import RADIUS, half_axes, pulled, spread_of
from .explorer_panel import CONTROLS, MOST_CLASSES, ControlPanel
from .figure import Drawing, Figure, handle
from .model_scene import ModelPicture, class_names, feature_names, shown_columns
from .scene import Scene

Annotate = Callable[[Scene, GaussianBayes], Drawing | None]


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
    adds to each scene, and may return `scene | another`. Other options go to `Scene`.

    >>> explorer = explore(GaussianBayes([[0, 0], [2, 1]], 1))
    >>> explorer.controls["prior"].value = 0.8
    >>> explorer.drag("mean 1", (3, 0))
    >>> explorer.model
    GaussianBayes(means=[[0, 0], [3, 0]], covariances=[[1, 0], [0, 1]], priors=[0.8, 0.2])
    """
    if unknown := set(controls) - set(CONTROLS):
        raise ValueError(f"controls has {unknown.pop()!r}. Give a list of some of {CONTROLS}.")
    columns = shown_columns(model, features)
    for name, preset in (presets or {}).items():
        if getattr(preset, "dimension", None) != model.dimension:
            raise ValueError(f"Preset {name!r} must be a model of {model.dimension} feature(s).")
    data = DataPoints.of(model, X, y)
    return Explorer(model, columns, data, controls, presets or {}, annotate, options)


class Explorer(Figure):
    """What `explore` returns. `controls` holds its ipywidgets by name."""

    model: GaussianBayes
    _selected: int

    def __init__(
        self,
        model: GaussianBayes,
        columns: list[int],
        data: DataPoints | None,
        allowed: Collection[str],
        presets: Mapping[str, GaussianBayes],
        annotate: Annotate | None,
        options: dict[str, Any],
    ) -> None:
        self._source, self._columns, self._data = model, columns, data
        self._allowed, self._annotate, self._options = allowed, annotate, options
        self._panel = ControlPanel(model, columns, allowed, presets)
        self.controls = self._panel.widgets
        super().__init__(self._panel.rows)
        for name, widget in self.controls.items():
            if hasattr(widget, "on_click"):
                widget.on_click(lambda _, name=name: self._on_control(name))
            else:
                widget.observe(lambda _, name=name: self._on_control(name), "value")
        self._busy = True
        self._reset()  # outside `_changing`, so that a bad option raises
        self._busy = False
        self._on_control("fit view")

    def _on_control(self, name: str) -> None:
        """Apply what the reader did to one control. Changes that the panel makes are ignored."""
        if self._busy:
            return
        widget, k = self.controls[name], self._selected
        with self._changing(refit=True):  # this class holds the window itself
            if name in self._panel.sliders:
                self._slide(name, value_of(widget))
            elif name == "class":
                self._selected = widget.value
            elif name == "case":
                self._switch_case(widget.value)
            elif name == "add class" and self.model.n_classes < MOST_CLASSES:
                look = min(set(range(MOST_CLASSES)) - set(self._looks))
                model = edits.with_new_class(self.model, self._window, look)
                self._set_classes(model, [*self._looks, look], selected=len(self._looks))
            elif name == "remove class" and self.model.n_classes > 2:
                looks = self._looks[:k] + self._looks[k + 1 :]
                self._set_classes(edits.without_class(self.model, k), looks, max(0, k - 1))
            elif name == "fit view":
                self._fit_view()
            elif name == "preset" and widget.value is not None:
                self._source = widget.value
                self._reset()
            elif name in ("across", "up"):
                self._choose_feature(("across", "up").index(name), widget.value)
            elif name == "reset":
                self._reset()

    def _reset(self) -> None:
        model = self._source.marginal(self._columns)
        self._set_classes(model, list(range(model.n_classes)), selected=0)
        self._case = model.case if model.n_classes > 1 else 3
        self._fit_view()
        steps = np.array([round_step(size / 40) for size in self._window.size])
        probe = self._window.corner + self._window.size * (0.5, 0.06)
        self._probe = (np.round(probe / steps) * steps + 0.0)[: model.dimension]

    def _set_classes(self, model: GaussianBayes, looks: list[int], selected: int) -> None:
        self.model, self._looks, self._selected = model, looks, selected
        self._shares = model.priors  # what the others go back to after one prior has been 1
        self._axes: dict[int, NDArray] = {}
        self._covariances_by_case: dict[int, NDArray] = {}

    def _fit_view(self) -> None:
        self._window = self._picture().scene(**self._options)._window()
        self._panel.fit(self.model, self._window, self._picture().names)

    def _choose_feature(self, axis: int, column: int) -> None:
        swapping = column in self._columns
        self._columns = self._columns[::-1] if swapping else self._columns.copy()
        self._columns[axis] = column
        self._reset()

    def _switch_case(self, case: int) -> None:
        """Going to a simpler case and straight back restores the covariances."""
        self._covariances_by_case[self._case] = self.model.covariances
        covariances = self._covariances_by_case.get(case, self.model.covariances)
        self.model = edits.in_case(self.model.replace(covariances=covariances), case)
        self._case = case
        self._panel.fit(self.model, self._window, self._picture().names)

    def _slide(self, name: str, value: float) -> None:
        model, k = self.model, self._selected
        sigma, rho = edits.sigmas(model)[k], edits.correlation(model.covariances[k])
        kind, _, number = name.partition(" ")
        axis = np.arange(model.dimension) == int(number or 1) - 1
        if kind == "prior":
            self.model = edits.with_prior(model, k, value, self._shares)
            self._shares = self.model.priors if value < 1 else self._shares
        elif kind == "mean":
            self.model = edits.with_mean(model, k, np.where(axis, value, model.means[k]))
        elif kind == "sigma":
            self._spread(np.where(axis | (self._case == 1), value, sigma), rho)
        elif self._case > 1:
            self._spread(sigma, value)

    def _drag(self, name: str, point: NDArray) -> None:
        point = point[: self.model.dimension]
        if name == "probe":
            self._probe = point
            return
        kind, number, *which = name.split()
        k = self._selected = self._looks.index(int(number))
        reach = point - self.model.means[k]
        if kind == "mean":
            self.model = edits.with_mean(self.model, k, point)
        elif self._case == 1 or self.model.dimension == 1:
            low, high = self._panel.sigma_limits()
            distance = np.linalg.norm(reach) / (RADIUS if len(reach) == 2 else 1)
            self._spread(np.full(len(reach), np.clip(distance, low.max(), high.min())), 0)
            if len(reach) == 2:
                self._axes[k] = pulled(self._axes[k], int(which[0]), reach, self._window)
        else:
            self._axes[k] = pulled(self._axes[k], int(which[0]), reach, self._window)
            sigma, rho = spread_of(self._axes[k])
            limit = self._panel.sliders["rho"].max
            self._spread(sigma.clip(*self._panel.sigma_limits()), np.clip(rho, -limit, limit))

    def _spread(self, sigma: NDArray, rho: float) -> None:
        self.model = edits.with_spread(self.model, self._selected, sigma, rho, self._case)
        self._covariances_by_case = {}

    def _picture(self) -> ModelPicture:
        names = [feature_names(self._source)[k] for k in self._columns]
        data = self._data and self._data.columns(self._columns)
        return ModelPicture(self.model, names, self._looks, data)

    def _draw(self) -> Drawing:
        model, window = self.model, self._window
        self._panel.show(model, self._selected, self._case, self._columns)
        held = {"xlim": window.x, "ylim": window.y, "equal": False}
        scene = self._picture().scene(**self._options | held)
        self._add_handles(scene)
        if model.n_classes > 1 and "probe" in self._allowed:
            at, axis = np.append(self._probe, 0)[:2], "xy"[: model.dimension]
            scene._add(handle("probe", at, "probe", "ink", axis=axis, marker="plus"))
            scene.text(at, "probe", size=12, offset=(0, 19))
        return (self._annotate and self._annotate(scene, model)) or scene

    def _footnotes(self) -> list[str]:
        if self.model.n_classes == 1:
            return []
        lines = readouts.boundary_lines(self.model, self._selected)
        if "probe" in self._allowed:
            lines.append(readouts.posterior_line(self.model, self._probe))
        return [*lines, readouts.error_line(self.model)]

    def _add_handles(self, scene: Scene) -> None:
        model, axis = self.model, "xy"[: self.model.dimension]
        for k, (name, look) in enumerate(zip(class_names(model), self._looks, strict=True)):
            mean = model.means[k]
            if model.dimension == 1:
                sigma = edits.sigmas(model)[k, 0]
                peak = model.priors[k] / sigma / np.sqrt(2 * np.pi)
                mean, ends = np.append(mean, peak), np.array([[mean[0] + sigma, peak / np.e**0.5]])
            else:
                self._axes[k] = half_axes(model.covariances[k], self._window, self._axes.get(k))
                ends = mean + RADIUS * self._axes[k][: 1 if self._case == 1 else 2]
            if "covariances" in self._allowed and (k == self._selected or model.n_classes <= 3):
                ring = {"axis": axis, "marker": "circle", "size": 4.5, "hollow": True}
                for which, end in enumerate(ends):
                    label = f"end of axis {which + 1} of {name}"
                    scene._add(handle(f"axis {look} {which}", end, label, look, **ring))
            if "means" in self._allowed:
                scene._add(handle(f"mean {look}", mean, f"mean of {name}", look, axis=axis))
