"""A notebook that gives the right answers on Restart and Run All gets full marks."""

import csv
import json
import subprocess
import sys
import threading
from pathlib import Path

import nbformat
import pytest

from bayesviz.cli import main
from bayesviz.course.homework._marking.outcomes import RIGHT
from bayesviz.lecturer.master import BUILT_IN, Master
from bayesviz.lecturer.record.first_masters import with_our_hints
from bayesviz.lecturer.record.folder import locked
from bayesviz.lecturer.release.solvable import outcomes, solutions

# The masters that a course holds if it was released before they had hints and stated conditions.
FIRST_RELEASE = Path(__file__).with_name("first-release")
either_master = pytest.mark.parametrize("folder", [BUILT_IN, FIRST_RELEASE], ids=["new", "old"])


def blank(notebook):
    return notebook.set("q1-answer", "product = ...")


def above(notebook, source):
    return blank(notebook).add("text-2", source)


HABITS = {
    "above an untouched blank": lambda n: above(n, "product = a * b"),
    "above the blank, before the question": lambda n: blank(n).add("numbers", "product = a * b"),
    "a function above its stub": lambda n: n.add(
        "figure-1", "def scale(values):\n    return [b * v for v in values]"
    ).set("q2-answer", "def scale(values):\n    return ..."),
    "both answers at the top": lambda n: above(
        n, "product = a * b\nscale = lambda values: [b * v for v in values]"
    ).set("q2-answer", "def scale(values):\n    return ..."),
    "a blank that is filled in place": lambda n: n.set(
        "q1-answer", "product = [...]\nproduct[0] = a * b\n(product,) = product"
    ),
    "Jupyter's own magics": lambda n: n.set(
        "q1-answer",
        "%autosave 30\n%clear\n%config InlineBackend.figure_format='svg'\nproduct = a * b",
    ),
    "a task": lambda n: n.set(
        "q1-answer", "import asyncio\nasyncio.create_task(asyncio.sleep(0))\nproduct = a * b"
    ),
    "await": lambda n: n.set(
        "q1-answer", "import asyncio\nproduct = await asyncio.sleep(0, a * b)"
    ),
    "Colab's modules": lambda n: n.set(
        "q1-answer", "from google.colab import drive\ndrive.mount('/x')\nproduct = a * b"
    ),
    "numpy spoilt afterwards": lambda n: n.extend(
        "q2-answer", "import json, numpy as np\nnp.abs = np.asarray = np.isclose = json.dumps = 3"
    ),
    "below the check": lambda n: blank(n).add("q1-check", "product = a * b"),
    "corrected below the check": lambda n: n.set("q1-answer", "product = 1").add(
        "q1-check", "product = a * b"
    ),
    "at the very end": lambda n: blank(n).add("hand-in", "product = a * b"),
    "under a later question": lambda n: blank(n).add("q2-check", "product = a * b"),
    "in the check's own cell": lambda n: blank(n).extend("q1-check", "product = a * b"),
    "an import in a provided cell": lambda n: n.extend("given-1", "from operator import mul").set(
        "q1-answer", "product = mul(a, b)"
    ),
    "a helper among the numbers": lambda n: n.extend("numbers", "a = [a]\nc = b").set(
        "q1-answer", "product = a[0] * c"
    ),
    "a function from a figure's cell": lambda n: n.set(
        "figure-1", "def times(v): return b * v"
    ).set("q2-answer", "def scale(values):\n    return list(map(times, values))"),
    "a helper that comes later": lambda n: n.add("q3-written", "def times(v): return b * v").set(
        "q2-answer", "def scale(values):\n    return list(map(times, values))"
    ),
    "a scratch copy further down": lambda n: n.paste("q1-answer", "q2-answer", "product = 0"),
    "a scratch copy at the end": lambda n: n.paste("q1-answer", "hand-in", "product = 0"),
    "a scratch copy above": lambda n: n.paste("q1-answer", "text-2", "product = 0"),
    "a copy that keeps its blank": lambda n: n.paste(
        "q1-answer", "q1-check", "product = ...\nt = 1"
    ),
    "a later question's cell as scratch": lambda n: (
        n.set("q1-answer", "product = 1")
        .add("q1-check", "product = a * b")
        .paste("q2-answer", "q1-answer", "t = 1")
    ),
    "changed numbers, and a general answer": lambda n: n.set("numbers", "a, b = 1, 1").set(
        "q1-answer", "product = a * b"
    ),
}
SLIPS = {
    "a right answer after an error": lambda n: n.set("q1-answer", "1 / 0\nproduct = a * b"),
    "a value that equals anything": lambda n: n.set(
        "q1-answer", "from unittest.mock import ANY\nproduct = ANY"
    ),
    "a number that equals anything": lambda n: n.set(
        "q1-answer", "product = type('N', (int,), {'__eq__': lambda *_: True})(1)"
    ),
    "spoilt below the check": lambda n: n.add("q1-check", "product = 0"),
    "corrected too late": lambda n: n.set("q1-answer", "product = 0").add(
        "text-3", "product = a * b"
    ),
    "right only in a later copy": lambda n: n.set("q1-answer", "product = 0").paste(
        "q1-answer", "q2-check", "product = a * b"
    ),
    "numbers changed in a cell of their own": lambda n: n.add("numbers", "a = 1").set(
        "q1-answer", "product = a * b"
    ),
    "the test replaced": lambda n: n.set("q1-answer", "product = 0").set(
        "q1-check", "def part(*_): return lambda test: lambda product: True"
    ),
}


