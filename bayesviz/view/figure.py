"""Live figures: a picture that is drawn again whenever one of its controls moves."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from IPython import get_ipython
from numpy.typing import NDArray

from . import svg
from .controls import Point, value_of, widget_for
from .marks import Mark, Panel
from .scene import Scene, scenes_in
from .still import still_bundle
from .style import marker_of

Drawing = Scene | Sequence[Scene]

_FOOTNOTE_DELAY = 0.08  # seconds; in a drag, text that changed faster could not be read


class Picture(anywidget.AnyWidget):
    """The browser's end: it shows `frame`, and reports `drags` as {name: [x, y, serial]}.

    x and y are fractions of the handle's panel. A frame repeats the last serial that it includes.
    """

    _esm = Path(__file__).with_name("picture.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("picture.css").read_text(encoding="utf-8")
    frame = traitlets.Unicode().tag(sync=True)  # JSON, which ipywidgets would walk slowly if parsed
    footnotes: Any = traitlets.List().tag(sync=True)  # notes that may follow their frame
    drags: Any = traitlets.Dict().tag(sync=True, echo_update=False)


class Figure(widgets.Box):
    """A picture beside its controls. A subclass says what to draw and what a drag means."""

    def __init__(self, controls: Sequence[widgets.Widget]) -> None:
        self.picture = Picture()
        self.error = ""
        self._panels: list[Panel] = []
        self._frame: dict[str, Any] = {}
        self._serial = 0
        self._busy = self._footnotes_due = False
        super().__init__([self.picture, widgets.VBox(controls).add_class("bv-controls")])
        self.add_class("bv-figure")
        self.picture.observe(self._on_drags, "drags")

    def _draw(self) -> Drawing:
        raise NotImplementedError

    def _drag(self, name: str, point: NDArray) -> None:
        raise NotImplementedError

    def _footnotes(self) -> list[str]:
        """Lines of text that take too long to work out for every frame."""
        return []

    def drag(self, name: str, point: Sequence[float] | NDArray) -> None:
        """Move a handle to a point from code, as a reader would with the mouse.

        >>> figure = live(lambda p: Scene((0, 4), (0, 4)), p=Point(1, 1))
        >>> figure.drag("p", (2, 3))
        >>> figure.values["p"]
        array([2., 3.])
        """
        if name not in self._handles():
            raise ValueError(f"There is no handle {name!r}. Choose from {list(self._handles())}.")
        with self._changing():
            self._drag(name, np.array(point, dtype=float))

    def _handles(self) -> dict[str, Panel]:
        return {m.text: panel for panel in self._panels for m in panel.marks if m.kind == "handle"}

    def _on_drags(self, change: Any) -> None:
        moves = sorted((serial, name, x, y) for name, (x, y, serial) in change.new.items())
        moves = [move for move in moves if move[0] > self._serial]
        self._serial = max([self._serial, *(move[0] for move in moves)])
        with self._changing():
            for _, name, x, y in moves:
                if panel := self._handles().get(name):
                    self._drag(name, panel.window.corner + panel.window.size * (x, y))

    @contextmanager
    def _changing(self, refit: bool = False) -> Iterator[None]:
        """Make a change and send one frame. An error shows in the picture until the next change."""
        if self._busy:
            yield
            return
        self._busy = True
        try:
            yield
            scenes = scenes_in(self._draw())
            keep = not refit and len(scenes) == len(self._panels)
            held = [panel.window for panel in self._panels] if keep else [None] * len(scenes)
            panels = [scene._panel(window) for scene, window in zip(scenes, held, strict=True)]
            self._frame, self._panels = svg.frame(panels), panels
            self._send_frame()
            self._book_footnotes()
        except Exception as error:
            self._send_frame(error)
        finally:
            self._busy = False

    def _book_footnotes(self) -> None:
        """A reader's move should not wait for them. Code that makes a change gets them at once."""
        if not (loop := _loop_answering_the_browser()):
            self._send_footnotes()
        elif not self._footnotes_due:
            self._footnotes_due = True
            loop.call_later(_FOOTNOTE_DELAY, self._send_footnotes)

    def _send_footnotes(self) -> None:
        self._footnotes_due = False
        try:
            self.picture.footnotes = self._footnotes()
        except Exception as error:
            self._send_frame(error)

    def _send_frame(self, error: Exception | None = None) -> None:
        self.error = "" if error is None else f"{type(error).__name__}: {error}"
        (self.add_class if len(self._panels) > 1 else self.remove_class)("bv-wide")
        frame = self._frame | {"error": self.error, "serial": self._serial}
        self.picture.frame = json.dumps(frame, separators=(",", ":"))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The widget, and in the same output a still for wherever there is no kernel."""
        widget = super()._repr_mimebundle_(**options)
        if self.error:
            return widget | {"text/plain": f"This figure failed. {self.error}"}, {}
        *others, last = self._panels
        last = replace(last, notes=[*last.notes, *self.picture.footnotes])
        still, metadata = still_bundle([*others, last])
        return widget | still, metadata


def _loop_answering_the_browser() -> asyncio.AbstractEventLoop | None:
    with suppress(AttributeError, KeyError, RuntimeError):  # no kernel, or a thread of the user's
        if get_ipython().kernel.get_parent()["msg_type"] == "comm_msg":
            return asyncio.get_running_loop()
    return None


class LiveFigure(Figure):
    """What `live` returns. `controls` holds its ipywidgets by name."""

    def __init__(self, function: Callable[..., Drawing], controls: dict[str, Any]) -> None:
        self._function, self._specs = function, controls
        self._points = {n: c for n, c in controls.items() if isinstance(c, Point)}
        self.controls = {n: widget_for(n, c) for n, c in controls.items() if n not in self._points}
        super().__init__(list(self.controls.values()))
        for widget in self.controls.values():
            widget.observe(self._on_change, "value")
        with self._changing():
            pass

    @property
    def values(self) -> dict[str, Any]:
        """The function's current arguments.

        >>> from bayesviz import Slider
        >>> live(lambda a: Scene(), a=Slider(0.5, 0, 1)).values
        {'a': 0.5}
        """
        values = {name: value_of(w, self._specs[name]) for name, w in self.controls.items()}
        for name, point in self._points.items():
            values[name] = point.x if point.axis == "x" else np.array([point.x, point.y], float)
        return values

    def _on_change(self, change: Any) -> None:
        # Axes hold still under a slider, but a choice from a list may be a different picture.
        with self._changing(refit=hasattr(change.owner, "options")):
            pass

    def _drag(self, name: str, point: NDArray) -> None:
        old = self._points[name]
        y = old.y if old.axis == "x" else float(point[1])
        self._points[name] = replace(old, x=float(point[0]), y=y)

    def _draw(self) -> Drawing:
        scenes = [scene._copy() for scene in scenes_in(self._function(**self.values))]
        for name, point in self._points.items():
            at, scene = np.array([point.x, point.y], float), scenes[point.panel]
            scene._add(handle(name, at, point.label or name, point.color, axis=point.axis))
            scene.text(at, point.label, color=point.color, offset=(0, 20))
        return scenes


def live(function: Callable[..., Drawing], /, **controls: Any) -> LiveFigure:
    """A figure that calls `function` with the controls' values, and shows the scene it returns.

    A control is a `Slider`, a `Point`, True or False, a list or dict of choices, or an ipywidget.
    Axes without given limits fit the first scene and then hold still.

    >>> from bayesviz import GaussianBayes, Slider, draw
    >>> def two_classes(prior, mean):
    ...     return draw(GaussianBayes([[0, 0], mean], 1, priors=[prior, 1 - prior]))
    >>> figure = live(two_classes, prior=Slider(0.5, 0, 1), mean=Point(2, 1))
    >>> figure.controls["prior"].value = 0.9
    >>> figure.values["prior"]
    0.9
    """
    return LiveFigure(function, controls)


def handle(name: str, at: NDArray, label: str, color: int | str, **look: Any) -> Mark:
    """A draggable mark."""
    defaults: dict[str, Any] = {"size": 6, "marker": marker_of(color)}
    return Mark("handle", [at[None]], color, label, text=name, **defaults | look)
