"""The one state of a live figure.

             event (set, drag)
    host ─────────────────────────→ state ──→ scenes ──→ panels
     ↑                                                     │
     └──── the frame, and what each control should show ───┘

The host is a Jupyter widget, the web book or a test. Its controls show the state and never hold it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..render import svg
from ..scene import Scene, scenes_in
from ..scene.code import code_of
from ..scene.marks import Mark, Panel
from ..scene.style import marker_of
from .controls import Control

Drawing = Scene | Sequence[Scene]


class State:
    """A subclass says what its controls are, what each event does, and what to draw."""

    has_readouts = False
    draws_ahead = False  # whether pictures may be drawn that the reader has not yet asked for

    def __init__(self) -> None:
        self.panels: list[Panel] = []  # the last picture that could be drawn
        self.error = ""  # why the present one could not
        self._code = ""

    @property
    def controls(self) -> dict[str, Control]:
        raise NotImplementedError

    def _set(self, name: str, value: Any) -> None:
        raise NotImplementedError

    def _drag(self, name: str, point: NDArray) -> None:
        raise NotImplementedError

    def _draw(self) -> Drawing:
        raise NotImplementedError

    def _readouts(self) -> list[str]:
        return []

    def snapshot(self) -> dict[str, Any]:
        """What the reader has set, as plain numbers and names that JSON can carry."""
        raise NotImplementedError

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Go to a snapshot. A damaged one raises or sets `error`, and may leave any state."""
        raise NotImplementedError

    def set(self, name: str, value: Any = None) -> None:
        """Move a slider, tick a box, choose an option by its index, or press a button."""
        if name not in (controls := self.controls):
            raise ValueError(f"There is no control {name!r}. Choose from {list(controls)}.")
        value = controls[name].accept(value)
        # Axes hold still under a slider, but a choice from a list may be a different picture.
        with self._changing(refit=controls[name].kind == "menu"):
            self._set(name, value)

    def drag(self, name: str, point: ArrayLike) -> None:
        """Move a handle to a point in the data's own units."""
        if name not in self.handles:
            raise ValueError(f"There is no handle {name!r}. Choose from {list(self.handles)}.")
        with self._changing():
            self._drag(name, np.array(point, dtype=float, ndmin=1))

    def drag_across(self, name: str, x: float, y: float) -> None:
        """Move a handle to fractions of its panel's width and height, if it is still there."""
        if panel := self.handles.get(name):
            self.drag(name, panel.window.corner + panel.window.size * (x, y))

    @property
    def handles(self) -> dict[str, Panel]:
        return {m.text: panel for panel in self.panels for m in panel.marks if m.kind == "handle"}

    @property
    def code(self) -> str:
        """One line of Python that gives the picture's model or rule again, if it has one."""
        return "" if self.error else self._code

    def readouts(self) -> list[str]:
        """Lines of text that take too long to work out for every frame."""
        with self._reporting():
            return self._readouts()
        return []

    def frame(self) -> dict[str, Any]:
        """All that a browser needs to paint the picture."""
        return svg.frame(self.panels) | {"error": self.error, "code": self.code}

    def view(self) -> dict[str, Any]:
        """The frame, and what each control should show."""
        return self.frame() | {"controls": {n: c.view() for n, c in self.controls.items()}}

    def draw_ahead(self) -> Self:
        self.draws_ahead = True
        return self

    def copy(self) -> Self:
        """A twin whose changes leave this one alone. No array or model is changed in place."""
        twin = copy(self)
        vars(twin).update({n: copy(v) for n, v in vars(self).items() if isinstance(v, dict | list)})
        return twin

    def become(self, twin: Self) -> None:
        vars(self).update(vars(twin))

    def still(self) -> list[Panel]:
        """The picture as it stands, with its readouts as notes."""
        readouts = self.readouts()
        if self.error:
            raise ValueError(f"This figure failed. {self.error}")
        *others, last = self.panels
        return [*others, replace(last, notes=[*last.notes, *readouts])]

    @contextmanager
    def _changing(self, refit: bool = False) -> Iterator[None]:
        """Make a change, and draw the result."""
        self.error = ""
        with self._reporting():
            yield
            scenes = scenes_in(self._draw())
            keep = not refit and len(scenes) == len(self.panels)
            held = [panel.window for panel in self.panels] if keep else [None] * len(scenes)
            self.panels = [scene.panel(window) for scene, window in zip(scenes, held, strict=True)]
            self._code = code_of(scenes)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"


def handle(name: str, at: NDArray, label: str, color: int | str, **look: Any) -> Mark:
    """A draggable mark."""
    defaults: dict[str, Any] = {"size": 6, "marker": marker_of(color)}
    return Mark("handle", [at[None]], color, label, text=name, **defaults | look)
