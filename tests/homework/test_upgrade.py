"""Course folders that the two earlier releases really wrote, upgraded in mid-term.

`tiny` came from Moodle, `quiz` (a copy of it) from Blackboard, and `hw2` from Canvas. In `tiny`:

| Student | Story |
|---|---|
| 007 | A Chinese notebook with a pasted picture, in the second release |
| bo | q2 is overridden |
| cy | Changed q3 after it was marked |
| di, ed | A damaged file, and two different files |
| flo | Has not handed in yet |
| gus | A comment, and no mark yet |
| hal | Worked on bo's numbers |
| ivy, jo | Late, as an export learnt. jo's penalty is waived, and ivy typed an e-mail |
| kim | No file, and marks for work on paper |
| lee | Two files, of which one was chosen. The mark was raised after the export |
"""

import contextlib
import csv
import io
import itertools
import json
import os
import re
import shutil
import time
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pytest

from bayesviz.cli import main
from bayesviz.lecturer.grade import autograder, grade
from bayesviz.lecturer.record.entries import MasterText, Settings
from bayesviz.lecturer.record.folder import Course
from bayesviz.lecturer.record.journal import Record
from bayesviz.lecturer.record.upgrade import BACKUP

from .conftest import TINY, Classroom, Notebook

FIRST, SECOND = "64b3453", "f571cf0"
ASSIGNMENTS = "tiny", "quiz", "hw2"
SCALE = "def scale(values):\n    return [b * v for v in values]"
second_only = pytest.mark.parametrize("term", [SECOND], indirect=True)


class Term(Classroom):
    """A folder of format 1, with what its own release wrote in `old` and `before`."""

    def __init__(self, root, made_by):
        self.root, self.course, self.inbox = root, root / "course", root / "inbox"
        self.made_by, self.downloads = made_by, Path(__file__).with_name(f"format-1-{made_by}")
        self.inbox.mkdir(parents=True)
        with zipfile.ZipFile(self.downloads / "course.zip") as archive:
            for entry in archive.infolist():
                written = time.mktime((*entry.date_time, 0, 0, -1))
                os.utime(archive.extract(entry, self.course), (written, written))
        self.before = contents(self.course)
        self.old = {name: self.grades(name) for name in ASSIGNMENTS}

    def do(self, *arguments):
        """Run a command that must succeed, and return all that it says."""
        said = io.StringIO()
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            code = main(["homework", *map(str, [*arguments, "--course", self.course])])
        assert code == 0, said.getvalue()
        return said.getvalue()

    def upgrade(self):
        return self.do("choose", "tiny", "007")

    def regrade(self, name, download):
        return self.do("grade", name, self.downloads / f"{name}-{download}.zip", "--jobs", 1)

    def grades(self, name="tiny"):
        """The table without its notes."""
        rows = self.table(f"grades/{name}.csv")
        return {s: {k: v for k, v in row.items() if k != "notes"} for s, row in rows.items()}

    def record(self, name="tiny"):
        return Record(Course(self.course), name)

    def numbers(self, student):
        return json.loads(self.before["assignments/tiny/students.json"])[student]["numbers"]

    def out(self, student, typed=None, file="tiny.ipynb"):
        """A notebook from before the upgrade, with the old numbers' right answer typed in."""
        path, numbers = self.root / "out.ipynb", {}
        path.write_bytes(self.before[f"release/{file}" if typed else f"release/{student}/{file}"])
        exec(self.numbers(student), {}, numbers)
        notebook = Notebook(path, numbers=False).set("q2-answer", SCALE)
        notebook.set("q1-answer", f"product = {numbers['a'] * numbers['b']}")
        return notebook.set("student-id", f"student_id = {typed!r}") if typed else notebook

    def dated_download(self, day, hour, files):
        with zipfile.ZipFile(path := self.root / "download.zip", "w") as archive:
            for name, notebook in files.items():
                archive.writestr(
                    zipfile.ZipInfo(name, (2025, 10, day, hour, 0, 0)), notebook.text()
                )
        return path

    def mark(self, answer_id, mark, name="tiny"):
        path = self.course / "marks" / f"{name}.csv"
        rows = read_rows(path.read_bytes())
        [row for row in rows if row["answer_id"] == answer_id][-1]["mark"] = mark
        write_rows(path, rows)

    def export(self, name, rows):
        write_rows(self.root / "sheet.csv", rows)
        said = self.do("export", name, self.root / "sheet.csv", *["--scale"] * (name == "hw2"))
        return said, read_rows((self.course / "export" / f"{name}.csv").read_bytes())


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def read_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def changes(said):
    found = re.findall(r"^  (\S+) .*?: (\S+) -> (no score|\S+) \((.+)\)$", said, re.M)
    return {student: (old, new, why) for student, old, new, why in found}