@pytest.mark.slow
@pytest.mark.needs("bubblewrap")
def test_right_answers_earn_their_marks_and_wrong_ones_do_not(classroom, subtests):
    cases = HABITS | SLIPS
    room = classroom([f"s{index}" for index in range(len(cases))])
    for index, change in enumerate(cases.values()):
        room.hand_in(f"s{index}.ipynb", change(room.notebook(f"s{index}").solve()))
    assert room.grade() == 0
    for name, row in zip(cases, room.table().values(), strict=True):
        with subtests.test(name):
            assert (row["q1"], row["q2"]) == ("2" if name in HABITS else "0", "3")
    notes = dict(zip(cases, (row["notes"] for row in room.table().values()), strict=True))
    assert "the product is right by the end of the notebook" in notes["corrected too late"]
    assert "ZeroDivisionError" in notes["a right answer after an error"]
    assert notes["spoilt below the check"] == notes["Jupyter's own magics"] == ""


R_SQUARED = "((x1 / sigma1) ** 2 - 2 * rho * x1 * x2 / sigma1 / sigma2 + (x2 / sigma2) ** 2)"
GAP = "abs(sigma1**2 - sigma2**2)"
FORMULAS = [
    (
        "hw1",
        "q1",
        f"""
x1, x2 = sp.symbols("x1 x2", real=True)
sigma1, sigma2, rho = sp.symbols("s1 s2 r")
r_squared = 0.1 * (10 * {R_SQUARED} / abs(1 - rho**2))
likeliest_x2 = 2**0.5 * rho * sigma2 * x1 / (sp.sqrt(2) * sigma1)
""",
    ),
    (
        "hw1",
        "q4",
        f"""
import math
interval_center = (mu1 * sigma2**2 - mu2 * sigma1**2) / {GAP}
vanishing_odds = sigma1 / sigma2 * math.e ** (-0.5 * (mu1 - mu2) ** 2 / {GAP})
""",
    ),
    (
        "hw2",
        "q4",
        """
circle_center = -m / abs(1 - k)
radius_squared = k * m**2 / (k - 1) ** 2 + 2 * k * abs(sp.log(k)) / (k - 1)
""",
    ),
]


@either_master
@pytest.mark.parametrize(("name", "question", "typed"), FORMULAS, ids=range(len(FORMULAS)))
def test_formulas_as_students_write_them(folder, name, question, typed):
    master = with_our_hints(Master.find(str(folder / f"{name}.md")))
    results, _ = outcomes(master, master.draw("a"), solutions(master) | {question: typed})
    assert set(results) == {RIGHT}


@pytest.mark.parametrize("wrong", ["m * np.log(2)", "True", "m / abs(1 - k)", "'-m / (k - 1)'"])
def test_a_wrong_formula_is_merely_wrong(wrong):
    master = Master.find("hw2")
    answers = solutions(master)
    answers["q4"] += f"\ncircle_center = {wrong}"
    results, _ = outcomes(master, master.draw("a"), answers)
    lost = [
        part.label for part, result in zip(master.parts, results, strict=True) if result != RIGHT
    ]
    assert (lost, set(results)) == (["the centre"], {RIGHT, "wrong"})


def test_an_old_master_keeps_its_own_meaning_if_its_question_was_changed():
    text = (FIRST_RELEASE / "hw2.md").read_text(encoding="utf-8")
    assert with_our_hints(Master("quiz", text)).questions[3].given == "k > 1"
    changed = Master("quiz", text.replace("$k > 1$", "$k < 1$"))
    assert with_our_hints(changed).questions[3].given == ""


