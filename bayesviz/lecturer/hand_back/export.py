"""Fill in the sheet that a platform handed out, and name the feedback pages as it wants them."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...course.homework.words import in_words
from ..grade.grade import Standing
from ..master import Master
from ..people import People
from ..platforms import PLATFORMS
from ..platforms.common import Column, Entry, Platform, Sender
from ..record.folder import Course, locked, write
from ..record.settings import Settings
from ..sheet import Sheet, number, plain, read_download
from .gradebook import Row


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
    encoding: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Export:
    """Write `export/<name>.csv` and `export/<name>-feedback.zip` in the course folder."""
    course = Course(root)
    sheet = read_download(download, lambda s: any(p.takes_marks(s) for p in PLATFORMS), encoding)
    platform = next(one for one in PLATFORMS if one.takes_marks(sheet))
    with locked(root):
        standing = Standing.saved(course, name)
        master, people = standing.master, People.released(standing.students)
        if not (root / "grades" / f"{name}.csv").exists():
            raise ValueError(
                f"{name} has not been graded yet. Run `bayesviz homework grade` first."
            )
        target = _find_column(sheet, platform, master, column)
        paths = root / "export" / f"{name}.csv", root / "export" / f"{name}-feedback.zip"
        done = Export(platform, sheet.header[target.place], *paths)

        lines = [line for line in sheet.rows if platform.is_student(sheet, line)]
        entries = [platform.entry(sheet, line) for line in lines]
        sent = {s: _sent(platform, result, people) for s, result in standing.results.items()}
        places = _match(entries, people, sent)
        if not places:
            raise ValueError(
                f"Nobody in {download} is on the roster of {name}. Is it this course's?"
            )
        for student, place in places.items():
            _keep_time(standing, student, entries[place])
        Settings.of(course, name, settings)
        rows = standing.publish()

        factor = _factor(target, master, scale, done.notes)
        pages: dict[str, Path] = {}
        for row in rows:
            who = f"{row.student} {row.name}".strip()
            if row.student not in places:
                done.notes.append(f"Not found in the sheet: {who} ({row.status}).")
                continue
            line, entry = lines[places[row.student]], entries[places[row.student]]
            if reason := _fill(line, target, row, factor):
                done.notes.append(f"No mark for {who}: {reason}.")
            else:
                done.marked += 1
                platform.comment(sheet, line, _summary(row, master, sheet.encoding))
            done.notes += [f"{who}: {row.lateness}"] if row.lateness else []
            if page := platform.page_name(entry, sent[row.student], f"{name}-feedback.html"):
                pages |= {page: course.feedback(name, row.student)} if "file" in row.result else {}
            elif "file" in row.result:
                done.notes.append(f"No page for {who}: the work didn't come from {platform.NAME}.")
        for place in sorted(set(range(len(entries))) - set(places.values())):
            who = " ".join([entries[place].name, *entries[place].keys[:1]]).strip()
            done.notes.append(f"Not matched to the roster: {who or entries[place].number}.")

        write(done.sheet, sheet.content())
        with zipfile.ZipFile(done.pages, "w", zipfile.ZIP_DEFLATED) as archive:
            for page, path in pages.items():
                archive.write(path, page)
        done.page_count = len(pages)
    return done


def _find_column(sheet: Sheet, platform: Platform, master: Master, wanted: str | None) -> Column:
    columns = platform.columns(sheet)
    if wanted:
        places = sheet.places(wanted)
        found = [one for one in columns if one.place in places or plain(one.title) == plain(wanted)]
        found = found or [Column(place, wanted) for place in places]
    else:
        names = [master.name]
        for language in {"en", *master.languages}:  # such as "Homework 1"
            text = "\n".join(c.source for c in master.edition(language).cells if c.role == "text")
            names += re.findall(r"^# ([^:：\n]+)", text, re.M)[:1]
        found = [one for one in columns if plain(one.title) in ["", *map(plain, names)]]
        found = found or [one for one in columns if any(_mentions(one.title, n) for n in names)]
    if len(found) != 1:
        titles = ", ".join(repr(sheet.header[one.place]) for one in found or columns)
        raise ValueError(
            f"The sheet has {len(found) or 'no'} columns for {wanted or master.name}. "
            + (f"Choose one with --column: {titles}." if titles else "Download it with one.")
        )
    return found[0]


def _mentions(title: str, name: str) -> bool:
    """ "HW 1: normals" mentions hw1, and "HW10" and "HW 1.5" don't."""
    pieces = re.findall(r"\d+|[^\W\d_]+", name)
    return bool(re.search(rf"(?<![^\W_]){'[ _#-]*'.join(pieces)}(?![^\W_]|\.\d)", title, re.I))


