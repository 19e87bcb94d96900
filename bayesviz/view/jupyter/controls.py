"""The ipywidgets in `figure.controls`. They mirror the state for code, and are not on the page."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets

from ..figure.controls import Control, menu
from ..figure.state import State

_DECLARING = ["description", "disabled", "min", "max", "step", "options"]


class Mirrors:
    """`on_change(name, control)` gets what code has made of a widget, or that it clicked one."""

    def __init__(
        self, state: State, lock: AbstractContextManager, on_change: Callable[[str, Control], None]
    ) -> None:
        self.widgets: dict[str, Any] = {}
        self._state, self._lock, self._on_change = state, lock, on_change
        self._shown: dict[str, Control] = {}
        self._showing: set[str] = set()

    def show(self) -> None:
        """Touch only what has changed. Another thread may be about to report any other widget."""
        controls = self._state.controls
        self.widgets = {n: self.widgets.get(n) or self._new(n, c) for n, c in controls.items()}
        for name, control in controls.items():
            if control != self._shown.get(name):
                self._show(name, control)
                if self._state.controls != controls:  # an observer's change, shown in its turn
                    return

    def _new(self, name: str, control: Control) -> Any:
        widget = _widget_for(control)
        self._shown.pop(name, None)
        if control.kind == "button":
            widget.on_click(lambda _button: self._report(name))
        else:
            widget.observe(lambda _change: self._report(name), [_value_trait(control), *_DECLARING])
        return widget

    def _show(self, name: str, control: Control) -> None:
        widget, before = self.widgets[name], self._shown.get(name)
        self._shown[name] = control
        self._showing.add(name)
        try:
            _set_traits(widget, control, before)
        finally:
            self._showing.discard(name)
        value = getattr(widget, _value_trait(control), None)
        if value not in (None, control.value) and control.accept(value) != control.value:
            self._report(name)  # an observer has overruled it

    def _report(self, name: str) -> None:
        with self._lock:
            if name in self._showing or name not in self.widgets:
                return
            widget, control = self.widgets[name], self._shown[name]
            value = getattr(widget, _value_trait(control), None)
            if value is not None or control.kind == "button":
                self._shown[name] = replace(control, value=value, **_declared(widget))
                self._on_change(name, self._shown[name])


@dataclass(eq=False)
class _Wrapped:
    """A choice that a menu cannot hold: None would show as no choice, and arrays do not compare."""

    choice: Any

    @classmethod
    def if_needed(cls, choice: Any) -> Any:
        return cls(choice) if choice is None or getattr(choice, "ndim", 0) > 0 else choice


def _widget_for(control: Control) -> Any:
    if control.kind == "slider":
        plain = widgets.IntSlider if control.whole else widgets.FloatSlider
        # If a user displays one that updates continuously, it rounds its value and sends that back.
        return (widgets.FloatLogSlider if control.log else plain)(continuous_update=False)
    kinds = {
        "menu": widgets.Dropdown,
        "switch": widgets.ToggleButtons,
        "tick": widgets.Checkbox,
        "button": widgets.Button,
    }
    return kinds[control.kind]()


def _value_trait(control: Control) -> str:
    return "index" if control.options else "value"


def _set_traits(widget: Any, control: Control, before: Control | None) -> None:
    """Set what differs from `before`, and always the value."""
    old = _traits(before) if before else {}
    with widget.hold_sync(), widget.hold_trait_notifications():
        for name, value in _traits(control).items():
            if name not in old or old[name] != value:
                setattr(widget, name, value)
    if control.options and (not before or before.options != control.options):
        values = map(_Wrapped.if_needed, control.choices)
        widget.options = list(zip(control.options, values, strict=True))
    if control.kind != "button":
        setattr(widget, _value_trait(control), control.value)


def _traits(control: Control) -> dict[str, Any]:
    traits = {"description": control.label, "disabled": control.disabled}
    if control.kind != "slider":
        return traits
    low, high = (math.log10(end) if control.log else end for end in (control.min, control.max))
    return traits | {"min": low, "max": high, "step": control.step}


def _declared(widget: Any) -> dict[str, Any]:
    """A widget's label, range or options, which code may have changed, as a `Control` has them."""
    found = {"label": widget.description, "disabled": widget.disabled}
    if hasattr(widget, "options"):
        options = widget.options
        pairs = list(options.items()) if hasattr(options, "items") else list(options)
        listed = menu("", pairs, None)
        choices = tuple(c.choice if isinstance(c, _Wrapped) else c for c in listed.choices)
        return found | {"options": listed.options, "choices": choices}
    if hasattr(widget, "step"):
        found |= {"min": widget.min, "max": widget.max, "step": widget.step}
    if isinstance(widget, widgets.FloatLogSlider):
        found |= {end: float(f"{10 ** found[end]:.12g}") for end in ("min", "max")}
    return found
