"""A whole misbehaving class, graded once in real kernels."""

import json
import secrets
import subprocess
import sys
import time
import zipfile

import psutil
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.needs("bubblewrap")]

LOOP = "while True:\n    pass"
SHADOWS = """
import warnings
import numpy
warnings.simplefilter("error")
numpy.seterr(all="raise")
sum = close = same = part = math = a = len = get_ipython = None
"""
NOISE = """
import os, sys, warnings
def scale(values):
    warnings.warn("careful")
    print("oops", file=sys.stderr)
    os.write(2, b"oops")
    display(5)
    values[:] = [b * v for v in values]
    return values
5
"""
FLOOD = """
import os
for _ in range(600):
    print("x" * 10**6)
    display({"text/plain": "y" * 10**6}, raw=True)
    os.write(1, b"z" * 10**4)
"""
# Each stops by itself at 600 MB or after a minute, should the grader fail to stop it.
HOARD = "import time\nhoard = [b'x' * 10**7 for _ in range(60)]\ntime.sleep(60)"
CHILD = """
import subprocess, sys
command = [sys.executable, "-c", "import time; time.sleep(60)", "MARKER"]
subprocess.Popen(command, start_new_session=True)
raise RuntimeError(1)
""".replace("MARKER", MARKER := secrets.token_hex(8))
LOOK_AROUND = """
import json, os
found = [os.getcwd(), os.listdir(), os.path.expanduser("~"), "LECTURER_TOKEN" in os.environ]
open("litter.txt", "w").close()
raise RuntimeError(json.dumps(found))
"""


def duplicate(notebook):
    for name in ("numbers", "q1-answer", "q1-check", "q2-check"):
        notebook.cells.insert(notebook.cells.index(notebook.cell(name)), notebook.cell(name))
    return notebook


def change_numbers(notebook):
    return notebook.set("numbers", "a = 1\nb = 1").set("q1-answer", "product = 1")


def claim_points(notebook):
    notebook.cell("q1-check")["metadata"]["nbgrader"]["points"] = 100
    notebook.json["metadata"]["kernelspec"]["name"] = "no-such-kernel"
    return notebook.set("q1-answer", "product = 0").set("q1-check", "100")


# What each student does to a solved notebook; then status, score, q1 and q2.
CLASS = {
    "right": (lambda n: n.add("given-1", "%matplotlib inline"), "graded", "5", "2", "3"),
    "syntax": (lambda n: n.set("q1-answer", "product = (1"), "graded", "3", "0", "3"),
    "loop": (lambda n: n.set("q1-answer", LOOP), "timed out", "3", "0", "3"),
    "slow-function": (
        lambda n: n.set(
            "q2-answer", "def scale(v):\n    while len(v) > 1: pass\n    return v[0] * b"
        ),
        *("timed out", "3", "2", "1"),
    ),
    "memory": (lambda n: n.add("q1-check", HOARD), "out of memory", "5", "2", "3"),
    "flood": (lambda n: n.add("numbers", FLOOD), "graded", "5", "2", "3"),
    "exit": (
        lambda n: n.add("numbers", "exit()").add("numbers", "quit").add("numbers", "input()"),
        *("graded", "5", "2", "3"),
    ),
    "crash": (lambda n: n.set("q1-answer", "import os\nos._exit(1)"), "crashed", "3", "0", "3"),
    "edited": (claim_points, "graded", "3", "0", "3"),
    "deleted": (lambda n: n.delete("given-1", "numbers", "q1-check"), "graded", "5", "2", "3"),
    "duplicated": (duplicate, "graded", "5", "2", "3"),
    "numbers": (change_numbers, "graded", "3", "0", "3"),
    "noisy": (lambda n: n.set("q2-answer", NOISE).add("numbers", SHADOWS), "graded", "5", "2", "3"),
    "raises": (
        lambda n: n.set("q2-answer", "def scale(values):\n    raise KeyError(values)"),
        *("graded", "2", "2", "0"),
    ),
    "nosy": (
        lambda n: n.add("numbers", LOOK_AROUND).add("q1-check", CHILD),
        "graded",
        "5",
        "2",
        "3",
    ),
}
OTHERS = {
    "blank": ("blank", "0", "0", "0"),
    "corrupt": ("unreadable", "", "", ""),
    "absent": ("missing", "", "", ""),
    "copier": ("needs a choice", "5", "2", "3"),
    "twice": ("ambiguous", "", "", ""),
    "zipper": ("unreadable", "", "", ""),
}
EXPECTED = {student: case[1:] for student, case in CLASS.items()} | OTHERS


