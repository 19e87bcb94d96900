"""The student's side: the class's notebook, the last cell, and nbgrader's Validate button."""

import json

import pytest
from nbgrader.validator import Validator

from bayesviz.course.homework import check_notebook
from bayesviz.course.homework.numbers import UnknownIdError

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
    ("typed", "student"),
    [
        ("00731", "00731"),
        (" ALove ", "00731"),
        ("Ada@Example.org", "00731"),
        ("００８４２", "00842"),
    ],
)
def test_an_id_login_or_email_gives_a_student_their_own_numbers(room, capsys, typed, student):
    variables = run(room.class_notebook(typed), "student-id", "numbers")
    assert {name: variables[name] for name in "ab"} == room.notebook(student).numbers
    assert f"a = {variables['a']}" in capsys.readouterr().out


@pytest.mark.parametrize(("typed", "words"), [("", "Type your id"), (731, "'731' is not on the")])
def test_an_unknown_id_gets_a_clear_message(room, typed, words):
    with pytest.raises(UnknownIdError, match=words):
        run(room.class_notebook(typed), "student-id", "numbers")


def test_the_class_notebook_gives_nothing_away(room):
    text = (room.course / "release/tiny.ipynb").read_text(encoding="utf-8")
    assert json.loads(text)["cells"][0]["id"] == "student-id"
    private = [*ROSTER.split(",")[4:-1], "00731", "00842", "secret", "31337", "variant"]
    private += [(room.course / "secret").read_text(), f"a = {room.notebook('00731').numbers['a']}"]
    assert [word for word in private if word in text] == []


def test_a_student_who_joins_late_is_in_the_next_class_notebook(classroom):
    room = classroom(["ada"])
    before = room.notebook("ada").numbers
    room.release(["bob"], assignment="tiny")
    for student, numbers in ("ada", before), ("bob", room.notebook("bob").numbers):
        assert run(room.class_notebook(student), "student-id", "numbers")["a"] == numbers["a"]


def test_a_large_class_is_drawn_in_parallel_and_alike(classroom, capsys):
    students = [f"s{index}" for index in range(30)]
    large = classroom(students)
    assert "30/30" in capsys.readouterr().err
    small = classroom(students[-2:])
    assert large.notebook("s29").numbers == small.notebook("s29").numbers


@pytest.mark.usefixtures("quick_runs")
def test_grading_goes_by_the_typed_id_and_notes_borrowed_numbers(classroom):
    room = classroom(f"{ROSTER}3,Cy,,\n4,Di,,\n")
    room.hand_in("anything.ipynb", room.class_notebook("ALOVE"))
    theirs = room.notebook("00731")
    typed = f"product = {theirs.numbers['a'] * theirs.numbers['b']}"
    room.hand_in("00842/tiny.ipynb", room.class_notebook("alove").set("q1-answer", typed))
    room.hand_in("3/tiny.ipynb", room.class_notebook(""))
    room.hand_in(
        "4.ipynb", room.notebook("4").solve().set("numbers", theirs.cell("numbers")["source"])
    )
    room.grade()
    table = room.table()
    assert [row["score"] for row in table.values()] == ["5", "3", "5", "5"]
    assert ["released to 00731" in row["notes"] for row in table.values()] == [False, True] * 2
    assert "00731" not in room.feedback("00842") + room.feedback("4")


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


def test_the_last_cell_without_a_saved_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    check_notebook("tiny")
    assert "No saved copy of tiny" in capsys.readouterr().out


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
