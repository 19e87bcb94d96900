"""The Python behind a page. It runs in the reader's browser, and in the build for first outputs."""

import ast
import asyncio
import html
import io
import json
import linecache
import re
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from itertools import count
from types import CodeType
from typing import Any
from xml.etree import ElementTree

from ....course.checks import load_checks
from ....language import _, use_language
from ....view.figure.feed import Feed
from ....view.figure.state import State
from ....view.render import svg
from ....view.scene import Row, Scene, scenes_in
from .shipping import unpack

MOST_LETTERS = 20_000  # of one cell's printed text
_TIMING_OR_SETTING = re.compile(r"^( *)(?:%%?time\b *|%(?:matplotlib|config)\b.*)", re.MULTILINE)

_feeds: dict[str, Feed] = {}
_cell_numbers = count()


def answer(request: str, post: Callable[[str, str, str], None]) -> str:
    """The reply to one of worker.js's requests. Both are JSON.

    Figures answer in their own time, by `post(figure, kind, message)`.
    """
    method, *arguments = json.loads(request)
    methods: dict[str, Any] = {
        "language": use_language,
        "open": partial(open_figure, post),
        "tell": tell_figure,
        "snapshot": lambda figure: _feeds[figure].state.snapshot(),
        "run": run_cell,
    }
    return json.dumps(methods[method](*arguments))


def open_figure(post: Callable, figure: str, packed: str, linked: str | None) -> None:
    state = linked_state(packed, linked)
    feed = _feeds.setdefault(figure, Feed(state, partial(post, figure)))
    with feed.changing():
        feed.state = state


def linked_state(packed: str, linked: str | None) -> State:
    """A figure as its lesson made it, or as a link has it. A damaged link is passed over."""
    if linked is not None:
        with suppress(Exception):
            (state := unpack(packed)).restore(json.loads(linked))
            if state.readouts() is not None and not state.error:
                return state
    return unpack(packed)


def tell_figure(figure: str, message: dict[str, Any]) -> None:
    _feeds[figure].receive(message, asyncio.get_event_loop().call_later)


def run_cell(source: str, packed: dict[str, str | None], checks: str) -> dict[str, Any]:
    """Run a cell among the names that the lesson had at that point. None did not fit a browser."""
    names: dict[str, Any] = {"__name__": "__main__"}
    source = as_python(source)
    load_checks(checks)
    try:
        for name in names_in(compile(source, "<cell>", "exec")) & packed.keys():
            with suppress(ImportError):
                if value := packed[name]:
                    names[name] = unpack(value)
        shown = execute(source, names)
    except (Exception, SystemExit) as error:
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, ImportError) or (
            isinstance(error, NameError) and error.name in packed
        ):
            message = _("{name} is not available on this page. Use the notebook for this.")
            message = message.format(name=error.name)
        return {"html": f'<pre class="bv-fault">{html.escape(message)}</pre>', "status": "error"}
    statuses = [value.status for value in shown if hasattr(value, "exercise")]
    return {"html": "".join(map(as_html, shown)), "status": "".join(statuses[-1:])}


def as_python(source: str) -> str:
    """Without those of Jupyter's own commands that change no result."""
    return _TIMING_OR_SETTING.sub(r"\1", source)


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


class Printed(str):
    """Text that a cell printed."""


def execute(source: str, names: dict[str, Any]) -> list[Any]:
    """What a cell prints and displays, and its last value, in order, as Jupyter would show them."""
    shown: list[Any] = []
    printed, file = io.StringIO(), f"<cell {next(_cell_numbers)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file

    def display(*values: Any) -> None:
        text = printed.getvalue()[:MOST_LETTERS]
        printed.truncate(printed.seek(0))
        if text:
            shown.append(Printed(text))
        shown.extend(value for value in values if value is not None)

    names["display"], tree = display, ast.parse(source)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr) and not source.rstrip().endswith(";"):
        last.value = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
    with redirect_stdout(printed), redirect_stderr(printed):
        exec(compile(ast.fix_missing_locations(tree), file, "exec"), names)
    display()
    return shown


def as_html(value: Any) -> str:
    if isinstance(value, Scene | Row):
        still = picture(svg.frame([scene.panel() for scene in scenes_in(value)]), [])
        return f'<div class="bv-figure bv-static">{still}</div>'
    for kind in () if isinstance(value, type) else ("latex", "html"):
        if text := getattr(value, f"_repr_{kind}_", lambda: None)():
            if kind == "latex":
                text = rf'<div class="math">\[{html.escape(text.strip("$"))}\]</div>'
            return f'<div class="bv-result" tabindex="0">{text}</div>'
    text = value if isinstance(value, Printed) else repr(value)[:MOST_LETTERS]
    return f'<pre tabindex="0">{html.escape(text)}</pre>'


def picture(frame: dict[str, Any], readouts: list[str]) -> str:
    """A frame as markup, laid out as picture.js would, to show before any script has run."""

    def part(name: str, content: list) -> list:
        return ["div", {"class": name}, content]

    canvases = [
        [
            "svg",
            {"class": "bv-canvas", "role": "img", "aria-label": panel["alt"]}
            | {"viewBox": "0 0 {} {}".format(*panel["size"])}
            | {"style": f"flex-grow: {panel['size'][0]}"},
            [*panel["elements"], *map(_knob, panel["handles"])],
        ]
        for panel in frame["panels"]
    ]
    notes = part("bv-notes", [*frame["notes"], *(["div", {}, line] for line in readouts)])
    caption = part("bv-caption", [part("bv-legend", frame["legend"]), notes])
    whole = part(
        "bv-picture bv-wide" if len(canvases) > 1 else "bv-picture",
        [part("bv-panels", canvases), caption],
    )
    return ElementTree.tostring(_element(*whole), encoding="unicode", method="html")


def _knob(handle: dict[str, Any]) -> list:
    (left, top, width, height), (x, y) = handle["box"], handle["at"]
    place = f"translate({left + x * width:.1f} {top + (1 - y) * height:.1f})"
    look = {"class": "bv-knob bv-open" if handle["hollow"] else "bv-knob", "style": handle["style"]}
    return ["path", {"d": handle["shape"], "transform": place, **look}, ""]


def _element(tag: str, attributes: dict[str, Any], content: str | list) -> ElementTree.Element:
    element = ElementTree.Element(tag, {name: str(value) for name, value in attributes.items()})
    if isinstance(content, str):
        element.text = content
    else:
        element.extend(_element(*child) for child in content)
    return element
