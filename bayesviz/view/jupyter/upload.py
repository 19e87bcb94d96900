"""The widgets of the panel that takes the reader's own file to a fitted, live figure."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from bayesviz.gaussian import GaussianBayes
from bayesviz.language import _
from bayesviz.phrases import sentences

from ..figure.controls import Control
from ..upload.menus import label_of, short_labels
from ..upload.preview import paragraphs
from ..upload.state import CONTROLS, UploadState
from .explorer import explore
from .file_button import FileButton, size_advice
from .form import Form
from .still_output import display_with_still, widget_bundle


def upload(path: str | os.PathLike[str] | None = None) -> "Upload":
    """A button that reads a text table, xlsx or ARFF file, fits a model, and explores that.

    Nothing is written to disk. The button takes up to 10 MB: give a larger file's `path`, to start
    with it loaded. The limits are 30 classes and 200 features at a time.

    `.X` and `.y` hold the rows that were used, indexed by their row numbers in the file. `.model`
    is fitted to them, and `.figure` is its explorer. All four are None until a file is fitted.

    >>> mine = upload()
    >>> mine.load("pets.csv", b"mass,kind\\n3,cat\\n5,cat\\n?,cat\\n20,dog\\n30,dog\\n")
    >>> mine.model.means.ravel()
    array([ 4., 25.])
    >>> mine.messages[0]
    "Left out 1 of 5 rows for a missing value in 'mass': row 4."
    """
    panel = Upload()
    if path is not None:
        panel.load(Path(path).name, Path(path))
    return panel


class Upload(widgets.VBox):
    """What `upload` returns. `controls` holds its ipywidgets by name, and `messages` its text."""

    model: GaussianBayes | None = None
    X: pd.DataFrame | None = None
    y: pd.Series | None = None
    figure: Any = None

    def __init__(self) -> None:
        self.state, self._showing = UploadState(), False
        self.controls: dict[str, Any] = {name: _widget_for(name) for name in CONTROLS}
        for name, control in self.controls.items():
            control.description = label_of(name)
            control.observe(lambda change, name=name: self._on_control(name, change.new), "value")
        self._lines, self._rows, self._status = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._stage = widgets.VBox()
        advice = paragraphs([sentences(_("CSV, TSV, text, xlsx or ARFF."), size_advice())])
        self._form = Form(self._on_reader)
        button = FileButton(self.load, self._refuse)
        super().__init__(
            [
                button,
                widgets.HTML(advice),
                self._lines,
                self._form,
                self._rows,
                self._status,
                self._stage,
            ]
        )
        self._show([])

    def load(self, name: str, content: bytes | Path) -> None:
        """Take a file from code, as the button does.

        >>> mine = upload()
        >>> mine.load("empty.csv", b"")
        >>> mine.messages
        ['Cannot use empty.csv. The file is empty. It needs a row of column names, then the data.']
        """
        self._change(name, lambda: self.state.load(name, content))

    def _refuse(self, name: str, cause: str) -> None:
        self._change(name, lambda: self.state.refuse(name, cause))

    def _on_reader(self, name: str, value: Any) -> None:
        """The reader's changes go by way of the ipywidgets, so that code can observe them."""
        control = self.controls[name]
        if hasattr(control, "options"):
            control.index = tuple(value) if isinstance(value, list) else value
        else:
            control.value = value

    def _on_control(self, control: str, value: Any) -> None:
        if not self._showing:
            self._change(self.state.name, lambda: self.state.set(control, value))

    def _change(self, name: str, event: Callable[[], None]) -> None:
        """Replace the figure. A failure leaves none, so that none can pass for this file's."""
        has_axes = self.model is not None and self.model.dimension > 2
        axes = list(self.figure.model.features) if has_axes else []
        self._stage.children = []
        if self.figure:
            for widget in [self.figure, *self.figure.controls.values()]:
                _close(widget)
        self.model = self.X = self.y = self.figure = None
        self._say([_("Working on {name}…").format(name=name)])
        event()
        self._show(axes)

    def _show(self, axes: list[str]) -> None:
        state, self._showing = self.state, True
        try:
            for name, control in self.controls.items():
                if (menu := state.menus.get(name)) is not None:
                    if hasattr(control, "options") and [*dict(control.options).items()] != [
                        *menu.items()
                    ]:
                        control.options = menu
                    control.value = state.values[name]
        finally:
            self._showing = False
        on_offer = [name for name in self.controls if name in state.menus]
        self._form.show({name: _as_control(name, self.controls[name]) for name in on_offer})
        self._lines.value, self._rows.value = state.first_lines(), state.first_rows()
        if state.model is not None and state.X is not None:
            labels = list(short_labels(state.X, room=16))  # the width of the figure's own menus
            self.figure = explore(
                state.model.replace(features=labels),
                state.X.set_axis(labels, axis=1),
                state.y,
                features=axes if axes and {*axes} <= {*labels} else None,
                controls=["priors", "covariances", "means", "probe"],
            )
            self._stage.children = [self.figure]
        self.model, self.X, self.y = state.model, state.X, state.y
        self._say(state.messages)

    def _say(self, messages: list[str]) -> None:
        self.messages = messages
        self._status.value = f'<div role="status">{paragraphs(messages)}</div>'

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        """The widget, and in the same output some words for wherever there is no kernel."""
        words = _("An upload button appears here when you run this cell in Jupyter.")
        still = {"text/plain": words, "text/markdown": f"*{words}*"}
        return widget_bundle(self) | still

    def _ipython_display_(self, **_options: Any) -> None:
        display_with_still(self._repr_mimebundle_(), {})


def _widget_for(control: str) -> Any:
    if control in ("features", "categorical"):
        return widgets.SelectMultiple()
    if control == "missing":
        return widgets.Text()
    if control == "shrinkage":
        return widgets.FloatSlider(0, max=1, step=0.01)
    return widgets.Dropdown()


def _as_control(name: str, widget: Any) -> Control:
    label = label_of(name)
    if isinstance(widget, widgets.FloatSlider):
        return Control("slider", label, widget.value, widget.min, widget.max, widget.step)
    if isinstance(widget, widgets.Text):
        example = _("values that mean missing, such as 99, -1")
        return Control("text", label, widget.value, hint=example)
    options = tuple(dict(widget.options))
    if isinstance(widget, widgets.SelectMultiple):
        several = _("Ctrl-click or ⌘-click to select several columns")
        return Control("several", label, widget.index, options=options, hint=several)
    return Control("menu", label, widget.index, options=options)


def _close(widget: widgets.Widget) -> None:
    """Closing a box leaves what it holds open, in the kernel and in the browser."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in filter(None, [*getattr(widget, "children", ()), *parts]):
        _close(part)
    widget.close()
