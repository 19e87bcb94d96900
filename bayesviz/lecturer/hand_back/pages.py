"""The feedback pages, the class summary, and the page of written answers.

They are built from outcomes, not from the executed notebook, so no traceback can show a test.
"""

import base64
import functools
import re
from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2

from ...course.homework import words
from ...course.homework.checking import NOT_ATTEMPTED, RIGHT
from ...course.homework.outline import Question
from ..master import Master
from ..record.folder import Course, read_json, write
from ..record.settings import Settings
from . import typeset
from .gradebook import Row


def write_pages(course: Course, master: Master, rows: list[Row], strays: list[str]) -> None:
    templates = _templates(course.album(master.name))
    students = read_json(course.students(master.name))
    solutions = Settings.of(course, master.name).solutions

    def page(template: str, path: Path, master: Master = master, **facts: Any) -> None:
        facts |= {"master": master, "_": master.gettext}
        facts["term"] = functools.partial(words.term, pgettext=master.pgettext)
        write(path, templates.get_template(f"{template}.html").generate(facts))

    for row in rows:
        numbers = {q.id: _numbers(master, q, students[row.student]) for q in master.questions}
        path = course.feedback(master.name, row.student)
        edition = master.edition(row.language)
        late = words.in_words(row.lateness, edition.gettext)
        page("feedback", path, edition, row=row, numbers=numbers, late=late, solutions=solutions)
    totals = [row.score for row in rows if row.score is not None]
    page(
        "summary",
        course.root / "grades" / f"{master.name}-summary.html",
        rows=rows,
        strays=strays,
        statuses=Counter(row.status for row in rows).most_common(),
        median=median(totals) if totals else None,
        questions=[_statistics(question, rows) for question in master.questions],
    )
    if any(not question.parts for question in master.questions):
        page("written", course.root / "marks" / f"{master.name}-answers.html", rows=rows)


def _templates(album: Path) -> jinja2.Environment:
    def picture(name: str) -> str:
        path = album / Path(name).name
        content = base64.b64encode(path.read_bytes()).decode() if path.exists() else ""
        return f"data:image/{path.suffix[1:]};base64,{content}"

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "points": lambda value: "–" if value is None else f"{value:g}",
        "prose": functools.lru_cache(maxsize=64)(typeset.prose),  # everyone has the same questions
        "formula": functools.lru_cache(maxsize=64)(typeset.formula),
        "picture": picture,
    }
    return templates


def _numbers(master: Master, question: Question, student: dict[str, Any]) -> str:
    """Those of the student's numbers that the question names, or that its solution uses."""
    text = question.prompt + (master.solution(question) if question.parts else "")
    named = set(re.findall(r"\w+" if question.parts else r"(?<=`)\w+(?=`)", text))
    statements = re.split(r"\n(?=\w+ = )", student["numbers"])
    return "\n".join(one for one in statements if one.partition(" = ")[0] in named)


def _statistics(question: Question, rows: list[Row]) -> dict[str, Any]:
    scores = [score for row in rows if (score := row.scores[question.id]) is not None]
    automatic = [row for row in rows if not row.is_overridden(question.id)]
    parts = {part.label: Counter[str]() for part in question.parts}
    for row in automatic:
        for label, _, outcome in row.result.get("parts", {}).get(question.id, []):
            if label in parts and outcome != "not reached":
                parts[label][outcome if outcome in (RIGHT, NOT_ATTEMPTED) else "wrong"] += 1
    return {
        "question": question,
        "count": len(scores),
        "mean": round(mean(scores), 2) if scores else None,
        "parts": parts,
        "overridden": len(rows) - len(automatic) if question.parts else 0,
    }
