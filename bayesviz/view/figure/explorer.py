"""The explorer's state: every parameter of a Gaussian classifier, on a slider and on a handle."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.language import N_, _, pgettext

from ..scene import Scene
from ..scene.code import as_code
from ..scene.data_points import DataPoints
from ..scene.model import ModelPicture, class_names, feature_names, shown_columns, sigmas
from . import edits, readouts
from .controls import Control, menu, round_step, translated
from .ellipse_handles import RADIUS, half_axes, pulled, spread_of
from .explorer_controls import (
    BUTTONS,
    CASES,
    CONTROLS,
    GROUPS,
    MOST_CLASSES,
    fitted_sliders,
    showing,
)
from .names import with_names_held
from .state import Drawing, State, handle

Annotate = Callable[[Scene, GaussianBayes], Drawing | None]


class ExplorerState(State):
    """It takes the arguments of `explore`. `model` is the only copy of the parameters.

    >>> state = ExplorerState(GaussianBayes([[0, 0], [2, 1]], 2))
    >>> state.set("mean 1", -1)
    >>> state.model.means[0], round(state.controls["sigma 1"].value, 4)
    (array([-1.,  0.]), 1.4142)
    """

    has_readouts = True
    model: GaussianBayes
    _selected: int
    _case: int
    _sliding: str | None  # the slider that made the last change, if one did

    def __init__(
        self,
        model: GaussianBayes,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        features: Sequence[int | str] | None = None,
        controls: Collection[str] = CONTROLS,
        presets: Mapping[str, GaussianBayes] | None = None,
        annotate: Annotate | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        if unknown := set(controls) - set(CONTROLS):
            raise ValueError(f"controls has {unknown.pop()!r}. Give a list of some of {CONTROLS}.")
        self._columns = shown_columns(model, features)
        self._presets = dict(presets or {})
        for name, preset in self._presets.items():
            if getattr(preset, "dimension", None) != model.dimension:
                raise ValueError(
                    f"Preset {name!r} must be a model of {model.dimension} feature(s)."
                )
        self._preset = next((k for k, p in enumerate(self._presets.values()) if p is model), None)
        self._source, self._data = model, DataPoints.of(model, X, y)
        self._allowed, self._options = tuple(controls), options
        self._annotate = annotate and with_names_held(annotate)
        self.draws_ahead = annotate is None  # a user's function may have side effects
        self._reset()  # outside `_changing`, so that a bad option raises
        with self._changing():
            pass

    @property
    def controls(self) -> dict[str, Control]:
        model, several = self.model, self.model.n_classes > 1
        controls = {}
        if self._presets:
            controls["preset"] = translated(menu(N_("preset"), self._presets, self._preset))
        if self._source.dimension > len(self._columns):
            features = [(name, k) for k, name in enumerate(feature_names(self._source))]
            axes = {"across": pgettext("axis", "across"), "up": pgettext("axis", "up")}
            for name, column in zip(axes, self._columns, strict=False):
                controls[name] = menu(axes[name], features, column)
        if several and "case" in self._allowed:
            controls["case"] = translated(menu(N_("case"), CASES, self._case - 1, kind="switch"))
        if several:
            classes = [(name, k) for k, name in enumerate(class_names(model))]
            controls["class"] = menu(_("class"), classes, self._selected)
        for name, slider in showing(self._sliders, model, self._selected, self._case).items():
            if GROUPS[name.split()[0]] in self._allowed:
                controls[name] = slider
        at_limit = {
            "add class": model.n_classes >= MOST_CLASSES,
            "remove class": model.n_classes < 3,
        }
        for name, label in BUTTONS.items():
            if name not in at_limit or (several and "classes" in self._allowed):
                controls[name] = Control("button", _(label), disabled=at_limit.get(name, False))
        return controls

    @property
    def code(self) -> str:
        return super().code or as_code(self.model)  # `annotate` may draw it with costs

    def snapshot(self) -> dict[str, Any]:
        arrays = {n: getattr(self.model, n).tolist() for n in ("means", "covariances", "priors")}
        choices = {
            name: control.value for name, control in self.controls.items() if control.options
        }
        view = {"probe": self._probe.tolist(), "window": np.array(self.window).tolist()}
        return arrays | choices | view | {"looks": self._looks}

    def restore(self, snapshot: dict[str, Any]) -> None:
        for name in "preset", "across", "up":
            if snapshot.get(name) is not None:
                self.set(name, snapshot[name])
        looks, labels = [int(look) for look in snapshot["looks"]], self.model.labels
        if len(set(looks) & set(range(max(MOST_CLASSES, len(labels))))) != len(looks):
            raise ValueError("This snapshot's classes are not ones that the figure can have.")
        # A class keeps its label and its look, so a snapshot needs no text.
        named = [labels[k] if k < len(labels) else edits.new_label(labels, k) for k in looks]
        arrays = {name: snapshot[name] for name in ("means", "covariances", "priors")}
        model = self.model.replace(**arrays, labels=named)
        if model.dimension != self.model.dimension:
            raise ValueError("This snapshot is of another number of features.")
        with self._changing():
            self._set_classes(model, looks, selected=0)
            self._case = max(model.case, snapshot.get("case", self._case - 1) + 1)
            self._probe = np.array(snapshot["probe"], dtype=float).reshape(model.dimension)
            self.window = Scene(*snapshot["window"]).window()
            self._fit_sliders()
        for name in {"class", "case"} & self.controls.keys() if not self.error else ():
            self.set(name, snapshot[name])

    def load(self, model: GaussianBayes) -> None:
        """Show another model of the same features, on the same axes."""
        with self._changing():
            self._start_from(model)

    def _set(self, name: str, value: Any) -> None:
        k = self._selected
        if self.controls[name].disabled:
            return
        if name != self._sliding:
            self._sliding = None
        match name:
            case "class":
                self._selected = value
            case "case":
                self._switch_case(value + 1)
            case "add class":
                look = min(set(range(MOST_CLASSES)) - set(self._looks))
                model = edits.with_new_class(self.model, self.window, look)
                self._set_classes(model, [*self._looks, look], selected=len(self._looks))
            case "remove class":
                looks = self._looks[:k] + self._looks[k + 1 :]
                self._set_classes(edits.without_class(self.model, k), looks, max(0, k - 1))
            case "fit view":
                self._fit_view()
            case "preset":
                self._preset, self._source = value, list(self._presets.values())[value]
                self._reset()
            case "across" | "up":
                self._choose_feature(("across", "up").index(name), value)
            case "reset":
                self._reset()
            case _:
                self._slide(name, value)

    def _reset(self) -> None:
        self._start_from(self._source.marginal(self._columns))
        self._fit_view()
        steps = np.array([round_step(size / 40) for size in self.window.size])
        probe = self.window.corner + self.window.size * (0.5, 0.06)
        self._probe = (np.round(probe / steps) * steps + 0.0)[: self.model.dimension]

    def _start_from(self, model: GaussianBayes) -> None:
        self._set_classes(model, list(range(model.n_classes)), selected=0)
        self._case = model.case if model.n_classes > 1 else 3

    def _set_classes(self, model: GaussianBayes, looks: list[int], selected: int) -> None:
        self.model, self._looks, self._selected = model, looks, selected
        self._shares = model.priors  # what the others go back to after one prior has been 1
        self._axes: dict[int, NDArray] = {}
        self._covariances_by_case: dict[int, NDArray] = {}
        self._sliding = None

    def _fit_view(self) -> None:
        self.window = self._picture().scene(**self._options).window()
        self._fit_sliders()

    def _fit_sliders(self) -> None:
        self._sliders = fitted_sliders(self.model, self.window, self._picture().names)

    def _choose_feature(self, axis: int, column: int) -> None:
        if column != self._columns[axis]:
            self._columns = self._columns[::-1] if column in self._columns else [*self._columns]
            self._columns[axis] = column
            self._reset()

    def _switch_case(self, case: int) -> None:
        """Going to a simpler case and straight back restores the covariances."""
        self._covariances_by_case[self._case] = self.model.covariances
        covariances = self._covariances_by_case.get(case, self.model.covariances)
        self.model = edits.in_case(self.model.replace(covariances=covariances), case)
        self._case = case
        self._fit_sliders()

    def _return_to_first_move(self, name: str) -> None:
        """A slider's moves all start where its first did, so the way there leaves no trace."""
        if name != self._sliding:
            self._sliding, self._before_sliding = name, (self.model, self._shares, self._axes)
        self.model, self._shares, axes = self._before_sliding
        self._axes = axes.copy()

    def _slide(self, name: str, value: float) -> None:
        self._return_to_first_move(name)
        model, k = self.model, self._selected
        kind, number = name.partition(" ")[::2]
        axis = np.arange(model.dimension) == int(number or 1) - 1
        if kind == "prior":
            self.model = edits.with_prior(model, k, value, self._shares)
            self._shares = self.model.priors if value < 1 else self._shares
        elif kind == "mean":
            self.model = edits.with_mean(model, k, np.where(axis, value, model.means[k]))
        else:
            variances, rho = (
                model.covariances[k].diagonal(),
                edits.correlation(model.covariances[k]),
            )
            if kind == "sigma":
                self._spread(np.where(axis | (self._case == 1), value**2, variances), rho)
            else:
                self._spread(variances, value)

    def _drag(self, name: str, point: NDArray) -> None:
        self._sliding, point = None, point[: self.model.dimension]
        if name == "probe":
            self._probe = point
            return
        kind, number, *which = name.split()
        k = self._selected = self._looks.index(int(number))
        if kind == "mean":
            self.model = edits.with_mean(self.model, k, point)
            return
        sliders = showing(self._sliders, self.model, k, self._case)
        low, high = np.array([(s.min, s.max) for n, s in sliders.items() if "sigma" in n]).T
        reach = point - self.model.means[k]
        if len(reach) == 2:
            self._axes[k] = pulled(self._axes[k], int(which[0]), reach, self.window)
        if self._case == 1 or len(reach) == 1:
            distance = np.linalg.norm(reach) / (RADIUS if len(reach) == 2 else 1)
            self._spread(np.full(len(reach), np.clip(distance, low.max(), high.min()) ** 2), 0)
        else:
            (sigma, rho), limit = spread_of(self._axes[k]), sliders["rho"].max
            self._spread(sigma.clip(low, high) ** 2, np.clip(rho, -limit, limit))

    def _spread(self, variances: NDArray, rho: float) -> None:
        self.model = edits.with_spread(self.model, self._selected, variances, rho, self._case)
        self._covariances_by_case = {}

    def _picture(self) -> ModelPicture:
        names = [feature_names(self._source)[k] for k in self._columns]
        data = self._data and self._data.columns(self._columns)
        return ModelPicture(self.model, names, self._looks, data)

    def _draw(self) -> Drawing:
        model = self.model
        held = {"xlim": self.window.x, "ylim": self.window.y, "equal": False}
        scene = self._picture().scene(**self._options | held)
        self._add_handles(scene)
        if model.n_classes > 1 and "probe" in self._allowed:
            at, axis = np.append(self._probe, 0)[:2], "xy"[: model.dimension]
            scene.add(handle("probe", at, _("probe"), "ink", axis=axis, marker="plus"))
            scene.text(at, _("probe"), size=12, offset=(0, 19))
        return (self._annotate and self._annotate(scene, model)) or scene

    def _readouts(self) -> list[str]:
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
                sigma = sigmas(model)[k, 0]
                peak = model.priors[k] / sigma / np.sqrt(2 * np.pi)
                mean, ends = np.append(mean, peak), np.array([[mean[0] + sigma, peak / np.e**0.5]])
            else:
                self._axes[k] = half_axes(model.covariances[k], self.window, self._axes.get(k))
                ends = mean + RADIUS * self._axes[k][: 1 if self._case == 1 else 2]
            if "covariances" in self._allowed and (k == self._selected or model.n_classes <= 3):
                ring = {"axis": axis, "marker": "circle", "size": 4.5, "hollow": True}
                for which, end in enumerate(ends):
                    label = _("end of axis {number} of {name}").format(number=which + 1, name=name)
                    scene.add(handle(f"axis {look} {which}", end, label, look, **ring))
            if "means" in self._allowed:
                scene.add(
                    handle(
                        f"mean {look}", mean, _("mean of {name}").format(name=name), look, axis=axis
                    )
                )
