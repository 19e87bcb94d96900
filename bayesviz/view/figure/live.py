"""The state of a figure that is a function of its controls' values."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesviz.language import _

from ..scene import scenes_in
from .controls import Control, Point, control_for
from .names import with_names_held
from .state import Drawing, State, handle


class LiveState(State):
    """`wanted` has a `Slider`, a `Point`, True or False, or some choices, for each argument.

    `supplied` are further arguments, whose controls are the host's own.

    >>> from bayesviz import Scene, Slider
    >>> state = LiveState(lambda a: Scene().note(a), {"a": Slider(0.5, 0, 1)})
    >>> state.set("a", 0.123)
    >>> state.panels[0].notes
    ['0.123']
    """

    def __init__(
        self,
        function: Callable[..., Drawing],
        wanted: dict[str, Any],
        supplied: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.function, self.wanted = with_names_held(function), wanted
        self._supplied = supplied or {}
        self._points = {n: c for n, c in wanted.items() if isinstance(c, Point)}
        self._controls = {n: control_for(n, c) for n, c in wanted.items() if n not in self._points}
        with self._changing():
            pass

    @property
    def controls(self) -> dict[str, Control]:
        return dict(self._controls)

    @property
    def values(self) -> dict[str, Any]:
        """The function's current arguments."""
        values = {n: c.choices[c.value] if c.options else c.value for n, c in self.controls.items()}
        for name, point in self._points.items():
            values[name] = point.x if point.axis == "x" else np.array([point.x, point.y], float)
        return values | self._supplied

    def snapshot(self) -> dict[str, Any]:
        values = {name: control.value for name, control in self._controls.items()}
        return values | {name: [point.x, point.y] for name, point in self._points.items()}

    def restore(self, snapshot: dict[str, Any]) -> None:
        if snapshot.keys() != self.snapshot().keys():
            raise ValueError("This snapshot is of a figure with other controls.")
        # Menus go first, since they fit the axes again.
        for name, control in sorted(self.controls.items(), key=lambda item: item[1].kind != "menu"):
            if snapshot[name] != control.value:
                self.set(name, snapshot[name])
        for name in self._points:
            self.drag(name, snapshot[name])

    def supply(self, name: str, value: Any, refit: bool = False) -> None:
        """Take a value from one of the host's own controls."""
        with self._changing(refit):
            self._supplied[name] = value

    def declare(self, name: str, control: Control) -> None:
        """Give a control another label, range or options, along with its value."""
        self._controls[name] = replace(control, value=self._controls[name].value)
        self.set(name, control.value)

    def _set(self, name: str, value: Any) -> None:
        self._controls[name] = replace(self._controls[name], value=value)

    def _drag(self, name: str, point: NDArray) -> None:
        old = self._points[name]
        y = old.y if old.axis == "x" else float(point[1])
        self._points[name] = replace(old, x=float(point[0]), y=y)

    def _draw(self) -> Drawing:
        scenes = [scene.copy() for scene in scenes_in(self.function(**self.values))]
        for name, point in self._points.items():
            at, scene = np.array([point.x, point.y], float), scenes[point.panel]
            scene.add(handle(name, at, point.label or _(name), point.color, axis=point.axis))
            scene.text(at, point.label, color=point.color, offset=(0, 20))
        return scenes
