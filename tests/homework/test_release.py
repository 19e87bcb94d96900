"""Rosters, masters and the course folder."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import openpyxl
import pytest

from bayesviz.cli import main
from bayesviz.lecturer.master import Master
from bayesviz.lecturer.release.roster import read_roster

TINY = Path(__file__).with_name("tiny.md")
CLASS = {"007": "张三", "0120": "O'Neil, Ada"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('id,name\n007,张三\n0120,"O\'Neil, Ada"\n', {}),
        ("Class list, autumn\n\nName;Year; ID \r\n张三;3; 007\r\n;;\r\nO'Neil, Ada;3;0120\r\n", {}),
        ("学号\t姓名\n007\t张三\n0120\tO'Neil, Ada\n", {"id_column": "学号", "encoding": "gbk"}),
        ("No.;Who\n007;张三\n0120;O'Neil, Ada\n", {"id_column": "no.", "name_column": "who"}),
        ("id;First_Name;Last Name\n007;张三;\n0120;O'Neil,;Ada\n", {}),
    ],
)
def test_rosters_as_they_are_exported(tmp_path, text, options):
    (tmp_path / "r.csv").write_bytes(text.encode(options.get("encoding", "utf-8-sig")))
    assert read_roster(tmp_path / "r.csv", **options) == CLASS


def test_a_workbook_roster(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "name"), *CLASS.items(), (20261234567, "Bo")]:
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    assert read_roster(tmp_path / "r.xlsx") == CLASS | {"20261234567": "Bo"}


@pytest.mark.parametrize(
    "bad", ["ada", "ADA", "", "..", "../x", "a/b", "a\\b", "nul", "x.", "=1", "2.02E+11", "x" * 65]
)
def test_a_bad_id_is_refused_by_row(tmp_path, bad):
    (tmp_path / "r.csv").write_text(f"id,name\nada,Ada\n\n{bad},Other\n")
    with pytest.raises(ValueError, match="row 4"):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"number,name\n1,Ada\n", "--id-column: number, name"),
        (b"id,name\n", "no students"),
        ("id,name\n1,张三\n".encode("gbk"), "--encoding gbk"),
    ],
)
def test_an_unusable_roster_names_the_remedy(tmp_path, content, remedy):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=remedy):
        read_roster(tmp_path / "r.csv")


def files(room):
    return {path: path.read_bytes() for path in room.course.rglob("*") if path.is_file()}


def test_a_release_is_valid_holds_no_secret_and_repeats(classroom):
    room = classroom(CLASS)
    before = files(room)
    text = (room.course / "release/007/tiny.ipynb").read_text(encoding="utf-8")
    nbformat.validate(json.loads(text))
    assert not any(word in text for word in ("secret", "31337", "SOLUTION", "HIDDEN", "variant"))
    assert room.notebook("007").numbers != room.notebook("0120").numbers

    assert room.release(CLASS) == 0
    assert files(room) == before
    assert room.release(CLASS, "--replace") == 0
    assert files(room) == before


def test_numbers_depend_on_the_secret(classroom, tmp_path):
    room = classroom(CLASS)
    numbers = set()
    for name in "ab":
        room.course = tmp_path / name
        assert room.release(CLASS) == 0
        numbers.add((room.course / "release/tiny.ipynb").read_bytes())
        assert sys.platform == "win32" or not (room.course / "secret").stat().st_mode & 0o077
    assert len(numbers) == 2


def test_what_was_released_outlives_its_master_and_generator(classroom, quick_runs, monkeypatch):
    room = classroom(["ada"])
    before = room.notebook("ada")
    monkeypatch.setattr(Master, "find", None)
    monkeypatch.setattr(Master, "draw", lambda self, seed: "a = 1111\nb = 2")
    assert room.release(["late"], assignment="tiny") == 0
    assert room.notebook("ada").json == before.json
    (room.course / "secret").unlink()
    room.hand_in("ada.ipynb", before.solve())
    assert room.grade() == 0
    assert [row["score"] for row in room.table().values()] == ["5", ""]


def test_a_release_is_not_changed_by_accident(classroom, tmp_path, capsys):
    room = classroom(CLASS)
    before = files(room)
    changed = tmp_path / "tiny.md"
    changed.write_text(room.master.read_text().replace("Say why", "Say how"))
    assert room.release(CLASS, assignment=changed) == 2
    assert room.release(["7", "120"]) == 2
    assert files(room) == before
    messages = capsys.readouterr().err
    assert "--replace" in messages
    assert "leading zeros" in messages
    assert room.release(CLASS, "--replace", assignment=changed) == 0
    assert "Say how" in room.notebook("007").text()


@pytest.mark.usefixtures("quick_runs")
def test_a_newer_course_format_is_refused(classroom, capsys):
    room = classroom(["ada"])
    assert json.loads((room.course / "course.json").read_text()) == {"format": 2}
    (room.course / "course.json").write_text('{"format": 3}')
    assert (room.grade(), room.release(["ada"])) == (2, 2)
    assert capsys.readouterr().err.count("Upgrade bayesviz") == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("product = a * b", "product = a + b", "solution fails 'the product'"),
        ("product = a * b", "product = 1 / 0", "ZeroDivisionError"),
        ("product > a", "product < a", "is told"),
        ("product = ...", "product = a * b", "blank copy passes"),
        ("(2 points)", "(3 points)", "add up to 2"),
        ("(4 points)", "", "must end like"),
        ('answer="q1"', 'anwser="q1"', "anwser"),
        ('answer="q1"', "answer=q1", "answer"),
        (' answer="q1"', "", "no answer cell"),
        ('written="q3"', "written=q3", "written"),
        ('written="q3"', 'written="q2"', "new name"),
        ('check="q2"', 'check="q1"', "more than one"),
        ("solution\n### END SOLUTION", "solution", "no end solution"),
        ("### BEGIN HIDDEN TESTS", "### HIDDEN", "outside its HIDDEN TESTS"),
        ("### BEGIN SOLUTION\nproduct", "### Begin solution\nproduct", "marker"),
        ("Say why.", "```py\n### BEGIN HIDDEN TESTS\n```", "hidden"),
        ("rng.randint(2, 9)", "rng", "must be a number"),
    ],
)
def test_a_faulty_master_releases_nothing(classroom, tmp_path, capsys, old, new, cause):
    room = classroom(["ada"])
    assert old in room.master.read_text()
    (tmp_path / "quiz.md").write_text(room.master.read_text().replace(old, new))
    assert room.release(["ada"], assignment=tmp_path / "quiz.md") == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not list(room.course.rglob("quiz*"))


def test_a_private_assignment_can_start_from_ours(tmp_path, capsys):
    assert main(["homework", "master", "hw2", str(tmp_path / "quiz.md")]) == 0
    assert main(["homework", "master", "hw1", str(tmp_path / "quiz.md")]) == 2
    assert main(["homework", "check", str(tmp_path / "quiz.md"), "--ids", "2"]) == 0
    assert "full marks on 2 variants" in capsys.readouterr().out


def test_students_need_no_extra():
    script = """
