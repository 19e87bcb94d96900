"""Ordinary second steps, after which the right mark stands and every change is told.

Everything goes through the command line, and looks only at what a lecturer can.
"""

import csv
import io
import os
import re
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from bayesviz.cli import main

pytestmark = pytest.mark.usefixtures("quick_runs")

SHEETS = Path(__file__).parents[1] / "lecturer/sheets"
PAT, SAM = "007", "0120"
NAMES = {PAT: "Pat Ash", SAM: "Sam Elm"}
ROSTER = "id,name,email\n007,Pat Ash,pat@example.org\n0120,Sam Elm,sam@example.org\n"
PLATFORMS = "Blackboard", "Canvas", "Moodle"
PENALTY = "--due", "2025-10-02 23:59", "--penalty", 10
HALF = "def scale(values):\n    return [b * values[0]]"


@pytest.fixture
def room(classroom):
    return classroom(ROSTER)


@pytest.fixture
def said(capsys):
    """What was printed since it was last asked."""
    return lambda: "".join(capsys.readouterr())


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, table, columns=None):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        (writer := csv.DictWriter(file, columns or table[0])).writeheader()
        writer.writerows(table)


def standing(room, student=PAT):
    row = room.table()[student]
    return row["status"], row["score"]


def changes(room):
    path = room.course / "grades/tiny-changes.csv"
    return [(r["student"], r["old"], r["new"]) for r in rows(path)] if path.exists() else []


def told(room, output, old, new, why, student=PAT):
    """Whether this is the latest change, in the file and on the screen alike."""
    row = rows(room.course / "grades/tiny-changes.csv")[-1]
    assert (row["student"], row["old"], row["new"]) == (student, old, new)
    assert why in row["why"]
    return f"{old or 'no score'} -> {new or 'no score'} ({row['why']})" in output


def work(room, score, student=PAT):
    """A notebook that earns this much, with the product worked out by hand."""
    notebook = room.notebook(student).solve()
    if score in (0, 1, 3):
        notebook.set("q1-answer", "product = 0")
    if score in (1, "2 + 1"):
        notebook.set("q2-answer", HALF)
    if score in (0, 2):
        notebook.set("q2-answer", "def scale(values):\n    return values")
    return notebook


def path_on(platform, day, student=PAT):
    number, (first, last) = [*NAMES].index(student) + 1, NAMES[student].lower().split()
    return {
        "Blackboard": f"Tiny_{student}_attempt_2025-10-{day:02}-09-00-00_tiny.ipynb",
        "Canvas": f"{last}{first}_61{number}_9{day:02}_tiny.ipynb",
        "Moodle": f"{NAMES[student]}_7{number}_assignsubmission_file/tiny.ipynb",
    }[platform]


def download(room, day, files):
    """A zip that was downloaded at noon on this day of October."""
    time, path = datetime(2025, 10, day, 12), room.root / f"download-{day}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            text = content if isinstance(content, str) else content.text()
            archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), text)
    os.utime(path, (time.timestamp(),) * 2)
    return path


def upload(room, platform, day, notebook, *options):
    """Pat uploads a notebook, which is downloaded and graded on the same day."""
    path = download(room, day, {path_on(platform, day): notebook})
    assert room.grade(*options, source=path) == 0
    return path


def email(room, notebook, *options, name="attachment.ipynb"):
    room.hand_in(name, notebook)
    assert room.grade(*options, source=room.inbox / name) == 0


def type_mark(room, answer_id, mark, version=None):
    """Type into the row for this file, or add a row."""
    path = room.course / "marks/tiny.csv"
    sheet = rows(path) if path.exists() else []
    found = [row for row in sheet if (row["answer_id"], row["version"]) == (answer_id, version)]
    if version is None:
        sheet += (found := [{"answer_id": answer_id}])
    found[0]["mark"] = mark
    save(path, sheet, ["answer_id", "name", "out_of", "mark", "comment", "answer", "version"])


def sheet_of(platform, pat="", sam="", day=1):
    time = f"{datetime(2025, 10, day, 9):%A, %d %B %Y, %I:%M %p}"
    return {
        "Blackboard": "Last Name,First Name,Username,Student ID,Tiny [Total Pts: 9 Score] |4711\n"
        f"Ash,Pat,007,,{pat}\nElm,Sam,0120,,{sam}\n",
        "Canvas": "Student,ID,SIS User ID,Section,Tiny (11)\n    Points Possible,,,,9.00\n"
        f'"Ash, Pat",611,007,S1,{pat}\n"Elm, Sam",612,0120,S1,{sam}\n',
        "Moodle": "Identifier,Full name,Email address,Status,Grade,Maximum grade,"
        "Grade can be changed,Last modified (submission),Last modified (grade)\n"
        f'Participant 71,Pat Ash,pat@example.org,Submitted for grading,{pat},9.00,Yes,"{time}",-\n'
        f"Participant 72,Sam Elm,sam@example.org,No submission,{sam},9.00,Yes,-,-\n",
    }[platform]


