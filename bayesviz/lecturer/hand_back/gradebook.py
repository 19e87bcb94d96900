"""Join the automatic results and the lecturer's marks into the table of grades."""

from dataclasses import dataclass
from typing import Any

from ...course.homework.words import Phrase
from ...language import N_
from ..master import Master
from ..record.folder import Course
from ..record.marks import LATE, Mark, read_marks, update_sheet, version
from ..record.settings import Settings
from ..spreadsheet import write_csv, write_xlsx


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
    penalty: float = 0
    lateness: str = ""

    @property
    def score(self) -> float | None:
        known = [score for score in self.scores.values() if score is not None]
        return round(max(0, sum(known) - self.penalty), 4) if known else None

    @property
    def is_final(self) -> bool:
        return None not in self.scores.values()

    @property
    def language(self) -> str | None:
        """That of the notebook that was handed in. Results that name none are from English ones."""
        return self.result.get("language", "en" if "file" in self.result else None)

    def is_overridden(self, question: str) -> bool:
        return self.marks.get(question, Mark()).points is not None


def write_gradebook(
    course: Course,
    master: Master,
    students: dict[str, Any],
    results: dict[str, dict[str, Any]],
    notes: dict[str, list[str]],
) -> list[Row]:
    """Write the grades as CSV and as a workbook, and bring the marking sheet up to date."""
    marks: dict[str, dict[str, Mark]] = {student: {} for student in students}
    for (student, question), mark in read_marks(course, master, students).items():
        marks[student][question] = mark
    settings = Settings.of(course, master.name)
    rows = []
    for student, entry in students.items():
        row = _row(master, student, entry["name"], results[student], marks[student], notes[student])
        _charge_lateness(row, master, settings)
        rows.append(row)

    questions = [question.id for question in master.questions]
    penalties = bool(settings.penalty or any(row.penalty for row in rows))
    last = [*["penalty"] * penalties, "name", "notes"]
    table: list[list[Any]] = [["student", "status", "score", "max_score", *questions, *last]]
    for row in rows:
        start = [row.student, row.status, row.score, master.points, *row.scores.values()]
        table.append([*start, *[row.penalty] * penalties, row.name, " ".join(row.notes)])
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
    overridden = any(map(row.is_overridden, row.scores))
    # Work that broke before any test ran has no total, even if its written answer is empty.
    if master.parts and not result.get("scores") and not overridden:
        row.scores = dict.fromkeys(row.scores)
    if (
        overridden
        and row.is_final
        and row.status in ("blank", "missing", "unreadable", "ambiguous")
    ):
        row.status = "graded"
    return row


def _charge_lateness(row: Row, master: Master, settings: Settings) -> None:
    days = settings.days_late(row.result)
    row.penalty = round(min(1, days * settings.penalty / 100) * master.points, 2)
    if LATE not in row.scores and row.is_overridden(LATE):
        row.penalty = row.marks[LATE].points or 0
    if days or row.penalty:
        is_timed = days == 1 and settings.due and row.result.get("handed_in")
        one_day = N_("Late by 1 day.") if is_timed else N_("Late.")
        late = Phrase(N_("Late by {days} days.") if days > 1 else one_day, days=days)
        charged = Phrase(N_("{late} Points taken off: {points:g}."), late=late, points=row.penalty)
        row.lateness = charged if row.penalty else late
        row.notes.append(row.lateness)
