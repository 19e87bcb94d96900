"""Live figures in Jupyter: widgets that pass events to a state, and show what comes back."""

import asyncio
import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import anywidget
import ipywidgets as widgets
import traitlets
from IPython import get_ipython
from numpy.typing import ArrayLike

from bayesviz.language import _, pgettext

from ..figure.state import State
from ..render.still import still_bundle
from .controls import OURS, reported_trait, show, widget_for
from .still_output import display_with_still

_READOUT_DELAY = 0.08  # seconds; in a drag, text that changed faster could not be read


def _source(suffix: str) -> str:
    here = Path(__file__).parent
    parts = here.parent / "render" / f"picture.{suffix}", here / f"figure.{suffix}"
    return "\n".join(part.read_text(encoding="utf-8") for part in parts)


class Picture(anywidget.AnyWidget):
    """The browser's end: it shows `frame`, and reports `drags` as {name: [x, y, serial]}.

    x and y are fractions of the handle's panel. A frame repeats the last serial that it includes.
    """

    _esm, _css = _source("js"), _source("css")
    frame = traitlets.Unicode().tag(sync=True)  # JSON, which ipywidgets would walk slowly if parsed
    footnotes: Any = traitlets.List().tag(sync=True)  # readouts, which may follow their frame
    drags: Any = traitlets.Dict().tag(sync=True, echo_update=False)
    words: Any = traitlets.Dict().tag(sync=True)  # what to say when Python cannot
    name = traitlets.Unicode().tag(sync=True)  # the class of the still that this replaces


