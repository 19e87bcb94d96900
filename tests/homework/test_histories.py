"""Random terms through the command line, checked after every command against a model.

The model follows docs/lecturer/grading.md, and shares no code with the lecturer's commands.
A failure prints the history that led to it.
"""

import copy
import csv
import io
import math
import os
import random
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

pytestmark = pytest.mark.usefixtures("quick_runs")

SEEDS, STEPS = range(4), 36
NAMES = {"007": "Al Ash", "008": "Bo Elm", "0120": "Cy Fir", "31": "Di Oak", "32": "Ed Yew"}
START = datetime(2025, 6, 2, 9)
CANVAS_DUE = START + timedelta(days=3)
POINTS = {"q1": 2, "q2": 3, "q3": 4, "score": 9, "late": 3}
RIGHT, NEAR, WRONG = "product = a * b", "product = a * b + 1", "product = 0"
Q2 = {
    "def scale(values):\n    return [v * b for v in values]": 3,
    "def scale(values):\n    return [b * values[0]]": 1,
    "def scale(values):\n    return values": 0,
}
STRICT, LENIENT = "product == sum([a] * b)", "product - sum([a] * b) in (0, 1)"


# The model


@dataclass(eq=False)
class Version:
    products: dict = field(default_factory=dict)  # by student
    notebooks: dict = field(default_factory=dict)  # by student, and the class's under None
    lenient: bool = False


@dataclass(eq=False)
class File:
    answers: dict
    version: Version
    stamp: str
    text: str
    sent: datetime
    path: str = ""  # in a download; a file that came by e-mail has none
    time: datetime | None = None  # as far as the lecturer has been shown it
    flagged: bool = False  # Canvas's LATE
    numbers: str | None = None

    def tests(self, student):
        product, answer = self.version.products.get(student), self.answers["q1"]
        right = answer in (RIGHT, f"product = {product}")
        q1 = 2 * (right or (answer == NEAR and self.version.lenient))
        return {"q1": q1, "q2": Q2[self.answers["q2"]], "q3": 0}

    def days_late(self, due):
        if self.time and due:
            return max(0, math.ceil((self.time - due) / timedelta(days=1)))
        return int(self.flagged)


@dataclass
class Student:
    id: str
    files: list = field(default_factory=list)
    counts: File | None = None
    chosen: bool = False
    marks: dict = field(default_factory=dict)  # by question, and the answer it was given to

    def receive(self, file):
        if file in self.files:
            return
        old = self.counts
        self.files.append(file)
        if self.chosen or (old and not file.path):
            return
        if not old or not old.path or file.sent > old.sent:
            self.counts = file

    def answer(self, question):
        if question == "late" or not self.counts:
            return None
        answers = self.counts.answers
        answer = tuple(answers.values()) if question == "score" else answers[question]
        return self.counts.version, answer  # another version asks another question

    def grade(self, due, penalty):
        """The score, and whether it is final."""
        marks = {q: mark for (q, answer), mark in self.marks.items() if answer == self.answer(q)}
        if "score" in marks:
            return marks["score"], True
        if not (file := self.counts):
            return None, False
        seen, own = (
            sum(marks.get(question, points) for question, points in file.tests(id).items())
            for id in (file.stamp, self.id)
        )
        total = own if file.numbers == "own" else seen
        lost = marks.get("late", file.days_late(due) * penalty * 9 / 100)
        waiting = {q for q, _ in self.marks} | ({"q3"} if file.answers["q3"] else set())
        final = waiting <= set(marks) and (seen == own or bool(file.numbers))
        return round(max(0, total - lost), 2), final


# The platforms, the students and the lecturer


def number(text):
    return None if text in ("", "no score") else float(text)