@pytest.mark.slow
@pytest.mark.needs("bubblewrap")
def test_every_habit_at_once_in_a_real_kernel_under_an_old_master(tmp_path):
    (tmp_path / "roster.csv").write_text("id\n007\n")
    course = ["--course", str(tmp_path / "course")]
    roster = ["--roster", str(tmp_path / "roster.csv")]
    upgraded = with_our_hints(Master.find(str(FIRST_RELEASE / "hw1.md")))
    (tmp_path / "hw1.md").write_text(upgraded.text, encoding="utf-8")
    assert main(["homework", "release", str(tmp_path / "hw1.md"), *roster, *course]) == 0
    notebook = nbformat.read(tmp_path / "course/release/007/hw1.ipynb", as_version=4)
    notebook.cells.pop()  # notebooks of that time had no last cell
    cells, answers = {cell.id: cell for cell in notebook.cells}, solutions(Master.find("hw1"))

    def add(after, source, **more):
        new = nbformat.v4.new_code_cell(source, **more)
        notebook.cells.insert(notebook.cells.index(cells[after]) + 1, new)

    cells["given-1"].source += "\nfrom sympy import Matrix\n%matplotlib inline"
    cells["q1-answer"].source = FORMULAS[0][2] + "r_squared = Matrix([r_squared])"
    add("q2-check", answers["q2"])
    add("q7-written", answers["q3"])
    cells["q4-answer"].source = FORMULAS[1][2]
    cells["q5-answer"].source = answers["q5"]
    add("q5-check", "r_squared = likeliest_x2 = 0", metadata=cells["q1-answer"].metadata)
    cells["figure-1"].source = cells["figure-1"].source.replace("bv.live(", "figure = bv.live(")
    # Half of this answer comes in time and is then overwritten, and half comes at the end.
    cells["q6-answer"].source = answers["q6"] + (
        "\nregion(chosen_sd, chosen_prior)\nchosen_sd *= figure.values['sd']"
        "\nkept, chosen_prior = chosen_prior, ..."
    )
    add("q7-written", "chosen_sd, chosen_prior = 0, kept")
    nbformat.write(notebook, tmp_path / "mine.ipynb")

    assert main(["homework", "grade", "hw1", str(tmp_path / "mine.ipynb"), *course]) == 0
    with (tmp_path / "course/grades/hw1.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    copied = "Word for word our public solution: q2, q5, q6."
    assert (row["status"], row["score"], row["notes"]) == ("graded", "26", copied)


@pytest.mark.usefixtures("quick_runs")
def test_the_lecturer_learns_why_the_screen_may_have_differed(classroom):
    room = classroom(["later", "deleted", "slider", "shuffled", "lucky"])
    later = room.notebook("later").solve().set("q1-answer", "product = helper")
    room.hand_in("later.ipynb", later.add("q2-check", "helper = a * b"))
    room.hand_in("deleted.ipynb", room.notebook("deleted").solve().set("q1-answer", "product = x"))
    slider = room.notebook("slider").solve().set("q1-answer", "product = figure.values['p']")
    live = "figure = bv.live(lambda p: bv.Scene(), p=bv.Slider(0, 0, 99999))"
    room.hand_in("slider.ipynb", slider.add("numbers", f"import bayesviz as bv\n{live}"))
    for student, answer in ("shuffled", "product = 0"), ("lucky", "product = a * b"):
        notebook = room.notebook(student).solve().set("q1-answer", answer)
        notebook.cell("q1-answer")["execution_count"] = 9
        notebook.cell("q2-answer")["execution_count"] = 3
        room.hand_in(f"{student}.ipynb", notebook)
    room.grade()
    notes = {student: row["notes"] for student, row in room.table().items()}
    assert "`helper` is used before the cell that defines it" in notes["later"]
    assert "`x` is used, but no cell defines" in notes["deleted"]
    assert "moved slider" in notes["slider"]
    assert "out of order" in notes["shuffled"]
    assert notes["lucky"] == ""


def test_a_result_from_before_this_rule_is_worked_out_again(classroom, quick_runs, monkeypatch):
    room = classroom(["ada"])
    room.hand_in("ada.ipynb", room.notebook("ada").solve())
    with monkeypatch.context() as patch:
        patch.setattr("bayesviz.lecturer.record.grounds.RULES", 1)
        room.grade()
    room.grade()
    room.grade()
    assert len(quick_runs) == 2


@pytest.mark.usefixtures("quick_runs")
@pytest.mark.needs("bubblewrap")
def test_a_second_command_waits_for_the_first(classroom):
    room = classroom(["ada"])
    command = [sys.executable, "-m", "bayesviz", "homework", "grade", "tiny", room.inbox]
    with locked(room.course):
        second = subprocess.Popen([*command, "--course", room.course], stderr=subprocess.PIPE)
        watchdog = threading.Timer(120, second.kill)
        watchdog.start()
        assert b"Waiting" in second.stderr.readline()
        assert not (room.course / "grades").exists()
    second.communicate()
    watchdog.cancel()
    assert second.returncode == 0
    assert room.table()["ada"]["status"] == "missing"
    assert json.loads((room.course / "course.json").read_text()) == {"format": 2}
