"""A figure's native controls with no picture, for the upload panel."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .. import browser
from ..figure.controls import Control
from ..figure.inbox import Inbox, Message
from ..figure.words import words
from .waking import kernel_words


class Form(anywidget.AnyWidget):
    """Calls `on_set(name, value)` for each of the reader's changes."""

    _esm, _css = browser.script(Path(__file__).with_suffix(".js")), browser.style()
    view: Any = traitlets.Dict().tag(sync=True)
    words: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, on_set: Callable[[str, Any], None]) -> None:
        super().__init__(words=words() | kernel_words(), view={"controls": {}, "answered": {}})
        self._on_set, self._inbox = on_set, Inbox()
        self.on_msg(self._receive)

    def show(self, controls: dict[str, Control]) -> None:
        self.view = self.view | {"controls": {name: c.view() for name, c in controls.items()}}

    def _receive(self, _widget: Any, message: Message, _buffers: Any) -> None:
        for _kind, name, value in self._inbox.new_events(message):
            with suppress(traitlets.TraitError):  # an option that an earlier event has taken away
                self._on_set(name, value)
        self.view = self.view | {"answered": dict(self._inbox.answered)}
