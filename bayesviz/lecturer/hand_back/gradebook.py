"""The tables of grades. They are written afresh each time, so a score typed there is taken out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from ...bad_input import InputError
from ...data.cells import read_cells
from .. import console
from ..record.entries import Mark, Score, Tables
from ..record.folder import write
from ..record.journal import Record
from ..record.marks import as_points, counted_number, update_sheet
from ..record.standing import TOTAL, Row, standing
from ..sheet import number
from ..spreadsheet import write_csv, write_xlsx

_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}
_ROUNDING = 1e-3  # of a score, by a spreadsheet


def write_gradebook(record: Record, rows: list[Row]) -> None:
    asked = [record.master().questions, *(row.master.questions for row in rows)]
    questions = list(dict.fromkeys(question.id for some in asked for question in some))
    has_penalties = bool(record.settings().penalty or any(row.penalty for row in rows))
    columns = ["student", "status", "score", "max_score", *questions]
    columns += ["penalty", "name", "notes"] if has_penalties else ["name", "notes"]
    table: list[list[Any]] = [columns]
    for row in rows:
        cells = {"student": row.student, "status": row.status, "score": row.score}
        cells |= {"max_score": row.master.points, "penalty": row.penalty, **row.scores}
        cells |= {"name": row.name, "notes": " ".join(row.notes)}
        table.append([cells.get(column) for column in columns])
    digests = dict(last.digests) if (last := record.last(Tables)) else {}
    try:
        for ending, write_table in _WRITERS.items():
            write_table(path := record.course.grades(record.name, ending), table)
            digests[ending] = _digest(path)
    finally:
        if not last or digests != last.digests:
            record.add(Tables(digests))
    changes = [[s.date, s.student, s.old, s.score, s.why] for s in record.all(Score) if s.why]
    header = ["date", "student", "old", "new", "why"]
    write_csv(record.course.grades(record.name, "-changes.csv"), [header, *changes])


def take_typed_scores(record: Record) -> None:
    """A score typed into a table becomes the lecturer's mark, and the table is kept as typed."""
    digests = dict(last.digests) if (last := record.last(Tables)) else {}
    for ending in digests:
        path = record.course.grades(record.name, ending)
        if not path.exists() or _digest(path) == digests[ending]:
            continue
        copy = path.parent / "edited" / f"{record.name}-{datetime.now():%Y%m%d-%H%M%S-%f}{ending}"
        write(copy, path.read_bytes())
        console.warn(f"{path} was edited. Your copy is {copy}.")
        try:
            marks = tuple(_typed(record, read_cells(path, "student").to_dict("records")))
        except ValueError as error:
            console.warn(f"No score could be read from it: {error}")
            marks = ()
        digests[ending] = _digest(path)
        record.add(*marks, Tables(dict(digests)))
        update_sheet(record, standing(record), marks)


def _typed(record: Record, lines: list[dict[str, str]]) -> Iterator[Mark]:
    rows = {row.student: row for row in standing(record)}
    for cells in lines:
        line = defaultdict(str, {header.casefold(): cell for header, cell in cells.items()})
        written = line["student"]  # Excel drops leading zeros
        fitting = [written] if written in rows else [s for s in rows if s.lstrip("0") == written]
        if len(fitting) != 1:
            console.warn(f"Its row for {written!r} is not one student's, and was not read.")
            continue
        row, published = rows[fitting[0]], record.all(Score, fitting[0])
        history = [one.scores | {TOTAL: one.score} for one in published] or [{}]
        worth = {q.id: q.points for q in row.master.questions} | {TOTAL: row.master.points}
        moved = 0.0
        for name, most in worth.items():
            text, last = line[name.casefold()], history[-1].get(name)
            if not text or _agree(number(text), last):
                continue
            if name == TOTAL and _agree(number(text), (last or 0) + moved):
                continue  # it was only added up again
            advice = f"To give it, add the row {name}:{row.student} to the sheet of marks."
            if _is_old_copy(line, history):
                console.warn(f"Not taken: {text} for {row.who}, as in an earlier table. {advice}")
                continue
            try:
                points = as_points(text, most)
            except InputError as fault:
                console.warn(f"Not taken for {row.who}: {fault.cause}")
                continue
            moved += points - (last or 0)
            earlier = row.marks.get(name, Mark(row.student, name, counted_number(row)))
            console.warn(f"Taken as your mark: {points:g} for {name}:{row.student}.")
            yield Mark(row.student, name, earlier.file, points, earlier.comment)


def _is_old_copy(line: dict[str, str], history: list[dict[str, float | None]]) -> bool:
    """A spreadsheet that was left open saves the scores of the time when it was opened."""
    return any(
        all(_agree(number(line[name.casefold()]), score) for name, score in scores.items())
        for scores in history[:-1]
    )


def _agree(one: float | None, other: float | None) -> bool:
    return one == other if one is None or other is None else abs(one - other) < _ROUNDING


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