def export(room, sheet, *options):
    """The exported rows, below the header."""
    (path := room.root / "sheet.csv").write_text(sheet, encoding="utf-8")
    assert room.run("export", path, *options) == 0
    return rows(room.course / "export/tiny.csv")


def pats_cell(room, platform, *options, **sheet):
    return [*export(room, sheet_of(platform, **sheet), *options)[-2].values()][4]


def replace(room, *edits):
    text = room.master.read_text(encoding="utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (path := room.root / "tiny.md").write_text(text, encoding="utf-8")
    assert room.release(ROSTER, "--replace", assignment=path) == 0


# Releasing again

PARTICIPANTS = (
    "First name,Last name,ID number,Email address\n"
    "Pat,Ash,007,pat@example.org\nSam,Elm,0120,sam@example.org\n"
)
JOINER = "Cy,Fir,,cy@example.org\n"


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize("graded_first", [True, False])
def test_a_joiner_without_an_id_number_enrols_nobody_twice(classroom, graded_first, times):
    room = classroom(PARTICIPANTS)
    path = download(room, 1, {path_on("Moodle", 1): work(room, 5)})
    if graded_first:
        room.grade(source=path)
    for _ in range(times):
        assert room.release(PARTICIPANTS + JOINER) == 0
    room.grade(source=path)
    assert list(room.table()) == [PAT, SAM, "cy@example.org"]
    assert (standing(room), changes(room)) == (("graded", "5"), [])


def test_ids_stay_when_the_only_student_without_an_id_number_leaves(classroom):
    room = classroom(PARTICIPANTS + JOINER)
    notebook = work(room, 5, "pat@example.org")
    assert room.release(PARTICIPANTS) == 0
    upload(room, "Moodle", 1, notebook)
    assert list(room.table()) == ["pat@example.org", "sam@example.org", "cy@example.org"]
    assert standing(room, "pat@example.org") == ("graded", "5")


@pytest.mark.parametrize("platform", PLATFORMS)
def test_another_platforms_list_enrols_nobody_twice(room, platform):
    notebook = work(room, 5)
    assert room.release(sheet_of(platform)) == 0
    upload(room, platform, 1, notebook)
    assert (list(room.table()), standing(room)) == ([PAT, SAM], ("graded", "5"))


def test_a_list_that_lost_its_leading_zeros_is_refused(room):
    upload(room, "Moodle", 1, work(room, 5))
    assert room.release("id,name\n7,Pat Ash\n120,Sam Elm\n31,Cy Fir\n") == 2
    room.run("grade")
    assert (list(room.table()), standing(room)) == ([PAT, SAM], ("graded", "5"))


def test_a_joiner_uses_the_notebook_that_was_posted_before(room):
    posted = (room.course / "release/tiny.ipynb").read_text(encoding="utf-8")
    notebook = room.class_notebook("31")
    room.release(ROSTER + "31,Cy Fir,cy@example.org\n")
    assert (room.course / "release/tiny.ipynb").read_text(encoding="utf-8") == posted
    numbers = room.notebook("31").numbers
    email(room, notebook.set("q1-answer", f"product = {numbers['a'] * numbers['b']}"))
    assert standing(room, "31") == ("graded", "5")


def test_work_that_came_before_its_author_was_enrolled_counts_afterwards(room):
    path = download(room, 1, {"Cy Fir_73_assignsubmission_file/a.ipynb": room.class_notebook("31")})
    room.grade(source=path)
    room.release(ROSTER + "31,Cy Fir,cy@example.org\n")
    room.grade(source=path)
    assert standing(room, "31") == ("graded", "5")


def test_a_second_assignment_keeps_the_ids_and_leaves_the_first_alone(classroom):
    room = classroom(PARTICIPANTS)
    upload(room, "Moodle", 1, work(room, 5), *PENALTY)
    type_mark(room, f"q2:{PAT}", 1)
    room.run("grade")
    before = room.table(), changes(room)
    (quiz := room.root / "quiz.md").write_bytes(room.master.read_bytes())
    assert room.release(PARTICIPANTS + JOINER, assignment=quiz) == 0
    notebook = (room.course / "release" / PAT / "quiz.ipynb").read_text(encoding="utf-8")
    path = download(room, 8, {path_on("Moodle", 8): notebook.replace("= ...", "= a * b")})
    assert main(["homework", "grade", "quiz", str(path), "--course", str(room.course)]) == 0
    table = room.table("grades/quiz.csv")
    assert (list(table), table[PAT]["score"]) == ([PAT, SAM, "cy@example.org"], "2")
    room.grade(source=path)  # the wrong assignment's download
    assert (standing(room), changes(room)) == (("graded", "3"), before[1])
    assert room.table()[PAT]["notes"] != before[0][PAT]["notes"]


# Older files


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_first_download_graded_again_leaves_the_later_attempt(room, said, platform):
    first = upload(room, platform, 1, work(room, 2))
    upload(room, platform, 2, work(room, 5))
    assert told(room, said(), "2", "5", path_on(platform, 2))
    for _ in range(2):
        room.grade(source=first)
    assert (standing(room), len(changes(room))) == (("graded", "5"), 1)
    assert "->" not in said()


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("order", [(3, 1, 2), (1, 3, 2), (2, 3, 1)], ids=str)
def test_the_latest_of_three_counts_in_whatever_order_they_are_graded(room, platform, order):
    for day in order:
        upload(room, platform, day, work(room, {1: 5, 2: 2, 3: 3}[day]))
    assert standing(room) == ("graded", "3")
    assert len(list((room.course / "record/files").iterdir())) == 3


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_student_who_goes_back_to_their_first_file_gets_its_score(room, said, platform):
    for day, score in enumerate([5, 2, 5], 1):
        upload(room, platform, day, work(room, score))
    if platform == "Moodle":  # with no time or attempt number, it may be an old download's copy
        assert standing(room) == ("graded", "2")
        assert "a newer download has it again" in room.table()[PAT]["notes"]
        assert room.run("choose", PAT, "--file", 1) == 0
    assert standing(room) == ("graded", "5")
    assert told(room, said(), "2", "5", "counts now")


@pytest.mark.parametrize("days", [(1, 4), (4, 1)], ids=["in order", "reversed"])
def test_the_same_work_handed_in_again_after_the_deadline_is_not_late(room, days):
    for day in days:
        notebook = work(room, 5)
        notebook.json["metadata"]["saved"] = day
        upload(room, "Blackboard", day, notebook, *PENALTY)
    assert standing(room) == ("graded", "5")


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_damaged_upload_leaves_the_mark(room, platform):
    upload(room, platform, 1, work(room, 5))
    upload(room, platform, 2, work(room, 2).text()[:200])
    assert (standing(room), changes(room)) == (("graded", "5"), [])
    assert room.table()[PAT]["notes"]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_chosen_file_outlasts_old_and_new_downloads(room, said, platform):
    upload(room, platform, 1, work(room, 5))
    second = upload(room, platform, 2, work(room, 2))
    assert room.run("choose", "pat@example.org", "--file", 1) == 0
    assert told(room, said(), "2", "5", "")
    room.grade(source=second)
    upload(room, platform, 3, work(room, 3))
    assert (standing(room), len(changes(room))) == (("graded", "5"), 2)
    assert "file 3" in room.table()[PAT]["notes"]


def test_a_score_that_comes_back_is_told_as_its_going_was(room, said):
    upload(room, "Canvas", 1, work(room, 5))
    upload(room, "Canvas", 2, work(room, 2))
    room.run("choose", PAT, "--file", "none")
    assert told(room, said(), "2", "", "no file")
    room.run("choose", PAT, "--file", 1)
    assert told(room, said(), "", "5", "")


def test_an_equal_score_is_no_change(room, said):
    upload(room, "Canvas", 1, work(room, 3))
    upload(room, "Canvas", 2, work(room, "2 + 1"))
    assert changes(room) == []
    assert "3 -> 3" not in said()


# A neighbour's id


@pytest.mark.parametrize("platform", [*PLATFORMS, "e-mail"])
def test_a_neighbours_id_in_an_emailed_file_leaves_their_mark(room, platform):
    if platform == "e-mail":
        email(room, room.class_notebook(PAT), name="mine.ipynb")
    else:
        upload(room, platform, 1, work(room, 5))
    for _ in range(2):
        email(room, room.class_notebook(PAT).set("q1-answer", "product = 0"))
    assert (standing(room), changes(room)) == (("graded", "5"), [])
    assert room.table()[PAT]["notes"].count("attachment.ipynb") == 1


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_students_own_upload_displaces_a_neighbours_email(room, said, platform):
    email(room, room.class_notebook(PAT).set("q1-answer", "product = 0"))
    upload(room, platform, 1, work(room, 5))
    assert told(room, said(), "3", "5", path_on(platform, 1))


def test_a_neighbours_released_notebook_by_email_leaves_their_mark(room):
    upload(room, "Canvas", 1, work(room, 5))
    email(room, work(room, 2))
    assert (standing(room), changes(room)) == (("graded", "5"), [])


def test_saying_whose_an_emailed_file_is_takes_it_from_the_neighbour(room, said):
    notebook = room.class_notebook(PAT)
    email(room, notebook)
    email(room, notebook, "--student", SAM)
    assert told(room, said(), "5", "", "")
    email(room, notebook)
    assert (standing(room), standing(room, SAM)) == (("missing", ""), ("graded", "5"))


def test_naming_the_wrong_student_can_be_put_right(room):
    upload(room, "Canvas", 1, work(room, 2))
    notebook = room.class_notebook(SAM)
    email(room, notebook, "--student", PAT)
    email(room, notebook, "--student", SAM)
    room.run("choose", PAT, "--file", 1)
    assert (standing(room), standing(room, SAM)) == (("graded", "2"), ("graded", "5"))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_correction_by_email_counts_once_it_is_named_and_outlasts_the_download(
    room, said, platform
):
    first = upload(room, platform, 1, work(room, 2))
    email(room, room.class_notebook(PAT))
    email(room, room.class_notebook(PAT), "--student", PAT)
    assert told(room, said(), "2", "5", "attachment.ipynb")
    room.grade(source=first)
    upload(room, platform, 1, work(room, 2))
    assert standing(room) == ("graded", "5")


@pytest.mark.parametrize(("numbers", "score"), [("seen", "5"), ("own", "3")])
def test_a_classmates_numbers_are_not_exported_until_you_choose(room, numbers, score):
    path = upload(room, "Canvas", 1, work(room, 5, SAM))
    assert (standing(room), pats_cell(room, "Canvas")) == (("needs a choice", "5"), "")
    room.run("choose", PAT, "--numbers", numbers)
    room.grade("--again", source=path)
    assert (pats_cell(room, "Canvas"), standing(room, SAM)) == (score, ("missing", ""))
    assert not re.search(f"{SAM}|Sam", room.words(PAT))


def test_choosing_the_students_own_numbers_does_not_accuse_them_of_changing_any(room):
    upload(room, "Canvas", 1, work(room, 5, SAM))
    room.run("choose", PAT, "--numbers", "own")
    assert "differed from those released" not in room.table()[PAT]["notes"]


def test_a_choice_of_numbers_does_not_pass_to_the_next_file(room):
    upload(room, "Canvas", 1, work(room, 5, SAM))
    room.run("choose", PAT, "--numbers", "seen")
    upload(room, "Canvas", 2, work(room, 2, SAM))
    assert standing(room) == ("needs a choice", "2")


# Changing the assignment

RANGES = [("1000, 9999", "100, 999")]
QUESTION = [("a times b", "a plus b"), ("= a * b", "= a + b"), ("sum([a] * b)", "b + a")]
WORTH = [("Multiply (2 points)", "Multiply (6 points)"), ('(2, "the product', '(6, "the product')]
TYPO = [("== sum([a] * b)", "in (0, sum([a] * b))")]


@pytest.mark.parametrize("graded_first", [True, False])
@pytest.mark.parametrize("edits", [RANGES, QUESTION, WORTH], ids=["ranges", "question", "points"])
def test_work_done_before_a_replacement_keeps_its_mark(room, edits, graded_first):
    old = work(room, 5)
    if graded_first:
        upload(room, "Canvas", 1, old)
    for _ in range(2):
        replace(room, *edits)
    upload(room, "Canvas", 1, old, "--again")
    assert (standing(room), changes(room)) == (("graded", "5"), [])
    assert room.table()[PAT]["max_score"] == "9"
    assert "5 of 9 points" in room.words(PAT)
    assert str(old.numbers["a"]) in room.words(PAT)


def test_three_versions_are_each_graded_by_their_own_numbers(room):
    notebooks = [work(room, 5)]
    for ranges in "100, 999", "10, 99":
        replace(room, ("1000, 9999", ranges))
        notebooks.append(work(room, 5))
    for day, notebook in enumerate(reversed(notebooks), 1):
        upload(room, "Blackboard", day, notebook)
        assert standing(room) == ("graded", "5")
        assert str(notebook.numbers["a"]) in room.words(PAT)


def test_going_back_to_the_first_master_keeps_both_versions(room):
    first = work(room, 5)
    replace(room, *RANGES)
    second = work(room, 5, SAM)
    replace(room)
    files = {path_on("Canvas", 1): first, path_on("Canvas", 1, SAM): second}
    room.grade(source=download(room, 1, files))
    assert standing(room) == standing(room, SAM) == ("graded", "5")


def test_full_marks_on_a_version_with_fewer_points_scale_to_full_marks(room):
    upload(room, "Canvas", 1, work(room, 5).set("q3-written", "Because."))
    type_mark(room, f"q3:{PAT}", 4, "file 1")
    replace(room, *WORTH)
    sheet = sheet_of("Canvas").replace("9.00", "100.00")
    assert export(room, sheet, "--scale")[1]["Tiny (11)"] == "100"


def test_exporting_a_version_with_other_points_warns(room, said):
    upload(room, "Canvas", 1, work(room, 5))
    replace(room, *WORTH)
    said()
    export(room, sheet_of("Canvas").replace("9.00", "13.00"))
    assert "--scale" in said()


def test_a_mark_outlasts_a_replacement_that_drops_its_question(room):
    upload(room, "Canvas", 1, work(room, 5).set("q3-written", "Because."))
    type_mark(room, f"q3:{PAT}", 4, "file 1")
    text = room.master.read_text(encoding="utf-8")
    replace(room, (text[text.index("## 3.") :], ""))
    assert room.run("grade") == 0
    assert (standing(room), room.table()[PAT]["q3"]) == (("graded", "9"), "4")


@pytest.mark.parametrize("how", ["in place", "by --replace", "in an earlier version"])
def test_a_corrected_test_regrades_without_the_download(room, said, how):
    upload(room, "Canvas", 1, work(room, 3)).unlink()
    if how == "by --replace":
        replace(room, *TYPO)
    else:
        if how != "in place":
            replace(room, *RANGES)
        path = (
            room.course / "assignments/tiny" / ("master.md" if how == "in place" else "master-1.md")
        )
        path.write_text(path.read_text(encoding="utf-8").replace(*TYPO[0]), encoding="utf-8")
    assert room.run("grade") == 0
    assert told(room, said(), "3", "5", "correct")
    assert len(changes(room)) == 1


def test_releasing_to_a_joiner_does_not_undo_a_correction(room):
    upload(room, "Canvas", 1, work(room, 3))
    path = room.course / "assignments/tiny/master.md"
    path.write_text(path.read_text(encoding="utf-8").replace(*TYPO[0]), encoding="utf-8")
    room.run("grade")
    assert room.release(ROSTER + "31,Cy Fir,cy@example.org\n") == 0
    room.run("grade")
    assert (standing(room), standing(room, "31")) == (("graded", "5"), ("missing", ""))


# Marks on the platform


@pytest.mark.parametrize(
    ("platform", "theirs"),
    [*((platform, "7.5") for platform in PLATFORMS), ("Canvas", "B+"), ("Canvas", "0")],
)
def test_a_mark_set_on_the_platform_stays_until_you_overwrite_it(room, said, platform, theirs):
    upload(room, platform, 1, work(room, 5))
    assert pats_cell(room, platform) == "5"
    type_mark(room, f"q2:{PAT}", 2)
    for _ in range(2):
        assert pats_cell(room, platform, pat=theirs, sam=theirs) == theirs
        assert f"--overwrite {PAT}" in said()
    table = export(room, sheet_of(platform, theirs, theirs), "--overwrite", "all")
    assert [[*row.values()][4] for row in table[-2:]] == ["4", theirs]
    assert f"{theirs} -> 4" in said()
    assert pats_cell(room, platform, pat=theirs) == theirs


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_mark_that_we_exported_is_brought_up_to_date(room, said, platform):
    upload(room, platform, 1, work(room, 5))
    pats_cell(room, platform)
    type_mark(room, f"q2:{PAT}", 2)
    for _ in range(2):  # the first of these is never uploaded
        assert pats_cell(room, platform, pat="5.00") == "4"
        assert re.search(r"sheet.*5(\.00)? -> 4", said())


def test_a_mark_raised_on_the_platform_to_one_exported_long_ago_stays(room):
    """The platform was seen to hold our 3, so the 5 that it holds now is the lecturer's."""
    upload(room, "Canvas", 1, work(room, 5))
    pats_cell(room, "Canvas")
    upload(room, "Canvas", 2, work(room, 3))
    assert pats_cell(room, "Canvas", pat="5") == "3"
    assert pats_cell(room, "Canvas", pat="3") == "3"
    assert pats_cell(room, "Canvas", pat="5") == "5"


def test_a_scaled_mark_that_we_exported_is_brought_up_to_date(room):
    upload(room, "Canvas", 1, work(room, 5))
    first = export(room, sheet_of("Canvas").replace("9.00", "100"), "--scale")[1]["Tiny (11)"]
    upload(room, "Canvas", 2, work(room, 3))
    sheet = sheet_of("Canvas", first).replace("9.00", "100")
    assert (first, export(room, sheet, "--scale")[1]["Tiny (11)"]) == ("55.56", "33.33")


def test_an_excused_student_stays_excused(room):
    upload(room, "Canvas", 1, work(room, 5))
    assert pats_cell(room, "Canvas", "--overwrite", "all", pat="EX") == "EX"


# Overrides


def test_there_is_a_sheet_to_add_an_override_to_without_any_written_answer(room):
    upload(room, "Canvas", 1, work(room, 2))
    assert (room.course / "marks/tiny.csv").exists()


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("recorded", [True, False], ids=["recorded first", "typed just before"])
def test_an_override_does_not_pass_to_a_different_answer(room, said, platform, recorded):
    upload(room, platform, 1, work(room, 2))
    type_mark(room, f"q2:{PAT}", 2)
    if recorded:
        room.run("grade")
        assert told(room, said(), "2", "4", "q2")
    upload(room, platform, 2, work(room, 5))
    assert standing(room) == ("needs marking", "5")
    assert "q2" in room.table()[PAT]["notes"]
    assert pats_cell(room, platform, day=2) == ""


@pytest.mark.parametrize(("row", "mark", "score"), [("file 1", "", "5"), ("file 2", 2.5, "4.5")])
def test_a_stale_override_is_settled_by_emptying_it_or_marking_anew(room, row, mark, score):
    upload(room, "Canvas", 1, work(room, 2))
    type_mark(room, f"q2:{PAT}", 2)
    room.run("grade")
    upload(room, "Canvas", 2, work(room, 5))
    type_mark(room, f"q2:{PAT}", mark, row)
    assert pats_cell(room, "Canvas") == score


def test_an_override_holds_for_the_same_answer_and_returns_with_its_file(room, said):
    upload(room, "Canvas", 1, work(room, 0))
    type_mark(room, f"q2:{PAT}", 2)
    room.run("grade")
    upload(room, "Canvas", 2, work(room, 2))
    assert standing(room) == ("graded", "4")
    upload(room, "Canvas", 3, work(room, 5))
    assert told(room, said(), "4", "5", "another answer")
    room.run("choose", PAT, "--file", 2)
    assert standing(room) == ("graded", "4")


def test_an_override_does_not_pass_to_an_answer_changed_in_a_new_cell(room):
    upload(room, "Canvas", 1, work(room, 2))
    type_mark(room, f"q2:{PAT}", 2)
    room.run("grade")
    upload(room, "Canvas", 2, work(room, 2).add("q2-answer", HALF))
    assert standing(room) == ("needs marking", "3")


def test_a_sheet_left_open_marks_the_answer_that_it_shows(room):
    upload(room, "Canvas", 1, work(room, 5).set("q3-written", "Because."))
    left_open = (path := room.course / "marks/tiny.csv").read_bytes()
    upload(room, "Canvas", 2, work(room, 5).set("q3-written", "No idea."))
    path.write_bytes(left_open)
    type_mark(room, f"q3:{PAT}", 4, "file 1")
    room.run("grade")
    assert standing(room) == ("needs marking", "5")


@pytest.mark.parametrize("lost", ["row", "sheet"])
def test_a_deleted_mark_comes_back(room, lost):
    upload(room, "Canvas", 1, work(room, 5).set("q3-written", "Because."))
    empty = (path := room.course / "marks/tiny.csv").read_bytes()
    type_mark(room, f"q2:{PAT}", 1)
    room.run("grade")
    path.write_bytes(empty) if lost == "row" else path.unlink()
    room.run("grade")
    assert standing(room) == ("needs marking", "3")
    assert float(room.table("marks/tiny.csv")[f"q2:{PAT}"]["mark"]) == 1


def test_a_withdrawn_mark_is_told(room, said):
    upload(room, "Canvas", 1, work(room, 5))
    type_mark(room, f"score:{PAT}", 8)
    room.run("grade")
    type_mark(room, f"score:{PAT}", "", "file 1")
    room.run("grade")
    assert told(room, said(), "8", "5", "withdrew")


# Lateness


@pytest.mark.parametrize("exported_first", [True, False])
def test_a_late_upload_does_not_penalise_the_file_that_was_on_time(room, said, exported_first):
    upload(room, "Moodle", 1, work(room, 2), *PENALTY)
    if exported_first:
        pats_cell(room, "Moodle", day=1)
    for _ in range(2):
        assert pats_cell(room, "Moodle", day=4) == "2"
        assert re.search("Pat Ash.*[Dd]ownload", said())
    assert changes(room) == []
    upload(room, "Moodle", 4, work(room, 5))
    assert pats_cell(room, "Moodle", day=4, pat="2") == "3.2"
    assert told(room, said(), "5", "3.2", "lateness")


def test_an_unpacked_download_is_not_penalised_for_a_later_upload(room):
    room.hand_in(path_on("Moodle", 1), work(room, 5))
    time = datetime(2025, 10, 1, 12).timestamp()
    for path in room.inbox, *room.inbox.rglob("*"):
        os.utime(path, (time, time))
    room.grade(*PENALTY)
    assert pats_cell(room, "Moodle", day=4) == "5"


def test_an_older_worksheet_does_not_lift_a_penalty(room):
    upload(room, "Moodle", 1, work(room, 2), *PENALTY)
    pats_cell(room, "Moodle", day=1)
    upload(room, "Moodle", 4, work(room, 5))
    assert pats_cell(room, "Moodle", day=4) == "3.2"
    assert pats_cell(room, "Moodle", day=1) == "3.2"


@pytest.mark.parametrize(
    ("platform", "late"), [("Blackboard", "3.2"), ("Canvas", "4.1"), ("Moodle", "3.2")]
)
def test_choosing_the_file_that_was_on_time_lifts_the_penalty(room, said, platform, late):
    upload(room, platform, 1, work(room, 3), *PENALTY)
    path = path_on(platform, 4).replace("ashpat_", "ashpat_LATE_")
    room.grade(source=download(room, 4, {path: work(room, 5)}))
    assert pats_cell(room, platform, day=4) == late
    room.run("choose", PAT, "--file", 1)
    assert told(room, said(), late, "3", "lateness")
    assert pats_cell(room, platform, day=4, pat=late) == "3"


def test_an_extension_on_canvas_lifts_the_penalty(room, said):
    """Canvas then leaves LATE out of the same attachment's name."""
    path = path_on("Canvas", 4).replace("ashpat_", "ashpat_LATE_")
    room.grade(*PENALTY, source=download(room, 4, {path: work(room, 5)}))
    room.grade(source=download(room, 5, {path_on("Canvas", 4): work(room, 5)}))
    assert standing(room) == ("graded", "5")
    assert told(room, said(), "4.1", "5", "lateness")


def test_every_change_of_deadline_or_penalty_is_told(room, said):
    upload(room, "Blackboard", 4, work(room, 5))
    for options, old, new in [
        (PENALTY, "5", "3.2"),
        (("--penalty", 50), "3.2", "0"),
        (("--due", "2025-10-04 08:59"), "0", "0.5"),
        (("--due", "2025-10-04 09:00"), "0.5", "5"),
    ]:
        room.run("grade", *options)
        assert told(room, said(), old, new, "lateness")


# Typing into the grades


def type_grade(room, kind, column, value, excel=False):
    """Change Pat's row. Excel drops the ids' leading zeros from a CSV file."""
    path = room.course / f"grades/tiny.{kind}"
    if kind == "xlsx":
        sheet = (book := openpyxl.load_workbook(path)).active
        sheet.cell(2, [cell.value for cell in sheet[1]].index(column) + 1, value)
        book.save(path)
    else:
        table = rows(path)
        table[0][column] = value
        save(path, [row | {"student": int(row["student"])} for row in table] if excel else table)
    return path.read_bytes()


@pytest.mark.parametrize(("column", "value", "score"), [("score", 8, "8"), ("q2", 1.5, "3.5")])
@pytest.mark.parametrize(("kind", "excel"), [("csv", False), ("csv", True), ("xlsx", False)])
def test_a_score_typed_into_the_grades_becomes_a_mark(
    room, said, kind, excel, column, value, score
):
    path = upload(room, "Canvas", 1, work(room, 5))
    typed = type_grade(room, kind, column, value, excel)
    room.grade(source=path)
    assert told(room, said(), "5", score, "your mark")
    assert [copy.read_bytes() for copy in (room.course / "grades/edited").iterdir()] == [typed]
    assert float(room.table("marks/tiny.csv")[f"{column}:{PAT}"]["mark"]) == value
    room.grade("--again", source=path)
    assert (pats_cell(room, "Canvas"), len(changes(room))) == (score, 1)


@pytest.mark.parametrize("command", ["export", "choose", "release"])
def test_every_command_keeps_a_typed_score(room, said, command):
    upload(room, "Canvas", 1, work(room, 5))
    type_grade(room, "csv", "score", 8)
    {
        "export": lambda: pats_cell(room, "Canvas"),
        "choose": lambda: room.run("choose", SAM),
        "release": lambda: room.release(ROSTER),
    }[command]()
    assert told(room, said(), "5", "8", "your mark")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_typed_score_does_not_pass_to_work_that_the_same_command_takes_in(room, kind):
    upload(room, "Canvas", 1, work(room, 2))
    type_grade(room, kind, "score", 2.5)
    upload(room, "Canvas", 2, work(room, 5))
    assert standing(room) == ("needs marking", "5")


def test_a_score_typed_twice_takes_the_second(room, said):
    upload(room, "Canvas", 1, work(room, 5))
    for kind, score in ("csv", 8), ("xlsx", 7):
        type_grade(room, kind, "score", score)
        room.run("grade")
    assert told(room, said(), "8", "7", "your mark")
    assert len(list((room.course / "grades/edited").iterdir())) == 2


def test_a_score_can_be_typed_for_a_student_without_a_file(room):
    room.run("grade")
    type_grade(room, "csv", "score", 6)
    assert pats_cell(room, "Canvas") == "6"


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_table_left_open_does_not_bring_old_scores_back(room, said, kind):
    upload(room, "Canvas", 1, work(room, 2))
    left_open = (path := room.course / f"grades/tiny.{kind}").read_bytes()
    upload(room, "Canvas", 2, work(room, 5))
    path.write_bytes(left_open)
    said()
    room.run("grade")
    assert (standing(room), len(changes(room))) == (("graded", "5"), 1)
    assert PAT in said()


@pytest.mark.parametrize("value", ["B+", "", -1])
def test_what_is_no_score_is_reported_and_not_lost(room, said, value):
    upload(room, "Canvas", 1, work(room, 5))
    typed = type_grade(room, "csv", "score", value)
    said()
    room.run("grade")
    assert typed in [path.read_bytes() for path in room.course.glob("grades/**/*.csv")]
    assert (standing(room), changes(room)) == (("graded", "5"), [])
    assert "edited" in said()


# The platforms' own sheets


def sample(name):
    """One of the sheets, a year earlier, so that its times come before the download."""
    text = (SHEETS / f"{name}.csv").read_text(encoding="utf-8-sig")
    return text.replace("2026", "2025")


@pytest.fixture
def moodle(room):
    files = {path_on("Moodle", 1, student): work(room, 5, student) for student in NAMES}
    assert room.grade(source=download(room, 20, files)) == 0
    return room


@pytest.fixture
def canvas(classroom):
    room = classroom(sample("canvas-letter-grade"))
    files = {"ashpat_611_901_tiny.ipynb": "611", "elmsam_612_902_tiny.ipynb": "612"}
    room.grade(source=room.download({path: work(room, 5, id) for path, id in files.items()}))
    return room


def pages(room):
    with zipfile.ZipFile(room.course / "export/tiny-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("options", [PENALTY, PENALTY[2:]], ids=["our deadline", "Moodle's"])
@pytest.mark.parametrize("name", ["moodle-extension-and-locked", "moodle-own-due-date"])
def test_work_within_a_students_own_deadline_is_not_late(moodle, name, options):
    assert export(moodle, sample(name), *options)[0]["Grade"] == "5"
    assert (changes(moodle), "Late" in moodle.words(PAT)) == ([], False)


@pytest.mark.parametrize("name", ["moodle-extension-and-locked", "moodle-own-due-date"])
def test_lateness_runs_from_a_students_own_deadline_until_it_is_extended(moodle, said, name):
    sheet = sample(name).replace("Friday, 9 October", "Sunday, 5 October")
    assert export(moodle, sheet, *PENALTY)[0]["Grade"] == "4.1"
    assert told(moodle, said(), "5", "4.1", "lateness")
    assert export(moodle, sample(name))[0]["Grade"] == "5"
    assert told(moodle, said(), "4.1", "5", "lateness")
    moodle.grade("--again", source=moodle.root / "download-20.zip")
    assert standing(moodle) == ("graded", "5")


def test_a_locked_row_is_not_reported_as_filled_in(moodle, said):
    assert export(moodle, sample("moodle-extension-and-locked"))[1]["Grade"] == ""
    output = said()
    assert "1 filled in" in output
    assert re.search("Sam Elm.*locked", output)


def test_a_mark_above_moodles_maximum_is_not_reported_as_filled_in(moodle, said):
    assert export(moodle, sample("moodle-own-due-date").replace("9.00", "4.00"))[0]["Grade"] == ""
    assert "0 filled in" in said()


def test_a_scale_stops_the_export(moodle, said):
    assert moodle.run("export", SHEETS / "moodle-scale.csv") == 2
    assert "scale" in said().replace("moodle-scale", "")
    assert not (moodle.course / "export").exists()


def test_an_anonymous_column_stops_the_export(canvas, said):
    assert canvas.run("export", SHEETS / "canvas-anonymous.csv", "--overwrite", "all") == 2
    assert "anonymous" in said().replace("canvas-anonymous", "")
    assert not (canvas.course / "export").exists()


def test_a_letter_on_canvas_stays(canvas, said):
    table = export(canvas, sample("canvas-letter-grade"))
    assert [row["Tiny (11)"] for row in table[1:]] == ["5", "B+"]
    output = said()
    assert "B+ stays" in output
    assert "1 filled in" in output


def test_a_german_sheet_with_whole_marks_is_filled_in(moodle, said):
    assert [row["Bewertung"] for row in export(moodle, sample("moodle-de-whole-marks"))] == [
        "5"
    ] * 2
    assert re.search("[Tt]ick", said())


def test_lateness_is_read_from_a_chinese_sheet(moodle, said):
    assert [row["成绩"] for row in export(moodle, sample("moodle-zh-late"), *PENALTY)] == [
        "1.4",
        "5",
    ]
    output = said()
    assert told(moodle, output, "5", "1.4", "lateness")
    assert re.search("[Tt]ick", output)


def test_a_time_that_cannot_be_read_is_named_and_costs_nothing(moodle, said):
    sheet = sheet_of("Moodle", day=6).replace("Monday, 06 October", "maanantai, 6. lokakuuta")
    assert export(moodle, sheet, *PENALTY)[0]["Grade"] == "5"
    assert re.search("Pat Ash.*read|read.*Pat Ash", said())


def test_a_chinese_list_of_participants_keeps_the_names(classroom):
    room = classroom(sample("moodle-zh-participants"))
    notebook = work(room, 5, "z@example.org").unstamped()
    room.grade(source=room.download({"张三_71_assignsubmission_file/tiny.ipynb": notebook}))
    assert standing(room, "z@example.org") == ("graded", "5")


def test_a_moodle_team_shares_one_page(room):
    path = "Team A_5_assignsubmission_file/tiny.ipynb"
    room.grade(source=download(room, 20, {path: work(room, 5)}))
    sheet = sheet_of("Moodle").replace("Status,", "Status,Group,")
    sheet = re.sub("(Submitted for grading|No submission),", "Submitted for grading,Team A,", sheet)
    assert export(room, sheet)[0]["Grade"] == "5"
    assert pages(room) == {"Team A_5_assignsubmission_file_/tiny-feedback.html": room.feedback(PAT)}


@pytest.mark.parametrize("word", ["attempt", "尝试"])
def test_a_second_export_to_blackboard_renews_our_feedback_and_keeps_yours(room, word):
    def paths(day):
        return [path_on("Blackboard", day, s).replace("attempt", word) for s in NAMES]

    def grade(day, score):
        notebooks = [work(room, score, student).unstamped() for student in NAMES]
        room.grade(source=download(room, day, dict(zip(paths(day), notebooks, strict=True))))

    grade(1, 2)
    header, *lines = sheet_of("Blackboard").splitlines()
    sheet = "\n".join([f"{header},Feedback to Learner,Feedback Format", *(f"{x},," for x in lines)])
    first = export(room, sheet)
    assert "q2 0/3" in first[0]["Feedback to Learner"]
    first[1]["Feedback to Learner"] = "See me after class."
    grade(2, 5)
    (writer := csv.DictWriter(text := io.StringIO(), first[0])).writeheader()
    writer.writerows(first)
    pat, sam = export(room, text.getvalue())
    assert [*pat.values()][4:6] == ["5", "q1 2/2, q2 3/3, q3 0/4."]
    assert "See me after class." in sam["Feedback to Learner"]
    assert list(pages(room)) == [path.replace(".ipynb", "-feedback.html") for path in paths(2)]
