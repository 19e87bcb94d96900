"""What the feedback and marking pages say."""

import base64
import io
import re

import numpy as np
import pytest
import sympy as sp
from matplotlib.image import imsave

from bayesviz import check
from bayesviz.course.homework._marking.hidden_tests import judge, load_tests
from bayesviz.course.mistakes import formula_mistake, number_mistake
from bayesviz.lecturer.hand_back.markup import prose
from bayesviz.lecturer.master import Master

pytestmark = pytest.mark.usefixtures("quick_runs")
x, y = sp.symbols("x y", positive=True)


@pytest.mark.parametrize(
    ("answer", "expected", "words"),
    [
        (-0.3, 0.3, "sign"),
        (30, 0.3, "percentage"),
        (0.7, 0.3, "one minus"),
        (0.09, 0.3, "the square of"),
        (0.304, 0.3, "close"),
        (np.pi / 6, 30, "radians"),
        ([1, 3], [3, 1], "order"),
        ([[1, 3], [2, 4]], [[1, 2], [3, 4]], "swapped"),
        ([1, 7], [1, 3], "1 of its 2"),
        (1, [1, 3], "2 numbers, and this is one number"),
        ("tall", 1, "isn't numeric"),
        (float("nan"), 1, "not finite"),
    ],
)
def test_the_kind_of_a_wrong_number(answer, expected, words):
    assert words in number_mistake(answer, expected, 0.005)


TEST_OF_A_RATIO = """
@part(1, "the ratio")
def _(ratio):
    assert same(ratio, x / y)
"""


@pytest.mark.parametrize(
    ("answer", "words"),
    [(-x / y, "sign"), (y / x, "upside down"), (x, "should depend on y"), (True, "isn't one")],
)
def test_the_kind_of_a_wrong_formula(answer, words):
    (test,) = load_tests(["from sympy.abc import x, y", TEST_OF_A_RATIO])
    assert words in judge(test, {"ratio": answer}).mistake


TWO_TESTS_OF_A_SQUARE = """
@part(1, "as a formula")
def _(square):
    assert same(square, v**2)

@part(1, "at one value")
def _(square):
    assert close(square.subs(v, 3), 9)
"""


@pytest.mark.parametrize(
    ("ours", "typed"),
    [("sigma", "σ"), ("sigma_1", "σ₁"), ("μ", r"\mu"), ("lambda", "lamda"), ("x_1", "x1")],
)
def test_another_spelling_of_a_symbol_changes_neither_mark_nor_hint(ours, typed):
    tests = load_tests([f"import sympy\nv = sympy.Symbol({ours!r})", TWO_TESTS_OF_A_SQUARE])
    square = sp.Symbol(typed) ** 2
    assert [judge(test, {"square": square}).outcome for test in tests] == ["right", "right"]
    assert [judge(test, {"square": -square}).mistake for test in tests] == 2 * [
        "The sign is wrong."
    ]


def test_a_capital_letter_is_another_symbol():
    tests = load_tests(["import sympy\nv = sympy.Symbol('sigma')", TWO_TESTS_OF_A_SQUARE])
    assert [judge(test, {"square": sp.Symbol("Σ") ** 2}).outcome for test in tests] == 2 * ["wrong"]


@pytest.mark.parametrize("blank", [..., [..., ...], [[..., ...], [..., ...]], [(1, 0), (0, ...)]])
def test_a_blank_even_in_a_matrix_is_not_attempted(blank):
    (test,) = load_tests(["@part(1, 'zero')\ndef _(cov):\n    assert close(cov, 0)"])
    verdict = judge(test, {"cov": blank})
    assert (verdict.outcome, verdict.mistake, verdict.values) == ("not attempted", "", {"cov": {}})


def test_a_list_that_contains_itself_is_merely_wrong():
    (test,) = load_tests(["@part(1, 'zero')\ndef _(cov):\n    assert close(cov, 0)"])
    endless = [1]
    endless.append(endless)
    assert judge(test, {"cov": endless}).outcome == "wrong"
    assert check("3.1", endless).status == "wrong"


def test_an_unrelated_answer_gets_no_guess():
    assert (number_mistake(0.123, 0.3, 0.005), formula_mistake(x + y, x / y, ())) == ("", "")


def test_a_verdict_has_the_value_and_the_visible_hint():
    master = Master.find("hw1")
    tests = load_tests(master.test_sources(master.draw("a")))
    (test,) = [test for test in tests if test.label == "the correlation"]
    verdict = judge(test, {"correlation": np.float64(7) / 3})
    assert verdict.values == {"correlation": {"text": "2.33333"}}
    assert verdict.mistake == "Divide by both standard deviations."


