"""A button that brings one file from the browser to the kernel."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from bayesviz.language import _
from bayesviz.phrases import sentences

from .. import browser

MOST_BYTES = 10_000_000  # Jupyter drops the connection at a message of 10 MiB


def size_advice() -> str:
    return _(
        "The button takes up to {limit} MB. Drag a larger file into JupyterLab's file list, "
        'and run bv.upload("data.csv").'
    ).format(limit=MOST_BYTES // 10**6)


class FileButton(anywidget.AnyWidget):
    """Calls `on_file(name, content)`, or else `on_refusal(name, cause)`.

    Unlike ipywidgets' FileUpload, it holds back a file that would cut the kernel off.
    """

    _esm = browser.script(Path(__file__).with_suffix(".js"))
    limit = traitlets.Int(MOST_BYTES).tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, on_file: Callable[[str, bytes], None], on_refusal: Callable[[str, str], None]
    ) -> None:
        super().__init__(label=_("Upload a file"))
        self._on_file, self._on_refusal = on_file, on_refusal
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, file: dict[str, Any], buffers: list[memoryview]) -> None:
        name, size = file["name"], file["size"]
        if buffers:
            self._on_file(name, bytes(buffers[0]))
        elif size > MOST_BYTES:
            self._on_refusal(
                name,
                sentences(_("It is {size:,.1f} MB.").format(size=size / 1000000.0), size_advice()),
            )
        else:
            self._on_refusal(
                name, _("The browser could not read it. Close it in other programs, and try again.")
            )
