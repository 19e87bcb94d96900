"""The controls of a live figure: sliders, draggable points, and choices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from traitlets import CFloat, CInt

from .style import Color

_NONE = object()  # stands for a choice of None, which ipywidgets would show as no choice


@dataclass(frozen=True)
class Slider:
    """A slider from `min` to `max`. Its label is the argument's name unless you give one.

    Whole numbers for `value`, `min`, `max` and `step` give whole values. With `log`, equal
    distances are equal ratios.

    >>> rho = Slider(0.5, -0.95, 0.95, step=0.05, label="ρ")
    """

    value: float
    min: float
    max: float
    step: float | None = None
    label: str = ""
    log: bool = False

    def __post_init__(self) -> None:
        if not (self.min <= self.value <= self.max and 0 < self.max - self.min < math.inf):
            raise ValueError(f"{self} is out of order. Give (value, min, max), with min < max.")
        if (self.log and self.min <= 0) or (self.step is not None and self.step <= 0):
            raise ValueError(f"{self} needs a positive step, and a positive min if log is set.")


@dataclass(frozen=True)
class Point:
    """A handle to drag: the function gets the array (x, y), or with `axis="x"` the number x.

    `panel` says which of several scenes it is in.

    >>> threshold = Point(1.5, 0, axis="x", label="threshold")
    """

    x: float
    y: float = 0.0
    label: str = ""
    color: Color = "accent"
    axis: str = "xy"
    panel: int = 0

    def __post_init__(self) -> None:
        if self.axis not in ("x", "xy") or not math.isfinite(self.x + self.y):
            raise ValueError(f'{self} needs finite x and y, and axis="x" or axis="xy".')


class FloatSlider(widgets.FloatSlider):
    """A slider whose moves are not echoed back: each message costs the browser a redraw."""

    value = CFloat(0).tag(sync=True, echo_update=False)


class LogSlider(widgets.FloatLogSlider):
    value = CFloat(1).tag(sync=True, echo_update=False)


class IntSlider(widgets.IntSlider):
    value = CInt(0).tag(sync=True, echo_update=False)


def widget_for(name: str, control: Any) -> widgets.ValueWidget:
    """The ipywidget for anything but a `Point`."""
    if isinstance(control, widgets.ValueWidget):
        return control
    if isinstance(control, bool):
        return widgets.Checkbox(control, description=name, indent=False)
    if isinstance(control, Mapping | list) and control:
        return widgets.Dropdown(options=_choices(control), description=name)
    if not isinstance(control, Slider):
        raise ValueError(
            f"{name}={control!r} is no control. Give bv.Slider(value, min, max), bv.Point(x, y), "
            "True or False, a list or dict of choices, or an ipywidget."
        )
    value, low, high, step = control.value, control.min, control.max, control.step
    label = control.label or name
    if control.log:
        span = {"min": math.log10(low), "max": math.log10(high)}
        step = (span["max"] - span["min"]) / 200
        if steps := round(math.log10(value / low) / step):  # or the browser would round the start
            step = math.log10(value / low) / steps
        digits = ".0f" if _whole(control) else ".3g"
        return LogSlider(value, **span, step=step, description=label, readout_format=digits)
    if _whole(control):
        return IntSlider(value, low, high, step, description=label)
    slider = FloatSlider(description=label)
    set_range(slider, low, high, step or round_step((high - low) / 80), value)
    return slider


def value_of(widget: widgets.ValueWidget, control: Any = None) -> Any:
    """A widget's value, without the rounding noise that the browser adds."""
    if isinstance(widget, widgets.FloatLogSlider):
        whole = isinstance(control, Slider) and _whole(control)
        return round(widget.value) if whole else float(f"{widget.value:.12g}")
    if isinstance(widget, widgets.FloatSlider) and widget.step:
        return round(widget.value, 10 - math.floor(math.log10(widget.step))) + 0.0
    return None if widget.value is _NONE else widget.value


def _choices(control: Mapping | list) -> list:
    if isinstance(control, Mapping):
        pairs = [(str(label), value) for label, value in control.items()]
    elif any(choice is None for choice in control):
        pairs = [(str(choice), choice) for choice in control]
    else:
        return control
    return [(label, _NONE if value is None else value) for label, value in pairs]


def round_step(size: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than `size`."""
    power = 10.0 ** math.floor(math.log10(size))
    return max(m for m in (1, 2, 5) if m == 1 or m * power <= size) * power


def set_range(
    slider: widgets.FloatSlider, low: float, high: float, step: float, value: float
) -> None:
    """Change a slider's range, step and value in one message."""
    decimals = max(0, 10 - math.floor(math.log10(step)))
    decimals = len(f"{step:.{decimals}f}".rstrip("0").partition(".")[2])
    with slider.hold_sync():
        slider.max = max(high, slider.max)  # the two ends may never cross
        slider.min, slider.max, slider.step, slider.value = low, high, step, value
        slider.readout_format = f".{decimals}f" if 1e-5 <= step <= 1e4 else ".3g"


def on_track(slider: widgets.FloatSlider, value: float) -> float:
    """The nearest value that the slider can hold, to the last bit as the browser computes it.

    The browser rounds any other value and sends it back, late, as if the reader had moved it.
    """
    span = slider.max - slider.min
    step_percent = slider.step * 100 / span
    percent = round((value - slider.min) * 100 / span / step_percent) * step_percent
    return slider.max if percent >= 100 else max(0, percent) * span / 100 + slider.min


def _whole(slider: Slider) -> bool:
    return all(isinstance(n, int) for n in (slider.value, slider.min, slider.max, slider.step))
