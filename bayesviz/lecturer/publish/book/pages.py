"""A lesson that has run, as a page of MyST Markdown and the data that its scripts fetch."""

import gzip
import json
import re
from dataclasses import asdict
from html import escape
from itertools import count
from typing import Any
from urllib.parse import unquote

from ....course.answer_key import packed
from ..lesson import Cell, Lesson
from ..links import LINK, VERBATIM
from . import sections
from .folding import is_setup, leading_imports
from .outputs import Figure, Output, Run
from .running import on_the_page
from .wording import words

_SECOND_TITLE = re.compile(VERBATIM + r"|^(?P<title># )", re.DOTALL | re.MULTILINE)
_FIGURE_OF = re.compile(r'^bv\.figure_of\("([\w.-]+)"\)\Z', re.MULTILINE)


class Page:
    """`text` is the page, and `data` has the files that it fetches, by their paths in the site."""

    def __init__(self, lesson: Lesson, runs: list[Run]) -> None:
        self.data: dict[str, bytes] = {}
        self._lesson, self._say = lesson, words()
        self._figures: dict[str, str | None] = {}
        self._values: dict[str | None, int] = {}  # each packed value once, by its place
        self._names: dict[str, dict[str, int]] = {}  # by cell
        self._sections = count(1)

        first, *cells = on_the_page(lesson)
        self._first_code = next((cell for cell in cells if cell.kind == "code"), None)
        title, _, opening = first.source.partition("\n")
        download = self._notebook("download")
        bar = f'<div class="bv-bar" id="cell-0" data-lesson="{lesson.name}">{download}</div>'
        parts, remaining = [title, raw(bar), self._prose(opening)], iter(runs)
        for number, cell in enumerate(cells, 1):
            name = f"cell-{number}"
            if cell.kind == "code":
                parts.append(self._code(name, cell, next(remaining)))
            else:
                anchor = raw(f'<span class="bv-place" id="{name}"></span>')
                parts += [anchor, self._prose(cell.source)]
        self.text = "\n\n".join(parts)
        self._save("figures", self._figures)
        checks = packed(lesson.key)
        self._save("cells", {"values": [*self._values], "names": self._names, "checks": checks})

    def _save(self, name: str, content: Any) -> None:
        self.data |= data_file(self._lesson.name, name, content)

    def _prose(self, text: str) -> str:
        def anchor() -> str:
            name = sections.anchor(next(self._sections))
            return "\n" + raw(f'<span class="bv-section" id="{name}"></span>') + "\n\n"

        return for_the_web(sections.before_each_heading(text, anchor))

    def _notebook(self, word: str) -> str:
        return f'<a href="notebooks/{self._lesson.name}.ipynb" download>{self._say[word]}</a>'

    def _code(self, name: str, cell: Cell, run: Run) -> str:
        classes, attributes = ["bv-cell"], f'id="{name}"'
        outputs = "".join(map(self._output, run.outputs))
        if exercise := self._lesson.exercise_at(cell):
            classes.append("bv-exercise")
            attributes += f' data-exercise="{exercise.name}"'
            outputs = "" if run.works_in_a_browser else self._elsewhere("exercise_elsewhere")
        if run.varies:
            attributes += " data-varies"
        if found := _FIGURE_OF.search(cell.source):
            attributes += f' data-figure-of="{found[1]}"'
        if run.form:
            attributes += f' data-form="{escape(json.dumps(asdict(run.form)))}"'
        if run.works_in_a_browser and not run.figures:
            classes.append("bv-runnable")
            self._names[name] = {
                variable: self._values.setdefault(value, len(self._values))
                for variable, value in run.names.items()
            }
        if not exercise and _derives(run.outputs):
            classes.append("bv-derives")
        return "\n\n".join(
            [
                raw(f'<div class="{" ".join(classes)}" {attributes}>'),
                *self._source(cell, run),
                raw(f'<div class="bv-outputs">{outputs}</div></div>'),
            ]
        )

    def _source(self, cell: Cell, run: Run) -> list[str]:
        """However it is folded, the code stays whole in one `pre`, where cells.js reads it."""
        code = f"`````python\n{cell.source}\n`````"
        is_first = cell is self._first_code and not self._lesson.exercise_at(cell)
        start, end = '<div class="bv-source">', "</div>"
        if "hide-input" in cell.tags or (not run.outputs and is_setup(cell.source, is_first)):
            summary = self._say["code" if "hide-input" in cell.tags else "setup"]
            start, end = f'<details class="bv-source"><summary>{summary}</summary>', "</details>"
        elif is_first and (lines := leading_imports(cell.source)):
            fold = (
                f'<details class="bv-imports"><summary>{self._say["imports"]}</summary></details>'
            )
            start = fold + start  # folding.css hides the marked lines while it is closed
            marked = f":emphasize-lines: 1-{lines}"
            code = f"`````{{code-block}} python\n{marked}\n\n{cell.source}\n`````"
        return [raw(start), code, raw(end)]

    def _output(self, output: Output) -> str:
        if output is None:
            return self._elsewhere("upload_elsewhere")
        if isinstance(output, list):  # slides.js shows the earlier steps one at a time
            earlier = (f'<template class="bv-step">{step}</template>' for step in output[:-1])
            return f'<div class="bv-derivation">{"".join(earlier)}{output[-1]}</div>'
        return self._figure(output) if isinstance(output, Figure) else output

    def _figure(self, figure: Figure) -> str:
        name = f"figure-{len(self._figures) + 1}"
        self._figures[name] = figure.packed
        if frames := figure.recording or figure.early:
            self._save(name, frames)
        return figure_markup(name, figure)

    def _elsewhere(self, why: str) -> str:
        return f'<p class="bv-elsewhere">{self._say[why]} {self._notebook("download")}</p>'


def _derives(outputs: list[Output]) -> bool:
    """Whether a cell gives a checked derivation, or nothing but formulas."""
    formulas = [isinstance(one, str) and '<div class="math">' in one for one in outputs]
    return any(isinstance(one, list) for one in outputs) or (any(formulas) and all(formulas))


def figure_markup(name: str, figure: Figure) -> str:
    attributes = f'id="{name}" data-controls="{escape(json.dumps(figure.view["controls"]))}"'
    if figure.recording or figure.early:
        attributes += " data-recorded" if figure.recording else " data-early"
    return f'<div class="bv-figure" {attributes}>{figure.still}</div>'


def data_file(page: str, name: str, content: Any) -> dict[str, bytes]:
    """A file for python.js's `lessonData`, by its path."""
    text = json.dumps(content, separators=(",", ":"))
    return {f"data/{page}-{name}.bin": gzip.compress(text.encode(), 6, mtime=0)}


def raw(markup: str) -> str:
    return f"`````{{raw}} html\n{markup}\n`````"


def for_the_web(text: str) -> str:
    """A page has one title, other lessons are pages too, and homework is a file."""
    text = _SECOND_TITLE.sub(lambda found: "## " if found["title"] else found[0], text)
    return LINK.sub(_web_link, text)


def _web_link(link: re.Match[str]) -> str:
    target, anchor = link["target"] or "", link["anchor"] or ""
    if not (target.endswith(".ipynb") or (anchor and not target)):
        return link[0]
    if "/" in target:
        return f'<a href="notebooks/{target}" download>{link["text"]}</a>'
    heading = re.sub(r"[^#\w-]", "", unquote(anchor).lower())  # Jupyter's name for it, as MyST's
    return f"[{link['text']}]({target.replace('.ipynb', '.md')}{heading})"
