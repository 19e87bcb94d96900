"""The book's front page: a moving explorer, a card for each lesson, and routes through them.

static/door.js adds what only the reader's browser knows: their solved exercises and their place.
"""

import json
import re
import string
from html import escape

from ....bad_input import InputError
from ....language import _, current_language
from ....view.render.thumbnail import HEIGHT, WIDTH, for_page
from ..contents import FILE, Contents
from ..front import Card, Route, worded
from ..lesson import Lesson
from . import prose
from .outputs import Run
from .pages import data_file, figure_markup, raw
from .practice import Practice
from .running import on_the_page
from .tour import tour

DOWNLOAD = "bayesviz-lessons.zip"
_NUMBERED = re.compile(r"(\d+) · (.+)")  # as our lessons' titles are


class Door:
    """`text` is the page, and `data` has the files that it fetches, by their paths in the site."""

    def __init__(
        self,
        title: str,
        contents: Contents,
        lessons: list[Lesson],
        runs: list[list[Run]],
        practice: Practice,
    ) -> None:
        self.data: dict[str, bytes] = {}
        self._contents, self._practice = contents, practice
        self._titles = {one.name: prose.title(one) for one in lessons}
        cards = "".join(map(self._card, lessons, runs))
        body = self._opening(lessons[0]) + _part("lessons", _("Lessons"), "ol", cards)
        if routes := "".join(map(self._route, contents.routes)):
            body += _part("routes", _("Routes through the course"), "div", routes)
        as_text = "".join(f"\\{sign}" if sign in string.punctuation else sign for sign in title)
        parts = [
            f"# {as_text}",
            raw(f'<div class="bv-door">{body}{_small_print(practice.name)}</div>'),
            "\n".join(["```{toctree}", ":hidden:", "", *self._titles, practice.name, "```"]),
        ]
        if 'class="math"' in body:  # Sphinx loads MathJax only for a formula that it has seen
            parts += [raw("<div hidden>"), "$x$", raw("</div>")]
        self.text = "\n\n".join(parts)

    def _opening(self, first: Lesson) -> str:
        explorer = tour()
        for name, content in explorer.files.items():
            self.data |= data_file("index", name, content)
        invitation = _(
            "Two classes overlap, and the Bayes rule draws the best boundary between them. "
            "Drag a class or move a slider, and see where the boundary goes."
        )
        start, choose = _("Start the course"), _("Choose a route")
        go_on = _("Continue where you left off")
        links = f'<a class="bv-start" href="{first.name}.html">{start}</a>'
        if self._contents.routes:
            links += f'<a href="#routes">{choose}</a>'
        if self._practice.has_exercises:
            practise = _("Practice")
            links += f'<a href="{self._practice.name}.html">{practise}</a>'
        resume = f'<a class="bv-resume" hidden><span>{go_on}</span></a>'
        return (
            f'<div class="bv-opening" id="cell-0"><p>{invitation}</p>'
            f'<div class="bv-ways">{resume}{links}</div></div>'
            f'<div class="bv-hero">{figure_markup("figure-1", explorer.figure)}</div>'
        )

    def _card(self, lesson: Lesson, runs: list[Run]) -> str:
        card, exercises = self._contents.card(lesson.path), _exercises(lesson, runs)
        line = prose.inline(worded(card.line, current_language())) or prose.opening_line(lesson)
        facts = ""
        if card.minutes:
            length = _("{minutes} minutes").format(minutes=" + ".join(map(str, card.minutes)))
            facts += f"<span>{length}</span>"
        if exercises:
            count = _("Exercises: {count}").format(count=len(exercises))
            facts += f'<span class="bv-solved">{count}</span>'
        picture = self._picture(lesson, runs, card)
        sections = "".join(f"<span>{heading}</span>" for heading in prose.sections(lesson))
        return (
            f'<li class="bv-card" data-lesson="{lesson.name}"'
            f' data-exercises="{escape(json.dumps(exercises))}">'
            f'<div class="bv-thumbnail" aria-hidden="true">{picture}</div>'
            f'<h3><a href="{lesson.name}.html">{self._titles[lesson.name]}</a></h3>'
            f'<p>{line}</p><div class="bv-facts">{facts}</div>'
            f"<template>{sections}</template></li>"
        )

    def _picture(self, lesson: Lesson, runs: list[Run], card: Card) -> str:
        """A lesson that draws nothing gets its first letter."""
        if not (svg := self._chosen(lesson, runs, card)):
            title = _NUMBERED.sub(r"\2", lesson.title)
            return f"<span>{next(filter(str.isalnum, title + lesson.name)).upper()}</span>"
        images = ""
        for theme in "light", "dark":
            path = f"data/{lesson.name}-{theme}.svg"
            self.data[path] = for_page(svg, theme == "dark").encode()
            size = f'width="{WIDTH}" height="{HEIGHT}"'
            images += (
                f'<img class="bv-{theme} dark-light" src="{path}" alt="" {size} loading="lazy">'
            )
        return images

    def _chosen(self, lesson: Lesson, runs: list[Run], card: Card) -> str:
        figures = [panels for run in runs for panels in run.thumbnails]
        if card.figure is None and card.panel == 1:
            return next((svg for panels in figures for svg in panels if svg), "")
        place = f"{self._contents.folder / FILE}, the card of {lesson.name}"
        if (number := card.figure or 1) > len(figures):
            cause = f"There is no figure {number}: the lesson has {len(figures)}."
            raise InputError(cause, "Correct `figure`, or leave it out.", place=place)
        if card.panel > len(panels := figures[number - 1]):
            cause = f"There is no panel {card.panel}: figure {number} has {len(panels)}."
            raise InputError(cause, "Correct `panel`, or leave it out.", place=place)
        return panels[card.panel - 1]

    def _route(self, route: Route) -> str:
        name, about = (
            prose.inline(worded(t, current_language())) for t in (route.name, route.about)
        )
        stops = f"<ol>{''.join(map(self._stop, route.lessons))}</ol>"
        if route.choices:
            stops += f"<ul>{''.join(map(self._stop, route.choices))}</ul>"
        return f'<div class="bv-route"><h3>{name}</h3><p>{about}</p><div>{stops}</div></div>'

    def _stop(self, name: str) -> str:
        """A lesson on a route. If it has a number, that alone shows."""
        label, tip = self._titles[name], ""
        if numbered := _NUMBERED.fullmatch(label):
            tip = re.sub("<.*?>", "", label).replace('"', "&quot;")
            label, tip = numbered[1], f' title="{tip}" aria-label="{tip}"'
        return f'<li><a href="{name}.html" data-lesson="{name}"{tip}>{label}</a></li>'