def backup(term):
    with zipfile.ZipFile(term.course / BACKUP) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(params=[FIRST, SECOND])
def term(request, tmp_path):
    return Term(tmp_path, request.param)


@pytest.fixture(scope="module", params=[FIRST, SECOND])
def upgraded(request, tmp_path_factory):
    """Only to be read."""
    term = Term(tmp_path_factory.mktemp("term"), request.param)
    term.said = term.upgrade()
    return term


def test_every_score_survives_or_its_change_is_told(upgraded):
    expected = json.loads(json.dumps(upgraded.old))
    expected["tiny"]["cy"] |= {"status": "needs marking", "score": "5", "q3": ""}
    expected["tiny"]["kim"]["status"] = "graded"  # the first release left it missing
    assert {name: upgraded.grades(name) for name in ASSIGNMENTS} == expected
    told = changes(upgraded.said)
    assert {student: change[:2] for student, change in told.items()} == {"cy": ("7", "5")}
    assert "q3 has changed since you gave it 2" in told["cy"][2]
    [logged] = upgraded.table("grades/tiny-changes.csv").values()
    assert (logged["student"], logged["old"], logged["new"]) == ("cy", "7", "5")


def test_marks_and_comments_survive(upgraded):
    for name in ASSIGNMENTS:
        path = f"marks/{name}.csv"
        old, new = read_rows(upgraded.before[path]), read_rows(contents(upgraded.course)[path])
        typed = [[(r["answer_id"], r["mark"], r["comment"]) for r in rows] for rows in (old, new)]
        assert set(typed[0]) <= set(typed[1])
    comments = {"007": "很好", "bo": "Half the idea.", "gus": "See me.", "kim": "On paper."}
    assert all(comment in upgraded.words(student) for student, comment in comments.items())
    assert "Because, says gus." in upgraded.words("gus")


def test_what_the_lecturer_was_told_survives(upgraded):
    notes = {student: row["notes"] for student, row in upgraded.table().items()}
    assert "can't be read" in notes["di"]
    assert "a.ipynb" in notes["ed"] and "b.ipynb" in notes["ed"]
    assert "was released to bo" in notes["hal"]
    assert "draft.ipynb" in notes["lee"]
    assert notes["0120"] == ""
    assert "Not among" not in str(upgraded.table("grades/quiz.csv"))


@second_only
def test_settings_languages_pictures_and_strays_survive(term):
    term.upgrade()
    assert term.record().settings() == Settings(True, "2025-10-02T23:59:00", 10)
    assert term.record("hw2").settings() == Settings(penalty=10)
    assert "The secret model answer." in term.words("0120")
    assert "Late by 2 days. Points taken off: 1.8." in term.words("ivy")
    pages = contents(term.course)
    for page in "feedback/007/tiny.html", "feedback/007/hw2.html":
        assert b'lang="zh' in term.before[page] and b'lang="zh' in pages[page]
    assert 'lang="en' in term.feedback("0120")
    assert b"data:image/png;base64,iVBOR" in pages["feedback/007/tiny.html"]
    assert b"data:image/png;base64,iVBOR" in pages["marks/tiny-answers.html"]
    assert b"notes.txt" in pages["grades/tiny-summary.html"]
    term.release(["new"], assignment="tiny")
    assert (term.course / "release/new/tiny.zh.ipynb").exists()


