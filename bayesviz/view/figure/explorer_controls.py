"""The explorer's sliders, menus and buttons. Ten classes take no more room than two."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bayesviz.gaussian import GaussianBayes
from bayesviz.language import N_, _

from ..scene.marks import Window
from ..scene.model import sigmas
from ..scene.style import subscript
from . import edits
from .controls import Control, round_step, without_noise

CONTROLS = ("priors", "covariances", "means", "case", "classes", "probe")
MOST_CLASSES = 10
CASES = {"1: σ²I": 1, N_("2: shared Σ"): 2, N_("3: any Σᵢ"): 3}
GROUPS = {"prior": "priors", "sigma": "covariances", "rho": "covariances", "mean": "means"}
BUTTONS = {
    "add class": N_("Add class"),
    "remove class": N_("Remove class"),
    "fit view": N_("Fit view"),
    "reset": N_("Reset"),
}


def fitted_sliders(
    model: GaussianBayes, window: Window, names: Sequence[str]
) -> dict[str, Control]:
    """Sliders whose ranges suit the window and hold every class's values."""
    spreads, means = {}, {}
    for axis, name in enumerate(names):
        (low, high), sigma = window[axis], sigmas(model)[:, axis]
        index = subscript(axis + 1) if model.dimension > 1 else ""
        feature = "" if name == f"x{index}" else name
        step = round_step((high - low) / 100)
        low = step * math.floor(min(low, model.means[:, axis].min()) / step)
        high = step * math.ceil(max(high, model.means[:, axis].max()) / step)
        means[f"mean {axis + 1}"] = _slider(
            _("mean x{index}").format(index=index), low, high, step, feature
        )
        step = round_step(min((high - low) / 200, sigma.min()))
        widest = step * math.ceil(max((high - low) / 3, 1.5 * sigma.max()) / step)
        spreads[f"sigma {axis + 1}"] = _slider(
            _("spread σ{index}").format(index=index), step, widest, step, feature
        )
    if model.dimension == 2:
        thin = max(abs(edits.correlation(covariance)) for covariance in model.covariances) > 0.99
        limit, step = (0.999, 0.001) if thin else (0.99, 0.01)
        spreads["rho"] = _slider(_("correlation ρ"), -limit, limit, step)
    prior = {"prior": _slider(_("prior"), 0, 1, 0.01)} if model.n_classes > 1 else {}
    return prior | spreads | means


def showing(sliders: dict[str, Control], model: GaussianBayes, k: int, case: int) -> dict:
    """The sliders at class k's values. A range stretches to hold a value that has left it."""
    values = {"prior": model.priors[k], "rho": edits.correlation(model.covariances[k])}
    for n, (mean, sigma) in enumerate(zip(model.means[k], sigmas(model)[k], strict=True), 1):
        values |= {f"mean {n}": mean, f"sigma {n}": sigma}
    return {
        name: replace(
            slider,
            value=(value := float(values[name])),
            min=min(slider.min, value),
            max=max(slider.max, value),
            disabled=case == 1 and name in ("rho", "sigma 2"),
        )
        for name, slider in sliders.items()
    }


def _slider(label: str, low: float, high: float, step: float, feature: str = "") -> Control:
    hint = _("{label} of {feature}").format(label=label, feature=feature) if feature else ""
    low, high = without_noise(low, step), without_noise(high, step)
    return Control("slider", label, None, low, high, step, hint=hint)
