"""Join the automatic results and the lecturer's marks into the table of grades."""

from dataclasses import dataclass
from typing import Any

from .folder import Course
from .marks import Mark, read_marks, update_sheet, version
from .master import Master
from .spreadsheet import write_csv, write_xlsx


@dataclass
class Row:
    """One student. A score of None means that nobody has judged the work, and is never a 0."""

    student: str
    name: str
    status: str
    scores: dict[str, float | None]
    marks: dict[str, Mark]
    notes: list[str]
    result: dict[str, Any]

    @property
    def score(self) -> float | None:
        known = [score for score in self.scores.values() if score is not None]
        return sum(known) if known else None


def write_gradebook(
    course: Course,
    master: Master,
    students: dict[str, Any],
    results: dict[str, dict[str, Any]],
    notes: dict[str, list[str]],
) -> list[Row]:
    """Write the grades as CSV and as a workbook, and bring the marking sheet up to date."""
    marks = read_marks(course, master, students)
    rows = []
    for student, entry in students.items():
        own = {question: mark for (who, question), mark in marks.items() if who == student}
        rows.append(_row(master, student, entry["name"], results[student], own, notes[student]))
    questions = [question.id for question in master.questions]
    table: list[list[Any]] = [
        ["student", "status", "score", "max_score", *questions, "name", "notes"]
    ]
    for row in rows:
        start = [row.student, row.status, row.score, master.points]
        table.append([*start, *row.scores.values(), row.name, " ".join(row.notes)])
    write_csv(course.root / "grades" / f"{master.name}.csv", table)
    write_xlsx(course.root / "grades" / f"{master.name}.xlsx", table)
    update_sheet(course, master, students, results)
    return rows


def _row(
    master: Master,
    student: str,
    name: str,
    result: dict[str, Any],
    marks: dict[str, Mark],
    notes: list[str],
) -> Row:
    row = Row(student, name, result["status"], {}, marks, result.get("notes", []) + notes, result)
    for question in master.questions:
        mark = marks.get(question.id, Mark())
        answer = result.get("answers", {}).get(question.id)
        score = result.get("scores", {}).get(question.id)
        if mark.points is not None:
            score = mark.points
            if answer is not None and mark.version not in ("", version(answer)):
                row.notes.append(f"The answer to {question.id} has changed since it was marked.")
        elif not question.parts and answer == "":
            score = 0
        elif not question.parts and row.status == "graded":
            row.status = "needs marking"
        elif not question.parts and answer and row.status != "needs marking":
            row.notes.append(f"{question.id} needs marking.")
        row.scores[question.id] = score
    # Work that broke before any test ran has no total, even if its written answer is empty.
    if master.parts and not result.get("scores") and not marks:
        row.scores = dict.fromkeys(row.scores)
    return row
