"""Drawing ahead gives way to a running cell, and what was drawn before one is forgotten."""

from weakref import WeakSet

from IPython import get_ipython

from ..figure.feed import Feed

_feeds: WeakSet[Feed] = WeakSet()


def is_running() -> bool:
    """A kernel can answer the browser meanwhile: in a thread, or while the cell awaits."""
    shell = get_ipython()
    return bool(shell and shell.displayhook.exec_result)


def watch(feed: Feed) -> None:
    """A cell may change, in place, an array that a figure's function reads."""
    _feeds.add(feed)
    if (shell := get_ipython()) and _forget_ahead not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _forget_ahead)


def _forget_ahead(_cell: object = None) -> None:
    for feed in list(_feeds):
        feed.forget_ahead()
