"""The Python behind a page's cells, run natively."""

import html
import re
from pathlib import Path

import pytest

import bayesviz
from bayesviz.course import checks
from bayesviz.course.answer_key import packed
from bayesviz.course.variants import draw_variant
from bayesviz.lecturer.publish.book import fresh_numbers, reader
from bayesviz.lecturer.publish.book.practice import Practice
from bayesviz.lecturer.publish.book.shipping import pack
from bayesviz.lecturer.publish.lesson import Cell, Lesson

CHECKS = packed({"1.1": "Numbers(4)", "1.2": "Numbers(5)"})
CALL = 'bv.check("1.1", answer)'


@pytest.fixture(autouse=True)
def own_checks(monkeypatch):
    monkeypatch.setattr(checks, "_loaded", {})


def run(code, call=""):
    reply = reader.run_cell(code, {"bv": pack(bayesviz)}, CHECKS, "1.1", call)
    return reply | {"text": html.unescape(re.sub("<[^>]*>", "", reply["html"]))}


@pytest.mark.parametrize(
    ("code", "line", "text"),
    [
        ("print('a')\n\n1 / 0", 3, "a\nLine 3: ZeroDivisionError"),
        ("def f():\n    return g\n\ndisplay(7)\nf()", 2, "7Line 2: NameError"),
        ("import json\njson.loads('[')", 2, "Line 2: JSONDecodeError"),
        ("a = 1\nb = (", 2, "Line 2: SyntaxError: '(' was never closed"),
        ("%%time\nif 1:\npass", 3, "Line 3: IndentationError"),
        ("print('<b>')\nraise SystemExit('<i>')", 2, "<b>\nLine 2: SystemExit: <i>"),
    ],
)
def test_an_error_gives_its_line_and_keeps_what_came_before(code, line, text):
    reply = run(code)
    assert (reply["status"], reply["line"]) == ("error", line)
    assert reply["text"].startswith(text)


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (f"answer = 4\n{CALL}", "correct"),
        ("answer = 4", "correct"),
        ("answer = 3", "wrong"),
        (f"answer = 4\n{CALL}\nprint('done')", "correct"),
        ("answer = 3\nbv.check('1.2', 5)", "wrong"),
    ],
)
def test_an_exercise_gets_one_verdict_of_its_own_with_or_without_its_last_line(code, status):
    reply = run(code, CALL)
    assert reply["status"] == status
    assert reply["text"].count("Exercise 1.1") == 1


def test_without_an_answer_to_check_it_says_what_to_restore():
    reply = run("mine = 4", CALL)
    assert reply["status"] == ""
    assert reply["text"].startswith("Nothing was checked") and reply["text"].endswith(CALL)


def test_a_verdict_follows_its_reading():
    shown = run("bv.check('1.1', '8/2')")["html"]
    assert shown.index(r"\frac{8}{2}") < shown.index("Correct")
    assert reader.check_typed(CHECKS, "1.1", "8/2", 0)["html"] == shown


VARYING = "side = 3\ndef variant(rng): return {'side': rng.randint(2, 6)}\nNumbers(side)"


def test_a_variant_in_python_is_judged_by_its_own_numbers_alone():
    def status(code):
        names, key = {"bv": pack(bayesviz)}, packed({"1.1": VARYING})
        reply = reader.run_cell(code, names, key, "1.1", CALL, 7)
        assert reply["html"].count("Exercise 1.1") == 1
        return reply["status"]

    assert status(f"answer = {draw_variant('1.1', VARYING, 7).numbers['side']}") == "correct"
    assert status(f"answer = 3\n{CALL}") == "wrong"


def test_when_an_exercise_runs_out_of_numbers_the_oldest_come_back(monkeypatch):
    seeds = iter(range(1, 1000))
    monkeypatch.setattr(fresh_numbers, "another", lambda *of: draw_variant(*of[:2], next(seeds)))
    latest, used = [], []
    for _ in range(8):
        variant = fresh_numbers.next_variant("1.1", VARYING, latest, used)
        latest.append(fresh_numbers.digest(variant))
        used.append(variant.seed)
    assert len(set(latest)) == 4 and latest[:4] == latest[4:]


def test_a_variants_markdown_keeps_its_formulas_and_leads_to_pages():
    markup = fresh_numbers.as_markup("$a_1 < b_1$ [c](02_rule.ipynb) [d](homework/hw1.ipynb)")
    assert r"\(a_1 &lt; b_1\)" in markup
    assert re.findall('href="(.*?)"', markup) == ["02_rule.html", "notebooks/homework/hw1.ipynb"]


def test_a_course_with_no_variants_says_so_and_keeps_a_lesson_named_practice():
    lesson = Lesson(Path("practice.md"), "en", [Cell("markdown", "# Mine", 1)], [], [], [])
    page = Practice([lesson], [[]])
    assert (page.name, page.has_exercises) == ("practice-page", False)
    assert "nothing to practise" in page.text and "bv-keeping" in page.text