def test_our_hints_are_added_once(upgraded):
    path = "assignments/hw2/master.md"
    old, new = upgraded.before[path].decode(), contents(upgraded.course)[path].decode()
    assert ("hint=" in old) == ("given=" in old) == (upgraded.made_by == SECOND)
    assert (new == old) == (upgraded.made_by == SECOND)
    record = upgraded.record("hw2")
    assert [text.text for text in record.all(MasterText)] == [new]
    assert all(part.hint for part in record.master().parts)
    assert record.master().questions[3].given
    page = contents(upgraded.course)["feedback/007/hw2.html"].decode()
    assert ("Hint" if upgraded.made_by == FIRST else "提示") in page


@pytest.mark.parametrize("term", [FIRST], indirect=True)
@pytest.mark.parametrize("options", [[], ["--replace"]], ids=["to add students", "afresh"])
def test_releasing_the_lecturers_old_file_again_keeps_its_conditions(term, options, monkeypatch):
    monkeypatch.setattr("bayesviz.lecturer.release.release.POOL", 2)
    (own := term.root / "hw2.md").write_bytes(term.before["assignments/hw2/master.md"])
    assert term.release(["new"], *options, assignment=own) == 0
    assert term.record("hw2").master().questions[3].given == "k > 1"


def test_the_backup_is_the_folder_as_it_was(upgraded):
    assert backup(upgraded) == upgraded.before
    assert BACKUP in upgraded.said
    now = contents(upgraded.course)
    kept = [path for path in upgraded.before if path.startswith(("release/", "secret", "export/"))]
    assert all(now[path] == upgraded.before[path] for path in kept)
    assert not [path for path in now if path.startswith("results/") or "students.json" in path]
    assert b"*" in now[".gitignore"].splitlines()


@second_only
def test_a_folder_that_was_restored_in_place_and_used_is_backed_up_again(term):
    term.upgrade()
    shutil.unpack_archive(term.course / BACKUP, term.course)
    table = term.course / "grades/quiz.csv"
    table.write_bytes(table.read_bytes().replace(b"Not among", b"Since graded, not among"))
    restored = contents(term.course)
    term.upgrade()
    assert all(backup(term)[path] == restored[path] for path in [*term.before, "record/tiny.jsonl"])
    [earlier] = term.course.glob("backup-of-format-1-*.zip")
    assert earlier.read_bytes() == restored[BACKUP]


@pytest.mark.usefixtures("quick_runs")
@pytest.mark.parametrize("action", ["release", "grade", "export", "gradescope"])
@second_only
def test_any_command_upgrades_and_only_once(term, action):
    (term.root / "roster.csv").write_text("id\nnew\n")
    more = {
        "release": ["--roster", term.root / "roster.csv"],
        "export": [term.downloads / "tiny-worksheet.csv"],
    }
    first, second = (term.do(action, "tiny", *more.get(action, [])) for _ in range(2))
    assert "Upgraded" in first and list(changes(first)) == ["cy"]
    assert "Upgraded" not in second and not changes(second)
    assert backup(term) == term.before
    assert all(term.grades(name) == term.old[name] for name in ("quiz", "hw2"))


