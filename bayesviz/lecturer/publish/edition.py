"""A course's lessons in one language, each fitted to the lessons around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ...bad_input import InputError
from ...course.shipped import LESSONS
from ...language import _, in_language
from ...phrases import sentences
from .. import twins
from ..console import warn
from .contents import Contents, named, our_sources
from .lesson import Cell, Lesson, read

# Code comes first, so that a link that it only shows is left alone.
LINK = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<target>[^\s():#]+)(?P<rest>(?:[# ][^()]*)?)\)"
    r"""|<img\b[^<>]*\bsrc=["'](?P<image>[^"':]+)["']""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Edition:
    language: str
    folder: Path  # of its notebooks
    lessons: list[Lesson]
    remarks: list[str]  # on what the course has left out

    @classmethod
    def read(cls, contents: Contents, language: str) -> "Edition":
        alone = [read(path, language, translator(path, language)) for path in contents.sources]
        notebooks = {f"{lesson.name}.ipynb" for lesson in alone} | set(contents.practice_copies())
        lessons: list[Lesson] = []
        remarks: list[str] = []
        for place, lesson in enumerate(alone):
            links = _Links(lesson, notebooks, contents.folder)
            cells = [*map(links.fitted, lesson.cells), *_neighbours(alone, place)]
            lessons.append(replace(lesson, cells=cells, attached=links.attached))
            remarks += _prerequisites(lesson, contents.sources)
            if links.left_out:
                left_out = ", ".join(sorted(links.left_out))
                remarks.append(f"{lesson.name}: links to {left_out} are plain text (left out).")
        return cls(language, contents.edition(language), lessons, remarks)

    def notebook(self, lesson: Lesson) -> Path:
        return self.folder / f"{lesson.name}.ipynb"


def read_editions(contents: Contents, language: str | None) -> list[Edition]:
    """The edition in a language, or all of them. Say what the course has left out."""
    editions = [Edition.read(contents, one) for one in contents.editions(language)]
    for remark in editions[0].remarks:
        warn(remark)
    return editions


def translator(source: Path, language: str) -> twins.Translate | None:
    """By a lesson's own catalogue, or ours for a copy of ours."""
    ours = LESSONS / "src" / source.name
    return twins.translator(source, language) or twins.translator(ours, language)


class _Links:
    """Follows a lesson's links: to the course's notebooks, to files, or to what is left out."""

    def __init__(self, lesson: Lesson, notebooks: set[str], folder: Path) -> None:
        self.lesson, self.notebooks, self.folder = lesson, notebooks, folder
        self.attached: dict[str, Path] = {}
        self.left_out: set[str] = set()
        for name in lesson.files:
            self._attach(name, str(lesson.path))

    def fitted(self, cell: Cell) -> Cell:
        if cell.kind != "markdown":
            return cell
        return replace(cell, source=LINK.sub(lambda link: self._fitted(link, cell), cell.source))

    def _fitted(self, link: re.Match[str], cell: Cell) -> str:
        target = link["target"] or link["image"]
        if not target:
            return link[0]
        path = PurePosixPath(unquote(target))
        if path.suffix in (".ipynb", ".md"):
            for notebook in path.with_suffix(".ipynb").as_posix(), f"{path.stem}.ipynb":
                if notebook in self.notebooks:
                    return f"[{link['text']}]({notebook}{link['rest']})"
            self.left_out.add(path.stem)
            return link["text"]
        line = cell.line + cell.source[: link.start()].count("\n")
        self._attach(str(path), self.lesson.place(line))
        return link[0]

    def _attach(self, name: str, place: str) -> None:
        path = Path(name.replace("\\", "/"))
        if path.anchor or ".." in path.parts or not path.parts:
            remedy = "Put it in there, and give its path from the top, such as data/birds.csv."
            raise InputError(f"{name} is not inside the lessons folder.", remedy, place=place)
        for top in self.folder, LESSONS:
            if (top / path).exists():
                for file in [top / path, *sorted((top / path).rglob("*"))]:
                    inside = file.relative_to(top)
                    if file.is_file() and not any(p.startswith(".") for p in inside.parts):
                        self.attached[inside.as_posix()] = file
                return
        remedy = "Give its path from the top of that folder, or a web address with its https://."
        raise InputError(f"There is no {name} in {self.folder}.", remedy, place=place)


def _prerequisites(lesson: Lesson, sources: list[Path]) -> Iterator[str]:
    earlier = sources[: sources.index(lesson.path)]
    for name in lesson.needs:
        source = named(name, sources)
        if source not in earlier:
            full_name = (source or named(name, our_sources()) or Path(name)).stem
            where = "comes after it" if source else "is missing"
            yield f"{lesson.name}: its prerequisite {full_name} {where}."


def _neighbours(lessons: list[Lesson], place: int) -> list[Cell]:
    """The line that leads to the lessons on either side."""
    with in_language(lessons[place].language):
        sides = {place - 1: _("Previous: {lesson}."), place + 1: _("Next: {lesson}.")}
    links = []
    for other, words in sides.items():
        if 0 <= other < len(lessons):
            title = lessons[other].title.replace("[", "&#91;").replace("]", "&#93;")
            links.append(words.format(lesson=f"[{title}]({lessons[other].name}.ipynb)"))
    return [Cell("markdown", sentences(*links), lessons[place].cells[-1].line)] if links else []