class Figure(widgets.Box):
    """A picture beside its controls. `controls` holds the ipywidgets by name."""

    def __init__(
        self, state: State, own: Mapping[str, Any] | None = None, order: Sequence[str] = ()
    ) -> None:
        """`own` are the user's widgets, and `order` places them among the state's controls."""
        self.state, self._shown = state, state.controls
        # Cells, the browser's messages and a user's own code may each have a thread.
        self._lock = threading.RLock()
        self._showing = self._readouts_due = False
        self._serial = self._frames = 0
        self.picture = Picture(words=_words()).add_class(OURS)
        self.picture.name = f"bv-still-{self.picture.model_id}"
        self.picture.observe(self._on_drags, "drags")
        self.controls: dict[str, Any] = {}
        self._own, self._order = dict(own or {}), order
        self._column = widgets.VBox().add_class("bv-controls")
        self._buttons = widgets.HBox().add_class("bv-buttons")
        super().__init__([self.picture, self._column])
        self.add_class("bv-figure")
        self._lay_out()
        with self._event():
            pass

    @property
    def error(self) -> str:
        """Why the picture could not be drawn, or "" if it could."""
        return self.state.error

    def draw_ahead(self) -> Self:
        """Let Python draw a slider's other positions as soon as the reader points at it.

        The function is then called with values that the reader may never choose. So it must have
        no side effects, and must give the same scene whenever it gets the same values.

        >>> from bayesviz import Scene, Slider, live
        >>> figure = live(lambda a: Scene().points(a, a), a=Slider(0.5, 0, 1)).draw_ahead()
        """
        self.state.draws_ahead = True
        return self

    def drag(self, name: str, point: ArrayLike) -> None:
        """Move a handle to a point from code, as a reader would with the mouse.

        >>> from bayesviz import Point, Scene, live
        >>> figure = live(lambda p: Scene((0, 4), (0, 4)), p=Point(1, 1))
        >>> figure.drag("p", (2, 3))
        >>> figure.values["p"]
        array([2., 3.])
        """
        with self._event():
            self.state.drag(name, point)

    def _lay_out(self) -> None:
        """Give each control a widget. A preset of one class has fewer controls than one of two."""
        kept = dict(self._own)
        for name, control in self._shown.items():
            if widget := self.controls.get(name):
                show(widget, control)
            elif control.kind == "button":
                widget = widget_for(control)
                widget.on_click(lambda _button, name=name: self._on_control(name, None))
            else:
                widget = widget_for(control)
                widget.observe(partial(self._on_change, name), reported_trait(control))
            kept[name] = widget
        self.controls = {name: kept[name] for name in self._order or kept}
        buttons = [self.controls[n] for n, c in self._shown.items() if c.kind == "button"]
        rows = [widget for widget in self.controls.values() if widget not in buttons]
        self._buttons.children, self._column.children = buttons, [*rows, self._buttons]

    def _on_change(self, name: str, change: Any) -> None:
        if change.new is not None:
            self._on_control(name, change.new)

    def _on_control(self, name: str, value: Any) -> None:
        with self._lock:
            if not self._showing and name in self._shown:
                with self._event(source=name):
                    self._apply(name, value)

    def _apply(self, name: str, value: Any) -> None:
        self.state.set(name, value)

    def _on_drags(self, change: Any) -> None:
        moves = sorted((serial, name, x, y) for name, (x, y, serial) in change.new.items())
        with self._event():
            for serial, name, x, y in moves:
                if serial > self._serial:
                    self._serial = serial
                    self.state.drag_across(name, x, y)

    @contextmanager
    def _event(self, source: str = "") -> Iterator[None]:
        """Let the state change, then show it: the picture first, and the readouts last."""
        with self._lock:
            yield
            self._send_frame()
            self._show_controls(source)
            if self.state.has_readouts:
                self._book_readouts()

    def _book_readouts(self) -> None:
        """A reader's move should not wait for them. Code that makes a change gets them at once."""
        if not (loop := _loop_answering_the_browser()):
            self._send_readouts()
        elif not self._readouts_due:
            self._readouts_due = True
            loop.call_later(_READOUT_DELAY, self._send_readouts)

    def _send_frame(self) -> None:
        self._frames += 1  # so that every event gets an answer
        frame = self.state.frame() | {"serial": self._serial, "count": self._frames}
        self.picture.frame = json.dumps(frame, separators=(",", ":"))

    def _show_controls(self, source: str) -> None:
        """Touch only what has changed. Another thread may be about to report any other widget."""
        before, self._shown = self._shown, self.state.controls
        was_showing, self._showing = self._showing, True
        try:
            if before.keys() != self._shown.keys():
                self._lay_out()
                return
            for name, control in self._shown.items():
                if control != before[name] or name == source:
                    show(self.controls[name], control, before[name])
        finally:
            self._showing = was_showing

    def _send_readouts(self) -> None:
        with self._lock:
            self._readouts_due, error = False, self.error
            self.picture.footnotes = self.state.readouts()
            if self.error != error:
                self._send_frame()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The widget, and in the same output a still for wherever there is no kernel."""
        widget = super()._repr_mimebundle_(**options)
        with self._lock:
            if self.error:
                return widget | {
                    "text/plain": _("This figure failed. {error}").format(error=self.error)
                }, {}
            panels = self.state.still()
        still, metadata = still_bundle(panels)
        return widget | still, metadata

    def _ipython_display_(self) -> None:
        display_with_still(*self._repr_mimebundle_(), self.picture.name)


def _words() -> dict[str, str]:
    return {
        "language": pgettext("HTML's name for this language", "en"),
        "asleep": _(
            "This figure is asleep, as its kernel has stopped or restarted. Choose Run ▸ Run All "
            "Cells to wake it."
        ),
        "waiting": _(
            "Waiting for Python. If no cell is running, this figure may be asleep: choose Run ▸ "
            "Run All Cells to wake it."
        ),
    }


def _loop_answering_the_browser() -> asyncio.AbstractEventLoop | None:
    with suppress(AttributeError, KeyError, RuntimeError):  # no kernel, or a thread of the user's
        if get_ipython().kernel.get_parent()["msg_type"] == "comm_msg":
            return asyncio.get_running_loop()
    return None