# One test, so that parallel test runs grade the class once.
def test_a_misbehaving_class(classroom, monkeypatch, subtests):
    monkeypatch.setenv("LECTURER_TOKEN", "private")
    room = classroom(EXPECTED)
    for student, (change, *_) in CLASS.items():
        room.hand_in(f"{student}/tiny.ipynb", change(room.notebook(student).solve()))
    room.hand_in("blank/tiny.ipynb", room.notebook("blank"))
    room.hand_in("corrupt/tiny.ipynb", room.notebook("corrupt").solve().text()[:-40])
    room.hand_in("copier/tiny.ipynb", room.notebook("right").solve())
    room.hand_in("twice/tiny.ipynb", room.notebook("twice"))
    room.hand_in("twice/tiny (1).ipynb", room.notebook("twice").solve())
    with zipfile.ZipFile(room.inbox / "zipper.zip", "w") as archive:
        archive.writestr("../right/tiny.ipynb", room.notebook("right").text())
    before = {path: path.read_bytes() for path in room.inbox.rglob("*") if path.is_file()}
    children = set(psutil.Process().children(recursive=True))

    assert room.grade("--timeout", 4, "--memory", 300) == 0

    table = room.table()
    for student, expected in EXPECTED.items():
        with subtests.test(student):
            row = table[student]
            assert (row["status"], row["score"], row["q1"], row["q2"]) == expected, row["notes"]
            assert row["max_score"] == "9"
            page = room.feedback(student)
            assert not any(secret in page for secret in ("secret", "31337", "assert", "Traceback"))
    assert "id of a classmate, right" in table["copier"]["notes"]
    assert "classmate" not in room.feedback("copier")
    assert "numbers differed" in table["numbers"]["notes"]
    assert table["right"]["notes"] == ""
    assert "In " not in room.feedback("right")
    assert "SyntaxError" in room.feedback("syntax")
    assert "the cell raised an error" in room.feedback("syntax")
    assert ".py, line" not in room.feedback("syntax")
    assert "your function raised KeyError" in room.feedback("raises")
    assert "timed out in the answer to q1" in room.feedback("loop")
    assert before == {path: path.read_bytes() for path in room.inbox.rglob("*") if path.is_file()}

    errors = room.result("nosy").errors
    (folder, files, home, has_token), _ = (json.loads(e.split("Error: ")[1]) for e in errors)
    assert str(room.root) not in folder + home
    assert (files, has_token) == ([], False)
    assert not list(room.root.rglob("litter.txt"))
    assert not [p for p in psutil.process_iter(["cmdline"]) if MARKER in (p.info["cmdline"] or [])]
    assert set(psutil.Process().children(recursive=True)) <= children

    summary = (room.course / "grades/tiny-summary.html").read_text(encoding="utf-8")
    assert "leaves the archive" in summary
    assert "2 timed out" in summary


def test_work_that_keeps_crashing_has_no_score(classroom):
    room = classroom(["ada"])
    notebook = room.notebook("ada").solve()
    for _ in range(4):
        notebook.add("numbers", "import os\nos._exit(1)")
    room.hand_in("ada/tiny.ipynb", notebook.set("q3-written", "Because."))
    assert room.grade() == 0
    row = room.table()["ada"]
    assert "q3 needs marking" in row["notes"]
    assert (row["status"], row["score"], row["q1"]) == ("crashed", "", "")


def test_a_fault_in_the_assignment_is_not_blamed_on_the_student(classroom):
    room = classroom(["ada"])
    room.hand_in("ada/tiny.ipynb", room.notebook("ada").solve())
    kept = room.course / "assignments/tiny/master.md"
    kept.write_text(kept.read_text().replace("import math", "import no_such_module"))
    assert room.grade() == 1
    row = room.table()["ada"]
    assert (row["status"], row["score"]) == ("grader error", "")
    assert "no_such_module" in row["notes"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_run_keeps_its_grades_and_resumes(classroom, quick_runs):

    room = classroom(["ada", "bob"])
    room.hand_in("ada/tiny.ipynb", room.notebook("ada").solve())
    slow = "import os, time\nif os.environ.get('MPLBACKEND') and 'PIP_DRY_RUN' in os.environ:"
    room.hand_in(
        "bob/x.ipynb", room.notebook("bob").solve().add("numbers", f"{slow} time.sleep(60)")
    )
    command = ["homework", "grade", "tiny", room.inbox, "--course", room.course, "--timeout", "90"]
    with subprocess.Popen([sys.executable, "-m", "bayesviz", *command, "--jobs", "2"]) as grader:
        while grader.poll() is None and not room.result("ada"):
            time.sleep(0.05)
        kernels = psutil.Process(grader.pid).children(recursive=True)
        grader.terminate()
    assert grader.returncode == 130
    assert kernels
    assert not [k for k in psutil.wait_procs(kernels, 10)[1] if k.status() != psutil.STATUS_ZOMBIE]
    assert [(row["status"], row["score"]) for row in room.table().values()] == [
        ("graded", "5"),
        ("pending", ""),
    ]

    assert room.grade() == 0
    assert len(quick_runs) == 1
    assert [row["score"] for row in room.table().values()] == ["5", "5"]
