"""The Python behind a page. It runs in the reader's browser, and in the build for first outputs."""

import ast
import asyncio
import html
import io
import json
import linecache
import re
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from types import CodeType
from typing import Any
from xml.etree import ElementTree

from ....course.checks import check, load_checks, source_of
from ....course.feedback import Feedback
from ....course.variants import Variant, draw_variant
from ....language import _, use_language
from ....view.figure.feed import Feed
from ....view.figure.live import LiveState
from ....view.figure.state import State
from ....view.render import svg
from ....view.scene import Row, Scene, scenes_in
from ..exercise_text import call_for
from . import fresh_numbers
from .shipping import pack, unpack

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
        "check": check_typed,
        "variant": same_variant,
        "another": next_variant,
        "dragged": dragged_answer,
        "typed": follow_answer,
    }
    return json.dumps(methods[method](*arguments))


def open_figure(post: Callable, figure: str, packed: str, linked: str | None) -> None:
    state = linked_state(packed, linked)
    if isinstance(state, LiveState) and "answer" in state.handles:
        state.function(**state.values)  # if its check needs sympy, worker.js hears so here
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


def dragged_answer(figure: str) -> str:
    """Where an exercise's handle is, as its figure's note gives it."""
    return f"{_feeds[figure].state.snapshot()['answer'][0]:z.2f}"


def follow_answer(figure: str, typed: str) -> None:
    """Move an exercise's handle to a typed decimal that is in view, or with none to its start."""
    state = (feed := _feeds[figure]).state
    assert isinstance(state, LiveState)
    with suppress(ValueError):
        x, window = float(typed or state.wanted["answer"].x), state.handles["answer"].window
        if 0 <= x - window.corner[0] <= window.size[0]:
            with feed.changing():
                state.drag("answer", (x, 0))


def same_variant(checks: str, exercise: str, seed: int) -> dict[str, Any]:
    load_checks(checks)
    return _parts_of(draw_variant(*source_of(exercise), seed))


def next_variant(checks: str, exercise: str, latest: list[str], used: list[int]) -> dict[str, Any]:
    load_checks(checks)
    return _parts_of(fresh_numbers.next_variant(*source_of(exercise), latest, used))


def _parts_of(variant: Variant) -> dict[str, Any]:
    """What variant.js shows. A figure with a handle is `live`, and packed for the other worker."""
    parts = {
        "seed": variant.seed,
        "numbers": fresh_numbers.digest(variant),
        "question": fresh_numbers.as_markup(variant.question),
        "solution": fresh_numbers.as_markup(variant.solution),
        "form": asdict(variant.exercise.form()),
    }
    if state := variant.state():
        return parts | {"live": {"still": picture(state.frame(), []), "packed": pack(state)}}
    drawing = variant.figure()
    return parts | {"figure": "" if drawing is None else as_html(drawing)}


def check_typed(
    checks: str, exercise: str, typed: str | list[str], hints: int, seed: int = 0
) -> dict[str, Any]:
    """The verdict on what was typed or chosen."""
    load_checks(checks)
    feedback = check(exercise, typed, hints=hints, variant=seed)
    if feedback.lines or feedback.steps:  # the page shows these itself, each line with its message
        message = feedback.message
        for line in feedback.lines:
            message = message.removesuffix(line.message)
        shown = _result(replace(feedback, message=message)._repr_html_())
    else:
        shown = as_html(feedback)
    return {
        "html": shown,
        "status": feedback.status,
        "lines": [asdict(line) for line in feedback.lines],
        "steps": feedback.steps,
    }


def run_cell(
    source: str,
    packed: dict[str, str | None],
    checks: str,
    exercise: str = "",
    call: str = "",
    seed: int = 0,
) -> dict[str, Any]:
    """Run a cell among the names that the lesson had at that point. None did not fit a browser.

    An exercise's `call` to `bv.check` is made for the reader, if their code shows no verdict.
    A variant's is always made, since theirs might be about the lesson's own numbers.
    """
    names: dict[str, Any] = {"__name__": "__main__"}
    source, file = as_python(source), _new_file()
    shown: list[Any] = []
    load_checks(checks)
    try:
        for name in ({"bv"} | names_in(compile(source, file, "exec"))) & packed.keys():
            with suppress(ImportError):
                if value := packed[name]:
                    names[name] = unpack(value)
        _execute(source, file, names, shown)
        if seed:
            shown = [one for one in shown if not isinstance(one, Feedback)]
            call = call_for(call, seed)
        if call and not _status(shown, exercise):
            shown += _checked_anyway(call, names)
        return {"html": "".join(map(as_html, shown)), "status": _status(shown, exercise)}
    except (Exception, SystemExit) as error:
        line, message = _line_of(error, file), _message(error, packed)
        if line:
            message = _("Line {line}: {error}").format(line=line, error=message)
        before = ""
        with suppress(Exception):  # the error may be that a value can't be shown
            before = "".join(map(as_html, shown))
        fault = f'<pre class="bv-fault">{html.escape(message)}</pre>'
        return {"html": before + fault, "status": "error", "line": line}


def _status(shown: list[Any], exercise: str) -> str:
    """Of the last verdict on this exercise. One on another doesn't count."""
    own = [one.status for one in shown if isinstance(one, Feedback) and one.exercise == exercise]
    return own[-1] if own else ""


def _checked_anyway(call: str, names: dict[str, Any]) -> list[Any]:
    try:
        return execute(call, names)
    except NameError as error:
        advice = _("Nothing was checked. Name your answer {name}, and end the cell with {call}")
        return [Printed(advice.format(name=error.name, call=call))]


def _line_of(error: BaseException, file: str) -> int | None:
    """The cell's own line that was running last."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def _message(error: BaseException, packed: dict[str, str | None]) -> str:
    if isinstance(error, ImportError) or (isinstance(error, NameError) and error.name in packed):
        advice = _("{name} is not available on this page. Use the notebook for this.")
        return advice.format(name=error.name)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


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
    _execute(source, _new_file(), names, shown)
    return shown


def _new_file() -> str:
    return f"<cell {next(_cell_numbers)}>"


def _execute(source: str, file: str, names: dict[str, Any], shown: list[Any]) -> None:
    """It adds to `shown`, which thus keeps what came before an error."""
    printed = io.StringIO()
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
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            exec(compile(ast.fix_missing_locations(tree), file, "exec"), names)
    finally:
        display()


def as_html(value: Any) -> str:
    if isinstance(value, Scene | Row):
        still = picture(svg.frame([scene.panel() for scene in scenes_in(value)]), [])
        return f'<div class="bv-figure bv-static">{still}</div>'
    if isinstance(value, Feedback):
        return (_typeset(value.latex) if value.latex else "") + _result(value._repr_html_())
    for kind in () if isinstance(value, type) else ("latex", "html"):
        if text := getattr(value, f"_repr_{kind}_", lambda: None)():
            return _typeset(text.strip("$")) if kind == "latex" else _result(text)
    text = value if isinstance(value, Printed) else repr(value)[:MOST_LETTERS]
    return f'<pre tabindex="0">{html.escape(text)}</pre>'


def _typeset(latex: str) -> str:
    return _result(rf'<div class="math">\[{html.escape(latex)}\]</div>')


def _result(markup: str) -> str:
    return f'<div class="bv-result" tabindex="0">{markup}</div>'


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