def _sent(platform: Platform, result: dict[str, Any], people: People) -> Sender | None:
    pieces = result.get("file", "").split("/")
    return next(filter(None, (platform.sender(piece, people) for piece in pieces)), None)


def _match(
    entries: list[Entry], people: People, sent: Mapping[str, Sender | None]
) -> dict[str, int]:
    """Each student's place among the entries. Of two that claim a student, the surer one wins."""
    by_number = defaultdict(set)
    for student, sender in sent.items():
        if sender and sender.number:
            by_number[sender.number].add(student)
    claims = defaultdict(list)
    for place, entry in enumerate(entries):
        by_name, by_file = set(people.called(entry.name)), by_number[entry.number]
        by_key = set(filter(None, map(people.with_key, entry.keys)))
        by_id = set(filter(None, [people.with_key(entry.user_id)]))
        # A platform's own id is anyone's by chance, so a name or a file can speak against it.
        unnamed = {student for student in by_id if not people.names[student]}
        both = by_name & by_key, by_name & by_id, by_name & by_file
        for doubt, found in enumerate([*both, by_key, by_name, by_file | unnamed]):
            if len(found) == 1:
                claims[min(found)].append((doubt, place))
                break
    best = {student: sorted(found) for student, found in claims.items()}
    return {s: one[1] for s, (one, *rivals) in best.items() if not rivals or one[0] < rivals[0][0]}


def _keep_time(standing: Standing, student: str, entry: Entry) -> None:
    """Moodle shows when work came in only here, in the worksheet."""
    result = standing.results[student]
    if "file" in result and (entry.handed_in or entry.days_late):
        standing.keep(student, result | {"handed_in": entry.handed_in, "late": entry.days_late})


def _factor(target: Column, master: Master, scale: bool, notes: list[str]) -> float:
    out_of = number(target.out_of)
    if scale and not out_of:
        raise ValueError("The sheet doesn't say what the column is out of, so it can't be scaled.")
    if out_of and out_of != master.points and not scale:
        notes.append(
            f"The column is out of {out_of:g}, and these marks are out of {master.points:g}. "
            "Change the assignment's maximum on the platform, or add --scale."
        )
    return out_of / master.points if scale and out_of else 1


def _fill(line: list[str], target: Column, row: Row, factor: float) -> str:
    """Put a final score in its cell, or say why not. A mark that is there is never erased."""
    old = line[target.place].strip()
    if old.upper() == "EX":
        return "excused on the platform"
    if row.score is None or not row.is_final:
        if number(old) is not None:
            return f"{row.status}; the sheet's {old} stays"
        line[target.place] = ""  # Blackboard writes "Needs Grading"
        return row.status if row.status != "graded" else "needs marking"
    score = f"{row.score if factor == 1 else round(row.score * factor, 2):g}"
    line[target.place] = score.replace(".", ",") if "," in target.out_of else score
    return ""


def _summary(row: Row, master: Master, encoding: str) -> str:
    scores = [f"{q.id} {row.scores[q.id]:g}/{q.points:g}" for q in master.questions]
    edition = master.edition(row.language if encoding.lower().startswith("utf") else "en")
    return f"{', '.join(scores)}. {in_words(row.lateness, edition.gettext)}".strip()