def _exercises(lesson: Lesson, runs: list[Run]) -> list[str]:
    """The names of those that can be solved on the page."""
    cells = (cell for cell in on_the_page(lesson) if cell.kind == "code")
    working = (cell for cell, run in zip(cells, runs, strict=True) if run.works_in_a_browser)
    return [exercise.name for exercise in map(lesson.exercise_at, working) if exercise]


def _part(name: str, heading: str, tag: str, content: str) -> str:
    return f'<h2 id="{name}">{heading}</h2><{tag} class="bv-{name}">{content}</{tag}>'


def _small_print(practice: str) -> str:
    how = _(
        "There is nothing to install: Python runs in your browser. The exercises check themselves, "
        "and your answers stay in this browser. Each lesson also has slides, prints as a handout, "
        "and can be downloaded as a Jupyter notebook."
    )
    limits = _(
        "A cell that you edit sees the values that the lesson had at that point, and does not "
        "change later cells. The page has numpy and sympy. For pandas, scikit-learn or a file "
        "of your own, use the notebooks, which need the `bayesviz` package."
    )
    label = _("Download all the notebooks")
    download = f'<a href="{DOWNLOAD}" download>{label}</a>'
    keeping = _("Save or load your progress")
    links = f'{download} · <a href="{practice}.html#keeping">{keeping}</a>'
    return f'<div class="bv-small-print"><p>{how} {links}</p><p>{prose.inline(limits)}</p></div>'