@second_only
@pytest.mark.slow
@pytest.mark.needs("bubblewrap")
def test_it_survives_an_interruption_at_any_step(term, monkeypatch):
    def without_the_rest(term):  # one assignment has every kind of step
        for name in "quiz", "hw2":
            shutil.rmtree(term.course / "assignments" / name)
        term.before = contents(term.course)
        return term

    def interrupting(step):
        def wrapped(*arguments, **options):
            is_page = "feedback" in str(arguments[-1]) and "007" not in str(arguments[-1])
            if not is_page and next(countdown) == 0:
                raise KeyboardInterrupt
            return step(*arguments, **options)

        return wrapped

    without_the_rest(term).upgrade()
    for steps in itertools.count():
        cut, said = without_the_rest(Term(term.root / str(steps), SECOND)), io.StringIO()
        countdown = itertools.count(steps, -1)
        with monkeypatch.context() as patch, contextlib.redirect_stdout(said):
            for owner, step in (os, "replace"), (os, "fsync"), (shutil, "rmtree"):
                patch.setattr(owner, step, interrupting(getattr(owner, step)))
            with contextlib.suppress(KeyboardInterrupt):
                cut.run("choose", "007")
        if next(countdown) >= 0:
            break
        assert list(changes(said.getvalue() + cut.do("grade", "tiny"))) == ["cy"], steps
        assert cut.table() == term.table(), steps
        assert cut.table("marks/tiny.csv") == term.table("marks/tiny.csv"), steps
        assert len(cut.table("grades/tiny-changes.csv")) == 1, steps
        assert backup(cut) == cut.before, steps
    assert steps > 10


@pytest.mark.usefixtures("quick_runs")
def test_the_old_download_again_keeps_marks_and_fills_in_the_files(term):
    term.upgrade()
    expected = term.grades()
    expected["hal"] |= {"status": "needs a choice", "score": "6", "q1": "2"}  # on the numbers seen
    said = term.regrade("tiny", "moodle-2")
    assert term.grades() == expected
    assert {student: change[:2] for student, change in changes(said).items()} == {"hal": ("4", "6")}
    record = term.record()
    for student in "007", "0120", "bo", "cy", "di", "gus", "hal", "ivy", "jo":
        [file] = record.files(student).values()
        assert record.course.kept(file.kept).exists()
    assert all(file.kept for file in record.files("lee").values())
    term.do("choose", "tiny", "hal", "--numbers", "own")
    assert term.grades()["hal"] == term.old["tiny"]["hal"]


@pytest.mark.usefixtures("quick_runs")
def test_an_older_download_does_not_replace_later_work(term):
    term.regrade("quiz", "blackboard-1")
    assert term.grades("quiz") == term.old["quiz"]
    term.regrade("quiz", "blackboard-2")
    assert term.grades("quiz") == term.old["quiz"]
    assert all(file.kept for file in term.record("quiz").files("0120").values())
    term.regrade("tiny", "moodle-1")
    assert "A longer answer" in term.words("cy")


@pytest.mark.usefixtures("quick_runs")
def test_a_download_that_was_waiting_at_the_upgrade_is_newer(term):
    newer = term.out("bo").set("q3-written", "Because, says bo.")
    download = term.dated_download(7, 9, {"Bo Fry_503_assignsubmission_file/tiny.ipynb": newer})
    assert "older" not in term.do("grade", "tiny", download)
    row = term.table()["bo"]
    assert [row[column] for column in ("status", "q2", "q3")] == ["needs marking", "3", "2.5"]
    assert "q2 has changed since you gave it 1" in row["notes"]


@pytest.mark.usefixtures("quick_runs")
def test_those_who_were_waiting_can_be_settled(term):
    term.upgrade()
    term.mark("q3:cy", "4")
    term.mark("q3:gus", "1")
    term.hand_in("di.ipynb", term.out("di"))
    term.hand_in("ed.ipynb", term.out("ed"))
    assert term.grade() == 0
    rows = [term.grades()[student] for student in ("cy", "gus", "di", "ed")]
    assert [(row["status"], row["score"]) for row in rows] == [("graded", s) for s in "9655"]


@pytest.mark.usefixtures("quick_runs")
def test_one_of_two_old_files_can_be_chosen(term):
    term.regrade("tiny", "moodle-2")
    assert term.grades()["ed"]["status"] == "ambiguous"
    files = term.record().files("ed").values()
    [right] = [file.number for file in files if file.kept and file.path.endswith("a.ipynb")]
    term.do("choose", "tiny", "ed", "--file", right)
    assert [term.grades()["ed"][column] for column in ("status", "score")] == ["needs marking", "5"]


