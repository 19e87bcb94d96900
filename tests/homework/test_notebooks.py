"""The student's side: the class's notebook, the last cell, and nbgrader's Validate button."""

import json
import sys

import pytest
from nbgrader.validator import Validator

from bayesviz.cli.links.colab import ColabBranch
from bayesviz.course.homework import check_notebook
from bayesviz.course.homework._notebook.telling import GRADING
from bayesviz.course.homework.own_numbers import UnknownIdError

ROSTER = "id,name,login,email\n00731,Ada Lovelace,alove,ada@example.org\n00842,张三,zhang,\n"


def run(notebook, *names):
    """The variables after these cells have run, in this order."""
    variables = {}
    for name in names:
        exec("".join(notebook.cell(name)["source"]), variables)
    return variables


@pytest.fixture(scope="module")
def room(classroom):
    return classroom(ROSTER)


@pytest.mark.parametrize(
    ("typed", "student"), [("00731", "00731"), (731, "00731"), (" ００８４２ ", "00842")]
)
def test_an_id_gives_the_numbers_of_the_students_own_notebook(room, capsys, typed, student):
    variables = run(room.class_notebook(typed), "student-id", "numbers")
    assert {name: variables[name] for name in "ab"} == room.notebook(student).numbers
    assert f"a = {variables['a']}" in capsys.readouterr().out


def test_no_id_gets_a_clear_message(room):
    with pytest.raises(UnknownIdError, match="Type your id"):
        run(room.class_notebook(""), "student-id", "numbers")


def test_the_class_notebook_gives_nothing_away(room):
    text = (room.course / "release/tiny.ipynb").read_text(encoding="utf-8")
    assert json.loads(text)["cells"][0]["id"] == "student-id"
    private = [*ROSTER.split(",")[4:-1], "00731", "00842", "secret", "31337", "variant"]
    private += [(room.course / "secret").read_text(), f"a = {room.notebook('00731').numbers['a']}"]
    assert [word for word in private if word in text] == []


def test_the_class_notebook_is_the_same_whoever_is_enrolled(classroom):
    room = classroom(["ada"])
    posted, before = (room.course / "release/tiny.ipynb").read_bytes(), room.notebook("ada").numbers
    seen = run(room.class_notebook("bob"), "student-id", "numbers")
    room.release([*"cdefg", "bob"], assignment="tiny")
    assert (room.course / "release/tiny.ipynb").read_bytes() == posted
    assert (room.notebook("ada").numbers, room.notebook("bob").numbers["a"]) == (before, seen["a"])


def test_a_pool_is_alike_when_it_is_drawn_in_parallel(classroom, monkeypatch):
    alone = classroom(["ada"])
    monkeypatch.setattr("bayesviz.lecturer.release.release._WORTH_WORKERS", -1)
    assert classroom(["ada"]).class_notebook("").json == alone.class_notebook("").json


