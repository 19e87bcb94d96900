"""Fill in the sheet that a platform handed out, and name the feedback pages as it wants them."""

import io
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import command
from ..people import People
from ..platforms import read_marks_sheet
from ..platforms.common import Column, Entry, Platform, Sender
from ..record.counting import OLDER, counting
from ..record.entries import Arrival, Exported, File, Score
from ..record.folder import write
from ..record.grounds import is_current
from ..record.journal import Record
from ..record.standing import NEEDS_MARKING, Row
from ..sheet import Download, number
from .attachment import in_form_of
from .matching import find_column, find_rows
from .timing import take_times

_HALF_A_HUNDREDTH = 0.00501  # and a little, for floats


@dataclass
class Export:
    """What was written, and what the lecturer should look at before uploading it."""

    platform: Platform
    column: str
    sheet: Path
    pages: Path
    marked: int = 0
    page_count: int = 0
    notes: list[str] = field(default_factory=list)


def export(
    name: str,
    download: Path,
    root: Path,
    column: str | None = None,
    *,
    scale: bool = False,
    overwrite: Collection[str] = (),
    encoding: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Export:
    """Write `export/<name>.csv` and `export/<name>-feedback.zip` in the course folder.

    A mark that we didn't put in the sheet is replaced only for the students in `overwrite`.
    """
    sheet, platform = read_marks_sheet(download, encoding)
    with command.opened(root) as course:
        record = command.released(course, name)
        if not record.all(Score) and not record.all(File):
            raise ValueError(
                f"{name} has not been graded yet. Run `bayesviz homework grade` first."
            )
        target, people = find_column(sheet, platform, record.master(), column), record.people()
        if scale and not number(target.out_of):
            raise ValueError(
                "The sheet doesn't say what the column is out of, so it can't be scaled."
            )
        is_everyone = "all" in overwrite and not people.with_key("all")
        forced = people.names if is_everyone else [command.enrolled(record, s) for s in overwrite]
        paths = root / "export" / f"{name}.csv", root / "export" / f"{name}-feedback.zip"
        done = Export(platform, sheet.header[target.place], *paths)

        lines = [line for line in sheet.rows if platform.is_student(sheet, line)]
        entries = [platform.entry(sheet, line) for line in lines]
        uploads = {
            student: _last_upload(record, student, platform, people) for student in people.names
        }
        sent = {s: _sent(platform, files[0], people) for s, files in uploads.items() if files}
        places = find_rows(entries, people, {s: sender for s, (sender, _) in sent.items()})
        if not places:
            raise ValueError(
                f"Nobody in {download} is on the roster of {name}. Is it this course's?"
            )
        command.take_edits(record, settings)
        for student, place in places.items():
            if note := take_times(record, student, entries[place], uploads[student]):
                done.notes.append(f"For {student} {people.names[student]}".strip() + f", {note}.")

        filling = _Filling(record, sheet, target, done, scale, set(forced))
        for row in command.publish(record):
            if row.student in places:
                filling.fill(row, lines[places[row.student]], entries[places[row.student]])
                filling.add_page(
                    row, entries[places[row.student]], *sent.get(row.student, (None, ""))
                )
            else:
                done.notes.append(f"Not found in the sheet: {row.who} ({row.status}).")
        for place in sorted(set(range(len(entries))) - set(places.values())):
            who = " ".join([entries[place].name, *entries[place].keys[:1]]).strip()
            done.notes.append(f"Not matched to the roster: {who or entries[place].number}.")
        filling.finish()
    return done


class _Filling:
    """A sheet, and the zip of pages, as they are filled in."""

    def __init__(
        self,
        record: Record,
        sheet: Download,
        target: Column,
        done: Export,
        scale: bool,
        forced: set[str],
    ) -> None:
        self._record, self._sheet, self._target, self._done = record, sheet, target, done
        self._platform, self._scale, self._forced = done.platform, scale, forced
        self._exported: list[Exported] = []
        self._pages: dict[str, tuple[Row, str]] = {}  # by path, with the name of the student's file
        self._maxima: set[float] = set()

    def fill(self, row: Row, line: list[str], entry: Entry) -> None:
        cell, notes = line[self._target.place].strip(), self._done.notes
        is_empty, mark = self._platform.is_empty(cell), self._mark(row)
        self._maxima.add(row.master.points)
        if reason := self._obstacle(row, cell, entry):
            notes.append(f"No mark for {row.who}: {reason}.")
            line[self._target.place] = "" if is_empty else line[self._target.place]
            return
        text = f"{mark:.10g}"
        line[self._target.place] = text.replace(".", ",") if self._target.decimal_comma else text
        if not is_empty and not _agree(number(cell), mark):
            notes.append(f"The sheet's mark for {row.who} changes: {cell} -> {text}.")
        if lateness := row.lateness("en"):
            notes.append(f"{row.who}: {lateness}")
        if row.has_rival:
            notes.append(f"{row.who} has another file, which isn't used. `choose` compares them.")
        summary = _summary(row, self._sheet.encoding)
        earlier = [one.comment for one in self._record.all(Exported, row.student) if one.comment]
        self._platform.comment(self._sheet, line, summary, earlier)
        self._exported.append(Exported(row.student, self._done.column, number(cell), mark, summary))
        self._done.marked += 1

    def _mark(self, row: Row) -> float:
        out_of, score = number(self._target.out_of), row.score or 0
        return round(score * out_of / row.master.points, 2) if self._scale and out_of else score

    def _obstacle(self, row: Row, cell: str, entry: Entry) -> str:
        """Why a student's cell gets no mark, if it doesn't. What is there is never erased."""
        is_empty, mark, most = (
            self._platform.is_empty(cell),
            self._mark(row),
            number(self._target.out_of),
        )
        if cell.upper() == "EX":
            return "excused on the platform"
        if row.score is None or not row.is_final:
            waits = row.score is not None and row.status in ("graded", "blank")
            status = NEEDS_MARKING if waits else row.status
            return status if is_empty else f"{status}; the sheet's {cell} stays"
        if row.file and row.file.kept and not is_current(self._record, row.file):
            return "the result is from before a correction or an upgrade, so run `grade` first"
        if entry.refusal:
            return entry.refusal
        if most and mark > most and not self._platform.TAKES_EXTRA_CREDIT:
            return f"{self._platform.NAME} would drop {mark:g}, which is above its maximum"
        if is_empty or row.student in self._forced or self._is_ours(row, number(cell), mark):
            return ""
        return (
            f"the sheet's {cell} stays, since it was set on the platform. "
            f"To replace it with {mark:g}, add --overwrite {row.student}"
        )

    def _is_ours(self, row: Row, found: float | None, mark: float) -> bool:
        """Whether we wrote it. The platform has any mark since the last of ours that it showed."""
        possible: list[float | None] = []
        for one in self._record.all(Exported, row.student):
            if one.column in ("", self._done.column):
                shown = [earlier for earlier in possible if _agree(earlier, one.found)]
                possible = [*(shown or possible), one.written]
        return any(_agree(found, ours) for ours in [*possible, mark])

    def add_page(self, row: Row, entry: Entry, sender: Sender | None, name: str) -> None:
        """`name` is the platform's for the student's own file."""
        if not row.file:
            return
        if page := self._platform.page_name(entry, sender, f"{self._record.name}-feedback"):
            self._pages.setdefault(page, (row, name))
        else:
            why = f"{self._platform.NAME} takes one only for work that came from it"
            self._done.notes.append(f"No page for {row.who}: {why}.")

    def finish(self) -> None:
        done, out_of = self._done, number(self._target.out_of)
        with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path, (row, name) in self._pages.items():
                page = self._record.course.feedback(self._record.name, row.student).read_text(
                    "utf-8"
                )
                if form := in_form_of(name if self._platform.RENAMES_PAGES else "a.html", page):
                    archive.writestr(path + form[0], form[1])
                    done.page_count += 1
                else:
                    done.notes.append(f"No page for {row.who}: it would arrive as {name}.")
        write(done.sheet, self._sheet.content())
        write(done.pages, zipped.getvalue())
        self._record.add(*self._exported)
        if out_of and not self._scale and (others := self._maxima - {out_of}):
            done.notes.append(
                f"The column is out of {out_of:g}, and these marks are out of {max(others):g}. "
                "Change the assignment's maximum on the platform, or add --scale."
            )
        done.notes += self._platform.warnings(self._sheet)


def _agree(one: float | None, other: float | None) -> bool:
    """Platforms keep two decimals."""
    return one is not None and other is not None and abs(one - other) < _HALF_A_HUNDREDTH


def _sent(platform: Platform, file: File, people: People) -> tuple[Sender | None, str]:
    """What the platform's name for a file says, and that name."""
    senders = ((platform.sender(piece, people), piece) for piece in file.path.split("/"))
    return next((found for found in senders if found[0]), (None, ""))


def _last_upload(record: Record, student: str, platform: Platform, people: People) -> list[File]:
    """The files that the platform has now, as far as we know, or else the one that counts."""
    state = counting(record, student)
    sent = [
        file
        for file in record.files(student).values()
        if _sent(platform, file, people)[0] and state.passed_over.get(file.number) != OLDER
    ]
    if not sent:
        return [state.file] if state.file else []
    arrivals = record.all(Arrival, student)
    first_came = {
        number: place for place, one in reversed([*enumerate(arrivals)]) for number in one.files
    }
    sent.sort(key=lambda file: (file.handed_in, file.attempt, file.number), reverse=True)
    return [file for file in sent if first_came[file.number] == first_came[sent[0].number]]


def _summary(row: Row, encoding: str) -> str:
    scores = [f"{q.id} {row.scores[q.id] or 0:g}/{q.points:g}" for q in row.master.questions]
    edition = row.master.edition(
        row.result.language if encoding.lower().startswith("utf") else "en"
    )
    return f"{', '.join(scores)}. {row.lateness(edition.language)}".strip()