@pytest.mark.slow
@pytest.mark.needs("bubblewrap")
def test_a_real_assignment_is_graded_again_in_real_kernels(term):
    term.upgrade()
    told, expected = changes(term.regrade("hw2", "canvas")), term.old["hw2"]
    if term.made_by == FIRST:  # |k - 1| is right, now that the test knows that k > 1
        assert told.pop("0120") == ("28", "30", "this version of bayesviz graded it again")
        expected["0120"] |= {"score": "30", "q4": "4"}
    assert not told
    assert term.grades("hw2") == expected
    assert len(term.record("hw2").all(MasterText)) == 1


@pytest.mark.usefixtures("quick_runs")
@pytest.mark.parametrize("since", ["nothing", "a late joiner", "a new version"])
def test_notebooks_that_are_out_are_graded_on_their_old_numbers(term, since):
    if since == "a late joiner":
        assert term.release(["new"], assignment="tiny") == 0
        assert (term.course / "release/flo/tiny.ipynb").read_bytes() == term.before[
            "release/flo/tiny.ipynb"
        ]
    elif since == "a new version":
        changed = TINY.read_text().replace("1000, 9999", "10, 99").replace("[a] * b", "[a] * b, 1")
        (term.root / "tiny.md").write_text(changed.replace("= a * b", "= a * b + 1"))
        assert term.release(["flo"], "--replace", assignment=term.root / "tiny.md") == 0
    term.hand_in("a.ipynb", term.out("flo"))
    if term.made_by == SECOND:
        term.hand_in("b.ipynb", term.out("di", typed="UDI@example.org"))
        term.hand_in("c.ipynb", term.out("ed", typed="ed", file="tiny.zh.ipynb"))
    if since == "a late joiner":
        term.hand_in("d.ipynb", term.notebook("new").solve())
    assert term.grade() == 0
    new = ["flo", *["di", "ed"] * (term.made_by == SECOND), *["new"] * (since == "a late joiner")]
    rows = term.grades()
    assert [(rows[s]["status"], rows[s]["score"]) for s in new] == [("graded", "5")] * len(new)
    assert all(rows[s] == term.old["tiny"][s] for s in ("007", "bo", "hal", "ivy", "jo", "lee"))


@pytest.mark.usefixtures("quick_runs")
def test_an_old_notebook_that_lost_its_stamp_is_graded_on_its_old_numbers(term):
    assert term.release(["new"], assignment="tiny") == 0
    term.hand_in("flo.ipynb", term.out("flo").unstamped())
    assert term.grade() == 0
    assert term.grades()["flo"]["score"] == "5"


@pytest.mark.usefixtures("quick_runs")
@second_only
def test_a_sealed_notebook_whose_id_was_cleared_is_graded_on_its_old_numbers(term):
    assert term.release(["new"], assignment="tiny") == 0
    term.hand_in("flo.ipynb", term.out("flo", typed="flo").set("student-id", 'student_id = ""'))
    assert term.grade() == 0
    assert term.grades()["flo"]["score"] == "5"


@second_only
@pytest.mark.parametrize("typed", ["flo", "FLO", "uflo@example.org"])
def test_the_sealed_notebook_gives_the_same_numbers(term, typed):
    seen, released = {"student_id": typed}, {}
    exec("".join(term.out("flo", typed).cell("numbers")["source"]), seen)
    exec(term.numbers("flo"), {}, released)
    assert (seen["a"], seen["b"]) == (released["a"], released["b"])


def test_a_notebook_that_is_out_still_runs(term):
    typed = "uflo@example.org" if term.made_by == SECOND else None
    notebook = term.out("flo", typed).set("q3-written", "Because.")
    notebook.cells[:] = [c for c in notebook.cells if "raise Runtime" not in "".join(c["source"])]
    term.hand_in("tiny.ipynb", notebook)
    ran = nbformat.reads(notebook.text(), 4)
    nbclient.execute(ran, cwd=term.inbox, timeout=120)
    said = {c.id: "".join(o.get("text", "") for o in c.get("outputs", [])) for c in ran.cells}
    assert "Nothing looks wrong" in said["q1-check"]
    assert "✗" not in "".join(said.values())
    assert ("the grader will see what you see" in said[ran.cells[-1].id]) == bool(typed)