def worked(room, typed):
    """The class's notebook, with the answer typed in as a number."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(GRADING)
        seen = run(room.class_notebook(typed), "student-id", "numbers")
    return room.class_notebook(typed).set("q1-answer", f"product = {seen['a'] * seen['b']}")


@pytest.mark.usefixtures("quick_runs")
@pytest.mark.parametrize(
    ("typed", "is_own"),
    [("ALove", True), ("ada@example.org", True), ("00713", False), ("Ada Lovelace", False)],
)
def test_work_is_judged_on_the_numbers_that_it_showed(classroom, typed, is_own):
    room = classroom(ROSTER)
    room.hand_in("00731/tiny.ipynb", worked(room, typed))
    room.grade()
    row = room.table()["00731"]
    assert (row["status"], row["score"]) == ("graded", "5")
    assert (row["notes"] == "") if is_own else (repr(typed) in row["notes"])


@pytest.mark.usefixtures("quick_runs")
def test_an_id_that_was_changed_after_the_run_does_not_hide_what_was_seen(classroom):
    room = classroom(ROSTER)
    notebook = worked(room, "zhang").set("student-id", 'student_id = "00731"')
    printed = {
        "output_type": "stream",
        "name": "stdout",
        "text": "Your numbers for tiny, as zhang:\n",
    }
    notebook.cell("numbers")["outputs"] = [printed]
    room.hand_in("00731/tiny.ipynb", notebook)
    room.grade()
    assert (room.table()["00731"]["status"], room.table()["00731"]["score"]) == (
        "needs a choice",
        "5",
    )


@pytest.mark.usefixtures("quick_runs")
def test_a_notebook_from_another_course_is_pointed_out(classroom):
    room, other = classroom(ROSTER), classroom(ROSTER)
    (other.course / "secret").write_text("another")
    other.release(ROSTER, "--replace")
    room.hand_in("00731/tiny.ipynb", other.class_notebook("00731"))
    room.grade()
    assert "from no release in this course" in room.table()["00731"]["notes"]


@pytest.mark.usefixtures("quick_runs")
def test_under_a_classmates_id_the_lecturer_sees_both_scores_and_chooses(classroom, capsys):
    room = classroom(ROSTER)
    room.hand_in("00731/tiny.ipynb", worked(room, "00842"))
    room.grade()
    row = room.table()["00731"]
    assert (row["status"], row["score"]) == ("needs a choice", "5")
    assert "00842. The tests give 5 on the numbers that it shows, and 3 on" in row["notes"]
    assert "an id that is not yours" in room.words("00731")
    assert "00842" not in room.feedback("00731")
    for numbers, score, words in ("own", "3", "on your own"), ("seen", "5", "graded on those"):
        capsys.readouterr()
        assert room.run("choose", "alove", "--numbers", numbers) == 0
        assert f"-> {score} (you chose" in capsys.readouterr().out
        room.grade()
        assert (room.table()["00731"]["status"], room.table()["00731"]["score"]) == (
            "graded",
            score,
        )
        assert words in room.words("00731")
        shown = room.notebook("00731" if numbers == "own" else "00842").numbers
        assert f"a = {shown['a']}" in room.words("00731")


@pytest.fixture
def last_cell(tmp_path, monkeypatch, capsys):
    """What the last cell prints, for a saved notebook and the variables on the screen."""
    monkeypatch.chdir(tmp_path)

    def said(notebook, screen):
        notebook.set("figure-1", "")
        (tmp_path / "my work.ipynb").write_text(notebook.text(), encoding="utf-8")
        capsys.readouterr()
        exec("".join(notebook.cell("hand-in")["source"]), screen)
        return capsys.readouterr().out

    return said


def test_the_last_cell_passes_a_sound_notebook(room, last_cell):
    notebook = room.class_notebook("zhang").set("q3-written", "Because.")
    screen = run(notebook, "student-id", "numbers", "q1-answer", "q2-answer")
    said = last_cell(notebook, screen)
    assert f"q1  product: {screen['product']}\nq2  scale: a function" in said
    assert "✓" in said
    assert "✗" not in said


def test_the_last_cell_finds_what_the_grader_would_not_reproduce(room, last_cell):
    notebook = room.notebook("00731").set("q1-answer", "product = helper")
    notebook.add("q2-check", "helper = a * b", id="mine")
    said = last_cell(notebook, run(notebook, "numbers", "mine", "q1-answer", "q2-answer"))
    assert "`helper` is used before the cell that defines it" in said
    assert "differs from your screen in: product." in said
    assert "Not answered: scale, q3." in said


def test_the_last_cell_says_which_of_two_values_counts(room, last_cell):
    notebook = room.notebook("00731").solve().set("q1-answer", "product = 1")
    notebook.add("q2-check", "product = 2", id="mine")
    said = last_cell(notebook, run(notebook, "q1-answer", "q2-answer", "mine"))
    assert "product: 1\n" in said
    assert "Changed after the next question begins: product." in said


def test_the_last_cell_claims_text_elsewhere_only_if_there_is_some(room, last_cell):
    notebook = room.notebook("00731").solve()
    screen = run(notebook, "numbers", "q1-answer", "q2-answer")
    assert "elsewhere" not in last_cell(notebook, screen)
    assert "text elsewhere" in last_cell(notebook.add("q1-check", "Because.", "markdown"), screen)


def test_the_last_cell_accepts_an_answer_above_its_blank(room, last_cell):
    notebook = room.notebook("00731").solve().set("q1-answer", "product = ...")
    notebook.add("text-2", "product = 7", id="mine").add("q3-written", "# Because.")
    said = last_cell(notebook, run(notebook, "numbers", "mine", "q1-answer", "q2-answer"))
    assert "product: 7\n" in said
    assert "✗" not in said


def test_the_last_cell_without_a_saved_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    check_notebook("tiny")
    assert "No saved copy of tiny" in capsys.readouterr().out


def test_the_last_cell_on_colab_asks_for_a_download(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "google.colab", object())
    check_notebook("tiny")
    assert "Download .ipynb" in capsys.readouterr().out


@pytest.mark.usefixtures("quick_runs")
def test_the_cell_for_colab_is_no_part_of_a_student_s_work(classroom):
    room = classroom(["ada", "bob"])
    for student in "ada", "bob":
        file = room.course / "release" / student / "tiny.ipynb"
        ColabBranch("https://github.com/me/fork", "HEAD").add_cell(file)
    solved, untouched = room.notebook("ada").solve(), room.notebook("bob")
    for student, notebook in ("ada", solved), ("bob", untouched):
        assert "pip" in "".join(notebook.cell("colab")["source"])
        for cell in notebook.cells:
            del cell["id"]  # as Colab does
        room.hand_in(f"{student}.ipynb", notebook)
    assert room.grade() == 0
    ada, bob = room.table().values()
    assert (ada["q1"], ada["q2"], ada["notes"]) == ("2", "3", "")
    assert "pip" not in room.words("ada")
    assert bob["status"] == "blank"


def test_validate_fails_unanswered_work_and_passes_answered_work(classroom, tmp_path):
    room = classroom(["ada"])
    (tmp_path / "tiny.md").write_text(room.master.read_text().replace("raise RuntimeError", "str"))
    room.release(["ada"], "--replace", assignment=tmp_path / "tiny.md")
    notebook = room.notebook("ada").set("q3-written", "Because.")

    def failures():
        (tmp_path / "tiny.ipynb").write_text(notebook.text(), encoding="utf-8")
        found = Validator().validate(str(tmp_path / "tiny.ipynb"))
        return [one["raw_error"].strip() for kind in found.values() for one in kind]

    assert failures() == [
        "product: Not attempted yet: product has no value.",
        "Before you hand in:\n✗ Not answered: product, scale.",
    ]
    notebook.solve()
    assert failures() == []
