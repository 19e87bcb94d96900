"""The practice page, and the list of the exercises that vary. static/practice.js fills the page."""

from collections.abc import Iterator
from typing import Any

from ....course.variants import draw_variant
from ....language import _
from ..lesson import Lesson
from . import prose, sections
from .outputs import Run
from .pages import data_file, raw
from .running import on_the_page


class Practice:
    """`text` is the page, and `data` has the files that it fetches, by their paths in the site."""

    def __init__(self, lessons: list[Lesson], runs: list[list[Run]]) -> None:
        self.name = "practice"
        while self.name in (lesson.name.casefold() for lesson in lessons):
            self.name += "-page"
        exercises = [one for pair in zip(lessons, runs, strict=True) for one in _varying(*pair)]
        self.has_exercises = bool(exercises)
        self.data = data_file("practice", "exercises", exercises)
        offered = {exercise["lesson"] for exercise in exercises}
        body = _questions([one for one in lessons if one.name in offered]) if offered else _none()
        title = _("Practice") if offered else _("Your progress")
        page = f'<div class="bv-practice">{body}{_keeping()}</div>'
        self.text = f"# {title}\n\n{raw(page)}"


def _varying(lesson: Lesson, runs: list[Run]) -> Iterator[dict[str, Any]]:
    """Of each exercise whose variants work in a browser, what the scripts need to set one."""
    cells, remaining = on_the_page(lesson), iter(runs)
    headings = [lesson.title, *sections.headings(cells)]
    for number, cell in enumerate(cells):
        run = next(remaining) if cell.kind == "code" else None
        if not (run and run.varies and (exercise := lesson.exercise_at(cell))):
            continue
        section = draw_variant(exercise.name, exercise.source, 0).section
        if section is None or section not in range(len(headings)):
            section = len(sections.headings(cells[:number]))
        yield {
            "lesson": lesson.name,
            "name": exercise.name,
            "title": prose.title(lesson),
            "cell": f"cell-{number}",
            "start": cell.source.removesuffix(exercise.call).rstrip(),
            "call": exercise.call,
            "link": f"{lesson.name}.html#{sections.anchor(section)}",
            "heading": prose.inline(headings[section]),
        }


def _questions(lessons: list[Lesson]) -> str:
    about = _(
        "Here are the lessons' exercises, mixed, and with new numbers each time. "
        "What you get wrong, here or in a lesson, comes back."
    )
    rule = _(
        "You have mastered an exercise when you get three different sets of new numbers right in "
        "a row, each at the first try, with no hint and before you open the solution."
    )
    boxes = "".join(
        f'<label><input type="checkbox" value="{one.name}"><span>{prose.title(one)}</span></label>'
        for one in lessons
    )
    choose, progress, misses = _("Lessons"), _("Your progress"), _("To go over")
    return (
        f"<p>{about}</p>"
        f'<details class="bv-chooser"><summary>{choose}</summary>'
        f'<div role="group" aria-label="{choose}">{boxes}</div></details>'
        '<div class="bv-asking"></div>'
        f'<h2 id="progress">{progress}</h2><p>{rule}</p><div class="bv-mastery"></div>'
        f'<div class="bv-misses" hidden><h3>{misses}</h3><ul></ul></div>'
    )


def _none() -> str:
    why = _("No exercise in this course has other numbers, so there is nothing to practise here.")
    return f"<p>{why}</p>"


def _keeping() -> str:
    heading = _("Save or load your progress")
    how = _(
        "Your progress and your work in the lessons stay in this browser. Save them to a file to "
        "keep them safe, or to take them to another device. Loading a file adds to what is here."
    )
    return f'<h2 id="keeping">{heading}</h2><p>{how}</p><div class="bv-keeping"></div>'
