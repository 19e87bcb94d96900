"""`live`: a figure of the user's own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from ..figure.controls import Control, Point, without_noise
from ..figure.live import LiveState
from ..figure.state import Drawing
from .figure import Figure


def live(function: Callable[..., Drawing], /, **controls: Any) -> "LiveFigure":
    """A figure that calls `function` with the controls' values, and shows the scene it returns.

    A control is a `Slider`, a `Point`, True or False, a list or dict of choices, or an ipywidget.
    Axes without given limits fit the first scene and then hold still. The notebook's names that
    the function reads keep the values that they have now.

    >>> from bayesviz import GaussianBayes, Slider, draw
    >>> def two_classes(prior, mean):
    ...     return draw(GaussianBayes([[0, 0], mean], 1, priors=[prior, 1 - prior]))
    >>> figure = live(two_classes, prior=Slider(0.5, 0, 1), mean=Point(2, 1))
    >>> figure.controls["prior"].value = 0.9
    >>> figure.values["prior"]
    0.9
    """
    return LiveFigure(function, controls)


class LiveFigure(Figure):
    """What `live` returns."""

    state: LiveState

    def __init__(self, function: Callable[..., Drawing], controls: dict[str, Any]) -> None:
        own = {n: c for n, c in controls.items() if isinstance(c, widgets.ValueWidget)}
        wanted = {name: control for name, control in controls.items() if name not in own}
        state = LiveState(function, wanted, {name: _value(w) for name, w in own.items()})
        self._own = own
        self._order = [name for name, control in controls.items() if not isinstance(control, Point)]
        super().__init__(state, own)
        for name, widget in own.items():
            widget.observe(partial(self._on_own_widget, name), "value")

    @property
    def controls(self) -> dict[str, Any]:
        """An ipywidget for each control, by name. The user's own are among them.

        >>> from bayesviz import Scene
        >>> live(lambda word: Scene().note(word), word=widgets.Text("a")).controls["word"].value
        'a'
        """
        controls = self._mirrors.widgets | self._own
        return {name: controls[name] for name in self._order}

    @property
    def values(self) -> dict[str, Any]:
        """The function's current arguments.

        >>> from bayesviz import Scene, Slider
        >>> live(lambda a: Scene(), a=Slider(0.5, 0, 1)).values
        {'a': 0.5}
        """
        return self.state.values

    def _on_mirror(self, name: str, control: Control) -> None:
        with self._feed.changing():
            self.state.declare(name, control)

    def _on_own_widget(self, name: str, change: Any) -> None:
        with self._feed.changing():
            self.state.supply(name, _value(change.owner), refit=hasattr(change.owner, "options"))


def _value(widget: Any) -> Any:
    """A widget's value, without the rounding noise that the browser adds."""
    if isinstance(widget, widgets.FloatSlider) and widget.step:
        return without_noise(widget.value, widget.step)
    return widget.value
