"""What a widget says when its kernel has gone, or may have."""

import sys

from bayesviz.language import _


def menu_that_wakes() -> str:
    if "google.colab" in sys.modules:
        return _("Runtime ▸ Run all")
    # Run All Cells would not do. With no kernel, it erases every output and starts none.
    return _("Kernel ▸ Restart Kernel and Run All Cells")


def kernel_words() -> dict[str, str]:
    messages = {
        "asleep": _(
            "This figure is asleep, as its kernel has stopped or restarted. Choose {menu} to wake "
            "it."
        ),
        "panel_asleep": _(
            "This panel is asleep, as its kernel has stopped or restarted. Choose {menu} to wake "
            "it, and upload your file again."
        ),
        "waiting": _(
            "Waiting for Python. If no cell is running, this figure may be asleep: choose {menu} "
            "to wake it."
        ),
    }
    return {name: text.format(menu=menu_that_wakes()) for name, text in messages.items()}