@second_only
def test_a_second_export_updates_our_marks_and_keeps_the_platforms(term):
    sheet = read_rows(term.before["export/tiny.csv"])
    next(row for row in sheet if row["Full name"] == "Bo Fry")["Grade"] = "6.50"
    term.mark("q3:007", "4")
    term.mark("q3:bo", "3")
    said, rows = term.export("tiny", sheet)
    marks = {row["Full name"]: row["Grade"] for row in rows}
    assert [marks[name] for name in ("张三", "Bo Fry", "Cy Twombly")] == ["9", "6.50", "7"]
    assert "--overwrite bo" in said
    assert [marks[name] for name in ("Ivy Lane", "Jo March")] == ["7.2", "9"]
    assert marks["Lee Wong"] == "8.5"  # the platform had our 8


@second_only
def test_a_second_export_updates_our_scaled_marks(term):
    term.mark("q7:007", "4", "hw2")
    _, rows = term.export("hw2", read_rows(term.before["export/hw2.csv"]))
    assert [row["Homework 2 (77)"] for row in rows[1:]] == ["52", "60", "50", ""]


@second_only
def test_an_export_whose_column_was_named_by_hand_is_known_by_its_scores(term):
    path = term.course / "export/hw2.csv"
    path.write_text(path.read_text("utf-8").replace("Homework 2", "Shapes"), "utf-8")
    sheet = read_rows(term.before["export/hw2.csv"])
    sheet[1]["Homework 2 (77)"] = "25"
    term.mark("q7:007", "4", "hw2")
    assert "25 -> 52" in term.export("hw2", sheet)[0]


@second_only
def test_a_mark_that_the_old_export_only_passed_on_is_not_ours(term):
    sheet = read_rows(term.before["export/tiny.csv"])
    next(row for row in sheet if row["Full name"] == "Gus Hart")["Grade"] = "5"
    write_rows(term.course / "export/tiny.csv", sheet)
    term.mark("q3:gus", "1")
    assert "--overwrite gus" in term.export("tiny", sheet)[0]


@pytest.mark.needs("bubblewrap")
def test_an_upload_after_the_graded_file_does_not_make_it_late(term):
    worksheet = term.downloads.with_name(f"format-1-{SECOND}") / "tiny-worksheet.csv"
    sheet = read_rows(worksheet.read_bytes())
    sheet[1]["Last modified (submission)"] = "Wednesday, 8 October 2025, 9:00 AM"
    term.do("grade", "tiny", "--due", "2025-10-02", "--penalty", 10)
    said, rows = term.export("tiny", sheet)
    assert [rows[1]["Grade"], rows[9]["Grade"]] == ["9", "7.2"]
    assert "Download the work" in said


@pytest.mark.usefixtures("quick_runs")
def test_gradescope_grades_an_old_notebook(term, monkeypatch):
    monkeypatch.setattr(autograder, "ConfinedKernels", grade.ConfinedKernels)
    monkeypatch.setattr(autograder.confine, "obstacle", lambda: "")
    term.do("gradescope", "tiny")
    top = term.root / "autograder"
    shutil.unpack_archive(term.course / "export/tiny-autograder.zip", top / "source")
    (top / "submission").mkdir()
    notebook = term.out("flo", "uflo@example.org" if term.made_by == SECOND else None)
    (top / "submission/work.ipynb").write_text(notebook.text(), encoding="utf-8")
    about = {"users": [{"email": "uflo@example.org", "id": 8, "name": "Flo Reed"}]}
    (top / "submission_metadata.json").write_text(json.dumps(about))
    autograder.run(top)
    results = json.loads((top / "results/results.json").read_text(encoding="utf-8"))
    assert [test["score"] for test in results["tests"]] == [2, 1, 2]
