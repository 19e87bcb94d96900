"""What a saved notebook shows in place of a widget whose kernel has gone.

JupyterLab prefers an output's widget to its still even then, and prints "model not found". So a
second output follows. Its style hides that failure and uncovers a copy of the still, and a widget
that is alive hides it in turn. Other readers of a notebook just show the first output's still.
"""

import html
from typing import Any

from IPython.display import display

from bayesviz.language import _

from .waking import menu_that_wakes

MARK = "bv-still"

_FAILED = ".jp-OutputArea-child:not(:has(> .jp-OutputArea-output > *))"  # bare text
_STYLE = (
    f".jp-OutputArea-child:has(> * > .jupyter-widgets) + :has(.{MARK}), "
    f"{_FAILED}:has(+ * .{MARK}) {{ display: none }} "
    f"{_FAILED} + * .{MARK} img {{ display: block !important; max-width: 100% }}"
)


def widget_bundle(widget: Any) -> dict[str, Any]:
    """What shows a widget. In ipywidgets 7, which Colab has, a widget cannot be asked for it."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def display_with_still(
    data: dict[str, Any], metadata: dict[str, Any], name: str = "", advice: str = ""
) -> None:
    """Show a widget's bundle, then the output that stands in for it.

    `name` is that output's CSS class, by which a figure hides it in editors other than JupyterLab.
    """
    display(data, metadata=metadata, raw=True)
    image = ""
    if about := metadata.get("image/png"):
        image = (
            f'<img style="display: none" width="{about["width"]}" '
            f'alt="{html.escape(about["alt"])}" src="data:image/png;base64,{data["image/png"]}">'
        )
    advice = advice or _("This figure is asleep. Choose {menu} to bring it to life.")
    line = advice.format(menu=menu_that_wakes())
    page = f'<div class="{MARK} {name}"><style>{_STYLE}</style>{image}<p><em>{line}</em></p></div>'
    display({"text/html": page, "text/plain": ""}, metadata={MARK: True}, raw=True)
