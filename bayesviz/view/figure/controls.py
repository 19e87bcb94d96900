"""The controls of a live figure: what an author asks for, and what a host is to show."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bayesviz.language import _

from ..scene.style import Color


@dataclass(frozen=True)
class Slider:
    """A slider from `min` to `max`. Its label is the argument's name unless you give one.

    Whole numbers for `value`, `min`, `max` and `step` give whole values. With `log`, equal
    distances are equal ratios. A reader may type a number between two steps. With `snap`, the
    slider takes the nearest step instead: use it if the function looks its results up.

    >>> rho = Slider(0.5, -0.95, 0.95, step=0.05, label="ρ")
    """

    value: float
    min: float
    max: float
    step: float | None = None
    label: str = ""
    log: bool = False
    snap: bool = False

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


@dataclass(frozen=True)
class Control:
    """All that a control should show. Its value is the state's, and may lie between two steps."""

    kind: Literal["slider", "menu", "switch", "tick", "button", "several", "text"]
    label: str
    value: Any = None  # a slider's number, a tick's truth, or the index of the option chosen
    min: float = 0
    max: float = 1
    step: float = 1  # with `log`, a step of the logarithm to base 10
    log: bool = False
    whole: bool = False
    snap: bool = False
    options: tuple[str, ...] = ()
    choices: tuple = field(default=(), compare=False, repr=False)  # what each option stands for
    disabled: bool = False
    hint: str = ""

    @property
    def digits(self) -> int:
        """Enough significant digits to show a slider's value, and to tell its steps apart."""
        steps = max(abs(self.min), abs(self.max)) / (1 if self.log else self.step)
        return max(4, min(15, math.ceil(math.log10(steps)) + 1))

    def view(self) -> dict[str, Any]:
        """As the browser gets it."""
        shown = {name: value for name, value in vars(self).items() if name != "choices"}
        return shown | {"digits": self.digits}

    def accept(self, value: Any) -> Any:
        """The value that a request for this one gives: within range, and free of rounding noise."""
        if self.kind in ("tick", "button"):
            return bool(value)
        if self.kind != "slider":
            if value not in range(len(self.options)):
                raise ValueError(f"{self.label} has no option {value!r}. Give its index.")
            return int(value)
        if not math.isfinite(value):
            raise ValueError(f"{self.label} cannot be {value}. Give a finite number.")
        value = min(max(value, self.min), self.max)
        return self.stop(self.nearest_stop(value)) if self.snap else self._tidy(value)

    def nearest_stop(self, value: float) -> int:
        """The number of steps from a slider's start to the stop that is nearest to a value."""
        distance = math.log10(value / self.min) if self.log else value - self.min
        return math.floor(distance / self.step + 0.5)

    def stop(self, steps: int) -> float:
        """A slider's value after some steps from its start."""
        distance = steps * self.step
        return self._tidy(self.min * 10**distance if self.log else self.min + distance)

    def _tidy(self, value: float) -> float:
        if self.whole:
            value = round(value)
        elif self.log:
            value = float(f"{value:.12g}")
        else:
            value = without_noise(value, self.step)
        return min(max(value, self.min), self.max)


def control_for(name: str, wanted: Any) -> Control:
    """The control for a `Slider`, True or False, or a list or dict of choices.

    Its name and its options are shown in the reader's language. Its values stay as they are.
    """
    if isinstance(wanted, bool):
        return Control("tick", _(name), wanted)
    if isinstance(wanted, Mapping | list) and wanted:
        return translated(menu(name, wanted, 0))
    if not isinstance(wanted, Slider):
        raise ValueError(
            f"{name}={wanted!r} is no control. Give bv.Slider(value, min, max), bv.Point(x, y), "
            "True or False, a list or dict of choices, or an ipywidget."
        )
    whole = all(isinstance(n, int) for n in (wanted.value, wanted.min, wanted.max, wanted.step))
    value, low, high = map(int if whole else float, (wanted.value, wanted.min, wanted.max))
    step = wanted.step or round_step((high - low) / 80)
    if wanted.log:
        step = math.log10(high / low) / 200
        if steps := round(math.log10(value / low) / step):  # so that the start can be found again
            step = math.log10(value / low) / steps
    label = wanted.label or _(name)
    return Control("slider", label, value, low, high, step, wanted.log, whole, wanted.snap)


def menu(label: str, choices: Mapping | list, index: int | None, **more: Any) -> Control:
    """A menu of values by name, of (name, value) pairs, or of values that name themselves."""
    pairs: Any = choices.items() if isinstance(choices, Mapping) else choices
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        pairs = [(choice, choice) for choice in choices]
    names, values = zip(*pairs, strict=True)
    look: dict[str, Any] = {"kind": "menu", "options": tuple(map(str, names)), "choices": values}
    return Control(label=label, value=index, **look | more)


def translated(control: Control) -> Control:
    """A menu with its label and options in the reader's language."""
    label, *options = (text and _(text) for text in (control.label, *control.options))
    return replace(control, label=label, options=tuple(options))


def without_noise(value: float, step: float) -> float:
    """0.3 for 0.1 + 0.2: what is left after ten more digits than the step has."""
    return round(float(value), 10 - math.floor(math.log10(step))) + 0.0


def round_step(size: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than `size`."""
    power = 10.0 ** math.floor(math.log10(size))
    return max(m for m in (1, 2, 5) if m == 1 or m * power <= size) * power
