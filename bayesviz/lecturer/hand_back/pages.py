"""The feedback pages, the class summary, and the page of written answers.

They are built from outcomes, not from the executed notebook, so no traceback can show a test.
"""

import base64
import functools
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2

from ...course import fields
from ...course.homework._marking.outcomes import (
    NOT_ATTEMPTED,
    NOT_REACHED,
    RIGHT,
    UNCHECKED,
    WRONG,
    term,
)
from ...course.homework._notebook.outline import Question
from ...language import _, in_language
from ..master import Master
from ..record.entries import OWN, File, Stray
from ..record.folder import write
from ..record.journal import Record, numbers_of
from ..record.standing import TOTAL, Row
from . import markup
from .common_mistakes import Mistake, commonest


@dataclass(frozen=True)
class _Statistics:
    """How a class did in one question. `parts` counts the outcomes of each, by its label."""

    question: Question
    count: int
    mean: float | None
    parts: dict[str, Counter[str]]
    mistakes: dict[str, list[Mistake]]
    overridden: int


def write_pages(record: Record, rows: list[Row]) -> None:
    course, name, newest = record.course, record.name, record.master()
    templates = _templates(course.album(name))

    def page(template: str, path: Path, master: Master, **facts: Any) -> None:
        facts |= {"master": master, "_": _, "term": term, "TOTAL": TOTAL}
        with in_language(master.language):
            write(path, templates.get_template(f"{template}.html").generate(facts))

    for row in rows:
        edition, graded_on = row.master.edition(row.result.language), _graded_on(record, row)
        page(
            *("feedback", course.feedback(name, row.student), edition),
            row=row,
            numbers={q.id: _numbers(row.master, q, graded_on) for q in row.master.questions},
            values=fields.values_in(graded_on),
            solutions=record.settings().solutions,
        )
    totals = [row.score for row in rows if row.score is not None]
    graded = {file.kept for file in record.all(File)} - {""}
    nobodys = [one for one in record.all(Stray) if not one.student and one.kept not in graded]
    masters = list(dict.fromkeys([newest, *(row.master for row in rows)]))
    classes = [(master, [row for row in rows if row.master is master]) for master in masters]
    asked = [(q, some) for master, some in classes if some for q in master.questions]
    page(
        *("summary", course.grades(name, "-summary.html"), newest),
        rows=rows,
        strays=list(dict.fromkeys(map(str, nobodys))),
        statuses=Counter(row.status for row in rows).most_common(),
        median=median(totals) if totals else None,
        questions=[_statistics(question, some) for question, some in asked],
    )
    if written := [(question, some) for question, some in asked if not question.parts]:
        page(
            *("written", course.marks(name).with_name(f"{name}-answers.html"), newest),
            asked=written,
            values_of=lambda row: fields.values_in(_graded_on(record, row)),
            fields_in=_fields,
        )


def _graded_on(record: Record, row: Row) -> str:
    if row.file and row.result.numbers != OWN:
        return row.file.numbers
    return numbers_of(record.version(row.file), row.student, record.name) or ""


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
        "prose": functools.lru_cache(maxsize=64)(markup.prose),  # everyone has the same questions
        "formula": functools.lru_cache(maxsize=64)(markup.formula),
        "comment": markup.comment,
        "picture": picture,
        "in_markdown": fields.in_markdown,
        "in_plain_text": fields.in_plain_text,
    }
    return templates


def _numbers(master: Master, question: Question, numbers: str) -> str:
    """Those of the student's numbers that the question names, or that its solution uses."""
    text = question.prompt + (master.solution(question) if question.parts else "")
    named = set(re.findall(r"\w+" if question.parts else r"(?<=`)\w+(?=`)", text))
    statements = re.split(r"\n(?=\w+ = )", numbers)
    return "\n".join(one for one in statements if one.partition(" = ")[0] in named)


def _fields(question: Question) -> list[str]:
    """Those that a written answer is marked by."""
    text = " ".join([question.title, question.prompt, question.model_answer])
    return list(dict.fromkeys(field[0] for field in fields.FIELD.finditer(text)))


def _statistics(question: Question, rows: list[Row]) -> _Statistics:
    scores = [score for row in rows if (score := row.scores[question.id]) is not None]
    automatic = [row for row in rows if not row.is_overridden(question.id)]
    parts = {part.label: Counter[str]() for part in question.parts}
    for row in automatic:
        for label, _points, outcome in row.result.parts.get(question.id, []):
            if label in parts and outcome not in (NOT_REACHED, UNCHECKED):
                parts[label][outcome if outcome in (RIGHT, NOT_ATTEMPTED) else WRONG] += 1
    return _Statistics(
        question,
        count=len(scores),
        mean=round(mean(scores), 2) if scores else None,
        parts=parts,
        mistakes={
            part.label: commonest(question.id, part, (row.result for row in automatic))
            for part in question.parts
        },
        overridden=len(rows) - len(automatic) if question.parts else 0,
    )
