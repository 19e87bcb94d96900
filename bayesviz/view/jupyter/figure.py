"""Live figures in Jupyter: one widget that carries messages between the front end and a feed."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import anywidget
import ipywidgets as widgets
import traitlets
from numpy.typing import ArrayLike

from bayesviz.language import _

from .. import browser
from ..figure.controls import Control
from ..figure.feed import Feed
from ..figure.inbox import Message
from ..figure.state import State
from ..figure.words import words
from ..render.still import still_bundle
from . import cells
from .controls import Mirrors
from .still_output import display_with_still, widget_bundle
from .waking import kernel_words


class FrontEnd(anywidget.AnyWidget):
    """The picture and its controls, in the browser."""

    _esm, _css = browser.script(Path(__file__).with_suffix(".js")), browser.style()
    # These two are JSON, which ipywidgets would walk slowly if it were parsed.
    view = traitlets.Unicode().tag(sync=True)
    readouts = traitlets.Unicode().tag(sync=True)
    words: Any = traitlets.Dict().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)  # the class of the still that this replaces


class Figure(widgets.Box):
    """A picture beside its controls."""

    def __init__(self, state: State, own: Mapping[str, Any] | None = None) -> None:
        """`own` are the user's widgets, which are shown under the state's controls."""
        self.state, self._feed = state, Feed(state, self._post, cells.is_running)
        self._mirrors = Mirrors(state, self._feed.lock, self._on_mirror)
        self.front_end = FrontEnd(words=words() | kernel_words())
        self.front_end.name = f"bv-still-{self.front_end.model_id}"
        self.front_end.on_msg(self._on_message)
        beside = [widgets.VBox([*own.values()]).add_class("bv-own")] if own else []
        super().__init__([self.front_end, *beside])
        self.add_class("bv-figure")
        cells.watch(self._feed)
        with self._feed.changing():
            pass

    @property
    def controls(self) -> dict[str, Any]:
        """An ipywidget for each control, by name, through which code can follow or move it.

        >>> from bayesviz import Scene, Slider, live
        >>> live(lambda a: Scene(), a=Slider(0.5, 0, 1)).controls["a"].value
        0.5
        """
        return dict(self._mirrors.widgets)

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
        with self._feed.changing():
            self.state.draw_ahead()
        return self

    def drag(self, name: str, point: ArrayLike) -> None:
        """Move a handle to a point from code, as a reader would with the mouse.

        >>> from bayesviz import Point, Scene, live
        >>> figure = live(lambda p: Scene((0, 4), (0, 4)), p=Point(1, 1))
        >>> figure.drag("p", (2, 3))
        >>> figure.values["p"]
        array([2., 3.])
        """
        with self._feed.changing():
            self.state.drag(name, point)

    def _on_message(self, _widget: Any, message: Message, _buffers: Any) -> None:
        self._feed.receive(message, asyncio.get_running_loop().call_later)

    def _on_mirror(self, name: str, control: Control) -> None:
        with self._feed.changing():
            if control.kind == "button" or control.value != self.state.controls[name].value:
                self.state.set(name, control.value)

    def _post(self, kind: str, text: str) -> None:
        if kind == "ahead":
            self.front_end.send({kind: text})
        else:
            setattr(self.front_end, kind, text)
        if kind == "view":
            self._mirrors.show()

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict, dict]:
        """The widget, and in the same output a still for wherever there is no kernel."""
        with self._feed.lock:
            if self.error:
                failure = _("This figure failed. {error}").format(error=self.error)
                return widget_bundle(self) | {"text/plain": failure}, {}
            panels = self.state.still()
        still, metadata = still_bundle(panels)
        return widget_bundle(self) | still, metadata

    def _ipython_display_(self, **_options: Any) -> None:
        display_with_still(*self._repr_mimebundle_(), self.front_end.name)