def test_a_page_teaches_and_shows_solutions_only_when_told_to(classroom, tmp_path):
    room = classroom(["ada"])
    text = room.master.read_text().replace("a times b.", r"$\alpha^2$, that is a times b.")
    text = text.replace('check="q1"', 'check="q1" reread="lesson 01, section 4"')
    text = text.replace('"the product")', '"the product", hint="Add a, b times.")')
    text = text.replace("product == sum([a] * b)", "close(product, a * b)")
    (tmp_path / "tiny.md").write_text(text)
    assert room.release(["ada"], "--replace", assignment=tmp_path / "tiny.md") == 0
    notebook = room.notebook("ada").solve().set("q1-answer", "product = -a * b")
    a, b = notebook.numbers.values()
    room.hand_in("ada.ipynb", notebook)
    room.grade()
    for words in (
        f"Your numbers a = {a} b = {b}",
        f"Your product is {-a * b} The sign is wrong. It is larger than a.",
        "Hint: Add a, b times.",
        "Reread lesson 01, section 4.",
    ):
        assert words in room.words("ada")
    assert "<msup><mi>α</mi><mn>2</mn></msup>" in room.feedback("ada")
    assert not re.search(r"https?:|<script|<link", room.feedback("ada"))
    for options, shown in (
        ([], False),
        (["--solutions"], True),
        ([], True),
        (["--no-solutions"], False),
    ):
        room.grade(*options)
        assert ("the secret solution" in room.feedback("ada")) == shown
        assert ("secret model answer" in room.feedback("ada")) == shown


def test_pasted_pictures_reach_both_pages(classroom):
    room, pictures = classroom(["ada"]), []
    for shade in 0, 1:
        imsave(content := io.BytesIO(), [[shade, 0.5]], format="png")
        pictures.append(base64.b64encode(content.getvalue()).decode())
    notebook = room.notebook("ada").solve().set("q3-written", "![a.png](attachment:a.png)")
    notebook.cell("q3-written")["attachments"] = {"a.png": {"image/png": pictures[0]}}
    notebook.add("q3-written", f"![](data:image/png;base64,{pictures[1]})", "markdown")
    room.hand_in("ada.ipynb", notebook)
    room.grade()
    assert room.table()["ada"]["status"] == "needs marking"
    for page in room.feedback("ada"), (room.course / "marks/tiny-answers.html").read_text("utf-8"):
        assert re.findall(r'<img[^>]* src="data:image/png;base64,([^"]*)"', page) == pictures


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=f()>",
        "![](https://example.org/a.png) [a](javascript:f()) <https://example.org>",
        r"$\text{<img src=x>}$ $\href{https://example.org}{a}$ $\style{color:red}{a}$",
        r"$\text{&lt;img src=x&gt;} &#60;img$ $\frac{<img src=x>$ $\def\a{\a}\a$",
        '```"><img src=x>\na\n```',
    ],
)
def test_a_written_answer_stays_text(text):
    tags = re.findall(r"<(\w+)([^>]*)>", prose(text))
    assert all(re.fullmatch(r"p|pre|code|span|m\w+", name) for name, _ in tags)
    assert not any(re.search(r'(href|src|style)="', attributes) for _, attributes in tags)


def test_a_stray_note_is_not_the_written_answer(classroom):
    room = classroom(["note", "code", "both"])
    room.hand_in("note.ipynb", room.notebook("note").solve().add("q1-check", "Ask Bo.", "markdown"))
    room.hand_in("code.ipynb", room.notebook("code").solve().add("q3-written", "print(1)"))
    both = room.notebook("both").solve().set("q3-written", "Because.")
    room.hand_in("both.ipynb", both.add("hand-in", "Thanks!", "markdown"))
    room.grade()
    assert [row["q3"] for row in room.table().values()] == ["0", "0", ""]
    assert [row["answer"] for row in room.table("marks/tiny.csv").values()] == ["Because."]
    assert "text elsewhere" in room.table()["note"]["notes"]


@pytest.mark.parametrize(
    ("after", "source", "kind", "answer"),
    [
        ("q3-written", "# Because it is\n# so.", "code", "Because it is\nso."),
        ("q3-written", "Because it is so.", "code", "Because it is so."),
        ("q3-written", "因为如此", "code", "因为如此"),
        ("q3-written", 'print("Because it is so.")', "code", 'print("Because it is so.")'),
        ("text-4", '"""Because it is so."""', "code", '"""Because it is so."""'),
        ("hand-in", "Because it is so.", "markdown", "Because it is so."),
    ],
)
def test_a_written_answer_in_the_wrong_cell_waits_for_a_mark(
    classroom, after, source, kind, answer
):
    room = classroom(["ada"])
    room.hand_in("ada.ipynb", room.notebook("ada").solve().add(after, source, kind))
    room.grade()
    assert (room.table()["ada"]["status"], room.table()["ada"]["q3"]) == ("needs marking", "")
    assert room.table("marks/tiny.csv")["q3:ada"]["answer"] == answer


def test_an_overridden_mark_reads_the_same_everywhere(classroom):
    room = classroom(["ada"])
    room.hand_in("ada.ipynb", room.notebook("ada"))
    (room.course / "marks").mkdir()
    (room.course / "marks/tiny.csv").write_text("answer_id,mark\nq1:ada,1.125\nq3:ada,4\n")
    room.grade()
    row, page = room.table()["ada"], room.words("ada")
    assert (row["status"], row["score"], row["q1"]) == ("graded", "5.125", "1.125")
    assert "5.125 of 9 points" in page
    first, _, third = re.split(r"\d\. (?:Multiply|Scale|Explain)", page)[1:]
    assert first.startswith(" 1.125 / 2")
    assert not re.search(r"✗|0 / ", first + third)
    summary = (room.course / "grades/tiny-summary.html").read_text(encoding="utf-8")
    assert "the product 0 0 0" in " ".join(re.sub("<[^>]*>|&emsp;", " ", summary).split())