import sys
sys.modules.update(jupytext=None)
from bayesviz.course.homework import visible_check
from bayesviz.cli import main
sys.exit(main(["homework", "check", "hw1"]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 2
    assert "[homework]" in run.stderr


def test_the_master_in_the_manual_works(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/lecturer/assignments.md").read_text(
        encoding="utf-8"
    )
    example = manual.split("````markdown\n")[1].split("````")[0]
    (tmp_path / "quiz.md").write_text(example, encoding="utf-8")
    assert main(["homework", "check", str(tmp_path / "quiz.md"), "--ids", "20"]) == 0


def test_an_unsolvable_draw_is_never_released(classroom, monkeypatch):
    draws = itertools.cycle(["a = 1000\nb = 0.5", "a = 1000\nb = 3"])
    monkeypatch.setattr(Master, "draw", lambda self, seed: next(draws))
    room = classroom(list("abcdefgh"))
    assert [room.notebook(student).numbers for student in "abcdefgh"] == 8 * [{"a": 1000, "b": 3}]


@pytest.mark.needs("git")
def test_a_course_in_the_home_folder_and_in_a_clone(tmp_path):
    """A Windows shell passes ~ on as it is, and its console may have only code page 1252."""
    (tmp_path / "roster.csv").write_text("id,name\n007,Ada\n", encoding="utf-8")
    environment = os.environ | dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path / "home"))
    environment["PYTHONIOENCODING"] = "cp1252"
    release = ["homework", "release", TINY, "--roster", "roster.csv", "--course", "~/x"]
    for _ in range(2):
        command = [sys.executable, "-m", "bayesviz", *release]
        run = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, check=True
        )
        (tmp_path / "roster.csv").write_text("id,name\n008,张三\n", encoding="utf-8")
    assert b"New: 008 " in run.stdout
    assert (tmp_path / "home/x/secret").exists() and not (tmp_path / "~").exists()
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    status = subprocess.check_output(["git", "status", "-s", "-uall", "home/x"], cwd=tmp_path)
    assert status == b""
