"""The explorer's sliders, menus and buttons, and keeping them in step with its model."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import NDArray

from bayesviz.gaussian import GaussianBayes

from . import edits
from .controls import FloatSlider, on_track, round_step, set_range
from .marks import Window
from .model_scene import class_names, feature_names
from .style import subscript

CONTROLS = ("priors", "covariances", "means", "case", "classes", "probe")
MOST_CLASSES = 10
_CASES = {"1: σ²I": 1, "2: shared Σ": 2, "3: any Σᵢ": 3}


class ControlPanel:
    """One class's sliders at a time, so that ten classes take no more room than two."""

    def __init__(
        self,
        model: GaussianBayes,
        columns: Sequence[int],
        allowed: Collection[str],
        presets: Mapping[str, GaussianBayes],
    ) -> None:
        numbers, several = range(1, len(columns) + 1), model.n_classes > 1
        groups = {
            "priors": ["prior"] * several,
            "covariances": [f"sigma {n}" for n in numbers] + ["rho"] * (len(columns) == 2),
            "means": [f"mean {n}" for n in numbers],
        }
        self.sliders = {name: FloatSlider() for names in groups.values() for name in names}
        self.widgets: dict[str, Any] = {}
        if presets:
            current = next((preset for preset in presets.values() if preset is model), None)
            self.widgets["preset"] = widgets.Dropdown(options=presets, value=current)
        if model.dimension > len(columns):
            options = [(name, k) for k, name in enumerate(feature_names(model))]
            for name, column in zip(("across", "up"), columns, strict=False):
                self.widgets[name] = widgets.Dropdown(options=options, value=column)
        if "case" in allowed and several:
            self.widgets["case"] = widgets.ToggleButtons(options=_CASES)
        if several:
            self.widgets["class"] = widgets.Dropdown()
        for group, names in groups.items():
            self.widgets |= {name: self.sliders[name] for name in names if group in allowed}
        for name, widget in self.widgets.items():
            widget.description = "" if name == "case" else name
        actions = ["add class", "remove class"] * ("classes" in allowed and several)
        buttons = {
            n: widgets.Button(description=n.capitalize()) for n in [*actions, "fit view", "reset"]
        }
        button_row = widgets.HBox(list(buttons.values())).add_class("bv-buttons")
        self.rows = [*self.widgets.values(), button_row]
        self.widgets |= buttons

    def fit(self, model: GaussianBayes, window: Window, names: Sequence[str]) -> None:
        """Give the sliders ranges that suit the window and hold every class's values."""
        sigmas = edits.sigmas(model)
        self._set("prior", "prior", 0, 1, 0.01)
        limit = max(abs(edits.correlation(covariance)) for covariance in model.covariances)
        limit = min(max(limit, edits.MAX_CORRELATION), 1 - 1e-9)
        self._set("rho", "correlation ρ", -limit, limit, 0.01 if limit <= 0.99 else 0.001)
        for axis, name in enumerate(names):
            (low, high), means = window[axis], model.means[:, axis]
            index = subscript(axis + 1) * (model.dimension > 1)
            step = round_step((high - low) / 100)
            low = step * math.floor(min(low, means.min()) / step)
            high = step * math.ceil(max(high, means.max()) / step)
            self._set(f"mean {axis + 1}", f"mean x{index}", low, high, step, name)
            step = round_step(min((high - low) / 200, sigmas[:, axis].min()))
            widest = step * math.ceil(max((high - low) / 3, 1.5 * sigmas[:, axis].max()) / step)
            self._set(f"sigma {axis + 1}", f"spread σ{index}", step, widest, step, name)

    def _set(
        self, name: str, label: str, low: float, high: float, step: float, feature: str = ""
    ) -> None:
        if slider := self.sliders.get(name):
            slider.description, slider.tooltip = label, f"{label} of {feature}" if feature else None
            if (slider.min, slider.max, slider.step) != (low, high, step):
                set_range(slider, low, high, step, slider.value)

    def sigma_limits(self) -> NDArray:
        """The lowest and the highest σ of each feature."""
        return np.array([(s.min, s.max) for n, s in self.sliders.items() if "sigma" in n]).T

    def show(self, model: GaussianBayes, k: int, case: int, columns: Sequence[int]) -> None:
        """Set every control from the state. One that is right already sends no message."""
        values = {"prior": model.priors[k], "rho": edits.correlation(model.covariances[k])}
        for n, (mean, sigma) in enumerate(
            zip(model.means[k], edits.sigmas(model)[k], strict=True), 1
        ):
            values |= {f"mean {n}": mean, f"sigma {n}": sigma}
        for name, slider in self.sliders.items():
            if abs(slider.value - values[name]) > 1e-6 * slider.step:
                slider.value = on_track(slider, float(values[name]))
        if menu := self.widgets.get("class"):
            menu.options = tuple((name, k) for k, name in enumerate(class_names(model)))
        choices = {"class": k, "case": case} | dict(zip(("across", "up"), columns, strict=False))
        for name in choices.keys() & self.widgets.keys():
            self.widgets[name].value = choices[name]
        disabled = {
            "rho": case == 1,
            "sigma 2": case == 1,
            "add class": model.n_classes >= MOST_CLASSES,
            "remove class": model.n_classes <= 2,
        }
        for name in disabled.keys() & self.widgets.keys():
            self.widgets[name].disabled = disabled[name]
