"""The lecturer's marks. Grading adds rows to this sheet, and never changes a mark or comment."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...data.cells import read_cells
from ...phrases import half_width
from ..master import Master
from ..spreadsheet import unescape, write_csv
from .folder import Course

# `answer_id` is "q6:007". A column of bare ids would come back from Excel without its zeros.
COLUMNS = ["answer_id", "name", "out_of", "mark", "comment", "answer", "version"]
LATE = "late"  # a row "late:007" sets the points that a student loses for lateness


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""
    version: str = ""


def sheet_path(course: Course, master: Master) -> Path:
    return course.root / "marks" / f"{master.name}.csv"


def version(answer: str) -> str:
    """A short name for an answer's text, which shows if it changes after it is marked."""
    return "v" + hashlib.sha256(answer.encode()).hexdigest()[:8]


def read_marks(
    course: Course, master: Master, students: dict[str, Any]
) -> dict[tuple[str, str], Mark]:
    """The marks by student and question."""
    path, marks = sheet_path(course, master), {}
    worth = {LATE: master.points} | {question.id: question.points for question in master.questions}
    for number, row in _rows(path).items():
        question, student = _key(row)
        text = half_width(row["mark"]).replace(",", ".")
        if not text and not row.get("comment"):
            continue
        if question not in worth or student not in students:
            fault = f"{row['answer_id']!r} is no question and student id, joined like q1:007"
        elif (student, question) in marks:
            fault = f"{row['answer_id']} is marked twice"
        elif text and not (re.fullmatch(r"\d*\.?\d+", text) and float(text) <= worth[question]):
            fault = f"the mark {row['mark']!r} is not a number from 0 to {worth[question]:g}"
        else:
            points = float(text) if text else None
            marks[student, question] = Mark(points, row.get("comment", ""), row.get("version", ""))
            continue
        raise ValueError(f"In {path}, row {number}: {fault}. Correct it and grade again.")
    return marks


def update_sheet(
    course: Course, master: Master, students: dict[str, Any], results: dict[str, dict[str, Any]]
) -> None:
    """Give each written answer a row. The file is left alone if it has them all already."""
    path = sheet_path(course, master)
    rows = list(_rows(path).values())
    by_key, changed = {_key(row): row for row in rows}, False
    for question in master.questions:
        for student, result in results.items():
            answer = result.get("answers", {}).get(question.id)
            if question.parts or not answer:
                continue
            row = by_key.get((question.id, student))
            if row is None:
                row = {"answer_id": f"{question.id}:{student}", "mark": ""}
                row |= {"name": students[student]["name"], "out_of": f"{question.points:g}"}
                rows.append(row)
            # A marked row keeps the answer that was marked, until its version is cleared.
            if row.get("version") != version(answer) and not (row["mark"] and row.get("version")):
                row |= {"answer": answer, "version": version(answer)}
                changed = True
    if changed:
        columns = list(dict.fromkeys(COLUMNS + [column for row in rows for column in row]))
        write_csv(path, [columns] + [[row.get(column, "") for column in columns] for row in rows])


def _key(row: dict[str, str]) -> tuple[str, str]:
    question, _, student = row["answer_id"].replace("：", ":").partition(":")
    return question.strip(), student.strip()


def _rows(path: Path) -> dict[int, dict[str, str]]:
    if not path.exists():
        return {}
    try:
        table = read_cells(path, header_hint="answer_id")
    except ValueError as error:
        cause = str(error).partition(" Save it")[0]
        raise ValueError(f"In {path}: {cause} Save it as CSV UTF-8.") from error
    headers = [h.casefold() if h.casefold() in COLUMNS else h for h in map(str, table.columns)]
    if headers.count("answer_id") != 1 or headers.count("mark") != 1:
        raise ValueError(f"{path} needs one column called answer_id and one called mark.")
    return {
        int(number): {h: unescape(cell).strip() for h, cell in zip(headers, cells, strict=True)}
        for number, *cells in table.itertuples()
    }
