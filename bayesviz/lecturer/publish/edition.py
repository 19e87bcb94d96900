"""A course's lessons in one language, each fitted to the lessons around it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...course.shipped import LESSONS
from ...language import _, in_language
from ...phrases import sentences
from .. import twins
from ..console import warn
from .contents import Contents, named, our_sources
from .lesson import Cell, Lesson, read
from .links import Links


@dataclass(frozen=True)
class Edition:
    language: str
    folder: Path  # of its notebooks
    lessons: list[Lesson]
    remarks: list[str]  # on what the course has left out

    @classmethod
    def read(cls, contents: Contents, language: str) -> "Edition":
        alone = [read(path, language, translator(path, language)) for path in contents.sources]
        lessons: list[Lesson] = []
        remarks: list[str] = []
        for place, lesson in enumerate(alone):
            links = Links(lesson, contents)
            cells = [*map(links.fitted, lesson.cells), *_neighbours(alone, place)]
            lessons.append(replace(lesson, cells=cells, attached=links.attached))
            remarks += [*_prerequisites(lesson, contents.sources), *links.remarks()]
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