def rows(path):
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Term:
    def __init__(self, classroom, capsys, platform, seed):
        self.platform, self.capsys = platform, capsys
        self.random, self.now, self.log = random.Random(f"{platform} {seed}"), START, []
        self.students = {id: Student(id) for id in list(NAMES)[:3]}
        self.versions, self.due, self.penalty = [Version()], None, 0
        self.uploads, self.downloads, self.made = {id: [] for id in NAMES}, [], []
        self.gradebook, self.theirs = dict.fromkeys(NAMES, ""), set()
        self.scores, self.changes, self.record, self.tags = {}, [], {}, {}
        self.room = classroom(self.roster())
        self.master = self.room.master
        self.collect_notebooks()
        self.command("grade", lambda: self.room.run("grade"))

    def live(self, steps):
        weights = {
            self.upload: 7, self.grade_new: 6, self.grade_old: 2, self.put_aside: 1, self.email: 2,
            self.mark: 6, self.withdraw: 2, self.correct: 1, self.choose_file: 1,
            self.choose_numbers: 2, self.deadline: 2, self.join: 1, self.replace: 1,
            self.export: 4, self.mark_on_platform: 1,
        }  # fmt: skip
        for step in [self.upload] * 2 + self.random.choices([*weights], weights.values(), k=steps):
            self.now += timedelta(hours=self.random.randint(1, 8), minutes=7)
            step()
        self.export()

    def anyone(self, having=lambda student: True):
        return self.random.choice([s for s in self.students.values() if having(s)] or [None])

    def chance(self, probability):
        return self.random.random() < probability

    # After every command

    def command(self, description, run):
        self.log.append(description)
        self.capsys.readouterr()
        assert run() == 0
        said = self.check()
        if self.chance(0.2):
            self.log.append("and again")
            before = self.visible()
            assert run() == 0
            self.check()
            assert self.visible() == before
        return said

    def visible(self):
        patterns = "grades/*.csv", "marks/*", "export/*.csv", "feedback/*/*", "record/files/*"
        return {path: path.read_bytes() for p in patterns for path in self.room.course.glob(p)}

    def grades(self):
        return {id: s.grade(self.due, self.penalty) for id, s in self.students.items()}

    def check(self):
        said, course, grades = "".join(self.capsys.readouterr()), self.room.course, self.grades()
        table = rows(course / "grades/tiny.csv")
        assert {
            r["student"]: (number(r["score"]), r["status"] == "graded") for r in table
        } == grades

        changes = []
        for id, (score, _) in grades.items():
            if self.scores.get(id, score) != score:
                changes.append((id, self.scores[id], score))
            if id in self.scores or score is not None:
                self.scores[id] = score
        told = re.findall(r"^  (\d+) [\w ]+: (no score|\S+) -> (no score|\S+) \(.+\)$", said, re.M)
        assert sorted((id, number(old), number(new)) for id, old, new in told) == sorted(changes)
        listed = rows(course / "grades/tiny-changes.csv")
        earlier, new = listed[: len(self.changes)], listed[len(self.changes) :]
        assert earlier == self.changes
        listed_now = [(row["student"], number(row["old"]), number(row["new"])) for row in new]
        assert sorted(listed_now) == sorted(changes)
        assert all(row["why"] and f"({row['why']})" in said for row in new)
        self.changes = listed

        record = {p: p.read_bytes() for p in (course / "record").rglob("*") if p.is_file()}
        for path, before in self.record.items():
            assert record[path][: len(before) if path.suffix == ".jsonl" else None] == before
        self.record = record
        handed_in = {file.text.encode() for s in self.students.values() for file in s.files}
        assert handed_in <= set(record.values())

        typed = {
            (f"{q}:{s.id}", m) for s in self.students.values() for (q, _), m in s.marks.items()
        }
        sheet = rows(course / "marks/tiny.csv")
        assert {(row["answer_id"], float(row["mark"])) for row in sheet if row["mark"]} == typed
        return said

    # Releasing

    def roster(self):
        lines = [f"{id},{NAMES[id]},s{id}@example.org\n" for id in self.students]
        return "id,name,email\n" + "".join(lines)

    def collect_notebooks(self):
        version = self.versions[-1]
        version.notebooks[None] = self.room.class_notebook("")
        for id in self.students:
            version.notebooks[id] = notebook = self.room.notebook(id)
            product = notebook.numbers["a"] * notebook.numbers["b"]
            assert version.products.setdefault(id, product) == product

    def release(self, *options):
        self.command(
            f"release {options} to {[*self.students]}",
            lambda: self.room.release(self.roster(), *options, assignment=self.master),
        )
        self.collect_notebooks()

    def join(self):
        for id in [id for id in NAMES if id not in self.students][:1]:
            self.students[id] = Student(id)
        self.master = self.room.root / "tiny.md"
        self.master.write_bytes((self.room.course / "assignments/tiny/master.md").read_bytes())
        self.release()

    def replace(self):
        low = 10_000 * len(self.versions)
        self.versions.append(Version())
        self.master = self.room.root / "tiny.md"
        self.master.write_text(self.room.master.read_text().replace("1000, 9999", f"{low}, 99999"))
        self.release("--replace")

    def correct(self):
        n = self.random.randint(1, len(self.versions))
        name = "master.md" if n == len(self.versions) else f"master-{n}.md"
        path, version = self.room.course / "assignments/tiny" / name, self.versions[n - 1]
        old, new = (LENIENT, STRICT) if version.lenient else (STRICT, LENIENT)
        path.write_text(path.read_text().replace(old, new))
        version.lenient = not version.lenient
        self.command(f"grade, with {new} in {name}", lambda: self.room.run("grade"))

    # Handing in

    def work(self, student, stamp, typed):
        """A notebook whose answers differ from those of the student's every other."""
        version = self.random.choice(
            [v for v in self.versions if {student, stamp} <= {*v.products}]
        )
        while True:
            answers = {
                "q1": self.random.choice([RIGHT, NEAR, WRONG, *[None] * 2])
                or f"product = {version.products[stamp]}",
                "q2": self.random.choice([*Q2]),
                "q3": self.random.choice(["", "", "", "Because.", "Since.", "Hence."]),
            }
            if (student, answers) not in self.made:
                break
        self.made.append((student, answers))
        notebook = copy.deepcopy(version.notebooks[None if typed else stamp])
        if typed:
            notebook.set("student-id", f"student_id = {stamp!r}")
        notebook.set("q1-answer", answers["q1"]).set("q2-answer", answers["q2"])
        notebook.set("q3-written", answers["q3"] or "YOUR ANSWER HERE")
        notebook.json["metadata"]["saved"] = len(self.made)
        self.log.append(
            f"{self.now}: {student} solves version {self.versions.index(version) + 1} "
            f"as {stamp} ({'typed' if typed else 'released'}): {answers}"
        )
        return File(answers, version, stamp, notebook.text(), self.now)

    def upload(self):
        id = self.anyone().id
        file = self.work(id, self.anyone().id if self.chance(0.3) else id, self.chance(0.5))
        first, last = NAMES[id].split()
        if self.platform == "Blackboard":
            file.path = f"Tiny_{id}_attempt_{self.now:%Y-%m-%d-%H-%M-%S}_tiny.ipynb"
            file.time = self.now
        elif self.platform == "Canvas":
            file.flagged = self.now > CANVAS_DUE
            late = "LATE_" * file.flagged
            file.path = f"{(last + first).lower()}_{late}6{id}_{900 + len(self.made)}_tiny.ipynb"
        else:
            file.path = f"{NAMES[id]}_7{id}_assignsubmission_file/tiny.ipynb"
        self.uploads[id].append(file)
        self.log.append(f"and uploads {file.path}")

    def email(self):
        """Whoever wrote it, a file that came by e-mail is known only by the id typed into it."""
        student = self.anyone()
        file = self.work(student.id, student.id, typed=True)
        path = self.room.inbox / f"attachment ({len(self.made)}).ipynb"
        path.write_text(file.text, encoding="utf-8")
        os.utime(path, (self.now.timestamp(),) * 2)
        student.receive(file)
        self.command(f"grade {path.name}", lambda: self.room.grade(source=path))

    def put_aside(self):
        """Download everyone's latest upload or, from Blackboard, perhaps every attempt."""
        start = 0 if self.platform == "Blackboard" and self.chance(0.5) else -1
        files = [(id, file) for id, sent in self.uploads.items() for file in sent[start:]]
        path = self.room.root / f"download-{len(self.downloads)}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for _, file in files:
                archive.writestr(zipfile.ZipInfo(file.path, self.now.timetuple()[:6]), file.text)
        os.utime(path, (self.now.timestamp(),) * 2)
        self.downloads.append((path, files))
        self.log.append(f"{self.now}: {path.name} has {[file.path for _, file in files]}")

    def grade(self, path, files):
        for id, file in files:
            self.students[id].receive(file)
        self.command(f"grade {path.name}", lambda: self.room.grade(source=path))

    def grade_new(self):
        self.put_aside()
        self.grade(*self.downloads[-1])

    def grade_old(self):
        if self.downloads:
            self.grade(*self.random.choice(self.downloads))

    # Marking

    def type(self, student, key, mark):
        """Edit the sheet, where a mark's comment finds its row. The next command records it."""
        path, answer_id = self.room.course / "marks/tiny.csv", f"{key[0]}:{student.id}"
        sheet, tag = rows(path), self.tags.setdefault((student.id, key), f"Note {len(self.tags)}")
        version = f"file {student.files.index(student.counts) + 1}" if student.counts else None
        mine = [row for row in sheet if row["answer_id"] == answer_id]
        found = [row for row in mine if row["comment"] == tag]
        found += [row for row in mine if not row["mark"] and row["version"] == version]
        if not found:
            sheet.append(row := {"answer_id": answer_id})
            found = [row]
        found[0].update(mark=mark, comment="" if mark is None else tag)
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            columns = "answer_id", "name", "out_of", "mark", "comment", "answer", "version"
            (writer := csv.DictWriter(file, columns)).writeheader()
            writer.writerows(sheet)
        student.marks[key] = mark
        if mark is None:
            del student.marks[key]
        self.log.append(f"type {mark} for {answer_id} ({found[0].get('version', 'a new row')})")
        if self.chance(0.6):
            self.command("grade", lambda: self.room.run("grade"))

    def mark(self):
        student = self.anyone(lambda student: student.counts or self.chance(0.1))
        if student:
            written = student.counts and student.counts.answers["q3"]
            questions = [*POINTS, *["q3"] * (4 if written else 0)]
            question = self.random.choice(questions) if student.counts else "score"
            mark = self.random.randint(0, 2 * POINTS[question]) / 2
            self.type(student, (question, student.answer(question)), mark)

    def withdraw(self):
        if student := self.anyone(lambda student: student.marks):
            self.type(student, self.random.choice([*student.marks]), None)

    def choose(self, *arguments):
        self.command(f"choose {arguments}", lambda: self.room.run("choose", *arguments))

    def choose_file(self):
        if student := self.anyone(lambda student: student.files):
            n = self.random.randint(0, len(student.files))
            student.counts, student.chosen = [None, *student.files][n], n > 0
            self.choose(student.id, "--file", n or "none")

    def choose_numbers(self):
        if student := self.anyone(lambda s: s.counts and s.counts.stamp != s.id):
            student.counts.numbers = self.random.choice(["seen", "own"])
            self.choose(student.id, "--numbers", student.counts.numbers)

    def deadline(self):
        due = START + timedelta(days=self.random.randint(0, 4), hours=3)
        self.due = None if self.chance(0.15) else due
        self.penalty = self.random.choice([0, 10, 10, 20, 50])
        options = (
            "--due",
            f"{due:%Y-%m-%d %H:%M}" if self.due else "none",
            "--penalty",
            self.penalty,
        )
        self.command(f"grade {options}", lambda: self.room.run("grade", *options))

    # Handing back

    def mark_on_platform(self):
        id = self.anyone().id
        self.gradebook[id] = "B+" if self.platform == "Canvas" and self.chance(0.5) else "8.25"
        self.theirs.add(id)
        self.log.append(f"{id} gets {self.gradebook[id]} on the platform")

    def sheet(self):
        """The platform's sheet, which has the marks in its fifth column."""
        if self.platform == "Blackboard":
            table = [["Last Name", "First Name", "Username", "Student ID"]]
            table[0].append("Tiny [Total Pts: 9 Score] |4711")
        elif self.platform == "Canvas":
            table = [["Student", "ID", "SIS User ID", "Section", "Tiny (11)"]]
            table.append(["    Points Possible", "", "", "", "9.00"])
        else:
            table = [["Identifier", "Full name", "Email address", "Status", "Grade"]]
            table[0] += "Maximum grade", "Grade can be changed"
            table[0] += "Last modified (submission)", "Last modified (grade)"
        for id in self.students:
            (first, last), mark, sent = NAMES[id].split(), self.gradebook[id], self.uploads[id]
            if self.platform == "Blackboard":
                table.append([last, first, id, "", mark])
            elif self.platform == "Canvas":
                table.append([f"{last}, {first}", f"6{id}", id, "S1", mark])
            else:
                status = "Submitted for grading" if sent else "No submission"
                time = f"{sent[-1].sent:%A, %d %B %Y, %I:%M %p}" if sent else "-"
                person = f"Participant 7{id}", NAMES[id], f"s{id}@example.org"
                table.append([*person, status, mark, "9.00", "Yes", time, "-"])
        csv.writer(text := io.StringIO()).writerows(table)
        return text.getvalue()

    def export(self):
        (path := self.room.root / "sheet.csv").write_bytes(self.sheet().encode())
        if self.platform == "Moodle":
            for id, student in self.students.items():
                for file in set(self.uploads[id][-1:]) & set(student.files):
                    file.time = file.sent
        overwrite = self.anyone().id if self.chance(0.2) else None
        options = ["--overwrite", overwrite] if overwrite else []
        said = self.command(f"export {options}", lambda: self.room.run("export", path, *options))

        table = rows(self.room.course / "export/tiny.csv")[-len(self.students) :]
        filled = {id: [*row.values()][4] for id, row in zip(self.students, table, strict=True)}
        uploaded = self.chance(0.8)
        for id, (score, final) in self.grades().items():
            before = self.gradebook[id]
            if final and (id not in self.theirs or id == overwrite):
                assert number(filled[id]) == score
                if before and before != filled[id]:
                    assert re.search(f"{id} .*{re.escape(before)} -> {filled[id]}", said)
                if uploaded:
                    self.gradebook[id] = filled[id]
                    self.theirs.discard(id)
            else:
                assert filled[id] == before
                assert f"{id} {NAMES[id]}" in said


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("platform", ["Blackboard", "Canvas", "Moodle"])
@pytest.mark.slow
def test_a_random_term_agrees_with_the_model(classroom, capsys, platform, seed):
    term = Term(classroom, capsys, platform, seed)
    try:
        term.live(STEPS)
    except AssertionError as error:
        error.add_note("\n".join(["The history:", *term.log, f"in {term.room.course}"]))
        raise
    assert any(student.files for student in term.students.values())
