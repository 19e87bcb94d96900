"""The reader's progress: in a file, in two tabs, and from earlier books."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from answering import button, exercise, in_storage, second_tab, store, without_figures
from layout_driver import await_formulas
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.needs("npm", "Chinese font")]

ROUND = "03_equal_round_covariances"
OWN, VARIANT = f"bayesviz {ROUND} ", f"bayesviz-variant {ROUND} "
CELL = OWN + 'x_0 = define("x_0", midpoint + shift.result * w)\nshow(x_0)'
CODE = 'answer = "d"\nbv.check("3.7", answer)'


def typed(text, status):
    result = {"html": "<p>Stored</p>", "status": status, "input": [text, 0], "language": "en"}
    return {"format": 2, "typed": {"texts": [text]}, "status": status, "typedResult": result}


def tried(outcome, at):
    return {"format": 2, "numbers": f"n{at}", "drawn": at, "first": {"outcome": outcome, "at": at}}


# As the books before variants stored it. The last has no format: it is from the very first.
EARLIER = {
    OWN + "3.1": {"format": 2, "typed": {"texts": ["3", "2"]}, "status": "wrong"},
    OWN + "3.3": typed("0.755", "correct") | {"typedEarlier": [{"work": {"texts": ["1"]}}]},
    CELL: {"format": 2, "code": "6 * 7", "status": ""},
    OWN + "3.7": {"code": CODE, "status": "wrong", "verdict": "Exercise 3.7: ✗ Not yet."},
}


def practice_page(book, records=None):
    page = without_figures(book, "search.html")
    store(page, records or {})
    page.goto(book.address + "practice.html")
    return page


@pytest.fixture(scope="module")
def page(book):
    page = practice_page(book, EARLIER)
    yield page
    assert page.faults == []
    page.close()


def saved(page):
    with page.expect_download() as download:
        button(page, "Save to a file").click()
    return Path(download.value.path()).read_text("utf-8")


def load(page, text):
    """Give the page a file, and return what it says of it."""
    message = page.locator(".bv-keeping [role=status]")
    message.evaluate("message => message.textContent = ''")
    with page.expect_file_chooser() as chooser:
        button(page, "Load from a file").click()
    with TemporaryDirectory() as folder:
        (file := Path(folder, "progress.json")).write_text(text, "utf-8")
        chooser.value.set_files(file)
        expect(message).not_to_be_empty()
    return message


def file_with(work, **more):
    return json.dumps({"kind": "bayesviz progress", "format": 1, "work": work} | more)


def expect_earlier_work(page, book):
    expect(page.locator(".bv-misses button:visible")).to_have_text(["Practise 3.1", "Practise 3.7"])
    tab = second_tab(page, f"{book.address}{ROUND}.html")
    expect(tab.locator(".bv-bar")).to_contain_text("solved: 1 of")
    expect(exercise(tab, "3.1").locator("math-field").last).to_have_js_property("value", "2")
    expect(exercise(tab, "3.7").locator("textarea")).to_have_value(CODE)
    edited = tab.locator(".bv-cell:not(.bv-exercise) textarea")
    expect(edited).to_have_value("6 * 7")
    expect(tab.locator(".bv-stray")).to_have_count(0)
    return tab


def test_what_earlier_books_stored_is_kept_and_its_misses_come_back(book, page):
    expect_earlier_work(page, book).close()


def test_a_file_takes_everything_to_another_browser(book, page):
    other = practice_page(book)
    expect(load(other, text := saved(page))).to_contain_text("Loaded.")
    expect(load(other, text)).to_contain_text("already has everything")
    assert json.loads(saved(other))["work"] == json.loads(text)["work"]
    cell = exercise(expect_earlier_work(other, book), "3.3")
    expect(cell.locator(".bv-outputs")).to_contain_text("Correct")
    button(cell, "Bring back my work").click()
    expect(cell.locator("math-field")).to_have_js_property("value", "1")
    other.context.close()


def test_loading_loses_the_work_of_neither_side_and_an_open_lesson_follows(book):
    mine = {OWN + "3.3": typed("0.5", "wrong"), VARIANT + "3.8 1": tried("right", 1)}
    mine[VARIANT + "3.7 1"] = tried("right", 9)
    theirs = {OWN + "3.3": typed("0.755", "correct"), VARIANT + "3.7 1": tried("helped", 8)}
    theirs |= {VARIANT + f"3.8 {seed}": tried("right", seed) for seed in (2, 3)}
    page = practice_page(book, mine)
    lesson = second_tab(page, f"{book.address}{ROUND}.html")
    field = (cell := exercise(lesson, "3.3")).locator("math-field")
    expect(load(page, file_with(theirs))).to_contain_text("Loaded.")
    expect(page.locator("[data-state=mastered]")).to_have_text("3.8 mastered")
    expect(page.locator("[data-state=missed]")).to_have_text("3.7 missed")
    expect(cell.locator(".bv-badge")).to_have_text("Solved earlier")
    for text in "0.5", "0.755", "0.5":
        expect(field).to_have_js_property("value", text)
        button(cell, "Bring back my work").click()
    page.context.close()


SOUND = {OWN + "3.5": typed("1", "wrong")}
REFUSED = {
    "empty": ("", "not a progress file"),
    "a notebook": ('{"cells": []}', "not a progress file"),
    "cut short": (file_with(SOUND)[:-9], "damaged"),
    "a wrong type": (file_with(SOUND | {OWN + "3.2": {"typed": {"texts": "x"}}}), "damaged"),
    "no record": (file_with(SOUND | {OWN + "3.2": None}), "damaged"),
    "another key": (file_with(SOUND | {"theme": {}}), "damaged"),
    "endless working": (file_with({OWN + "3.6": {"typed": {"texts": ["x"] * 9999}}}), "damaged"),
    "newer": (file_with(SOUND, format=2), "newer version"),
    "huge": (file_with(SOUND) + " " * 20_000_000, "too large"),
    "more than fits": (file_with(SOUND | {CELL: {"code": "x" * 6_000_000}}), "storage is full"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_is_refused_changes_nothing(page, name):
    text, message = REFUSED[name]
    before = in_storage(page)
    expect(load(page, text)).to_contain_text(message)
    assert in_storage(page) == before


def test_text_in_a_file_stays_text_and_its_code_is_not_run(book):
    markup = "<img id=planted src=planted.png>"
    result = {"input": [markup], "status": "correct", "html": markup, "language": "en"}
    latex = (
        rf"\text{{{markup}}}\href{{planted.html}}{{1}}\htmlStyle{{background:url(planted)}}{{2}}"
    )
    work = {
        OWN + "3.4": {"code": markup, "codeResult": result},
        OWN + "3.3": {"typed": {"texts": [latex]}, "typedResult": result | {"input": ["1", 0]}},
        OWN + "gone": {"code": markup},
    }
    page = practice_page(book)
    page.on("request", lambda request: "planted" in request.url and page.faults.append(request.url))
    page.on("worker", lambda worker: page.faults.append("Python started"))
    expect(load(page, file_with(work))).to_contain_text("Loaded.")
    page.goto(f"{book.address}{ROUND}.html")
    expect(exercise(page, "3.4").locator("textarea")).to_have_value(markup)
    expect(exercise(page, "3.3").locator("math-field")).to_contain_text("planted")
    expect(page.locator(".bv-stray pre")).to_have_text(markup)
    await_formulas(page)
    expect(page.locator("#planted, [href*=planted], [style*=planted]")).to_have_count(0)
    assert page.faults == []
    page.close()


@pytest.mark.parametrize(
    ("section", "cell", "piece", "of", "text"),
    [
        (4, "cell-33", 3, 4, "The priors below are equal"),  # a prediction, before it had options
        (10, "cell-71", 0, 1, "Exercise 3.5."),
        (3, "cell-71", 0, 1, "3. The boundary is flat"),  # the cell is now in another section
        (3, "cell-999", 0, 1, "3. The boundary is flat"),
    ],
)
def test_a_reading_place_outlasts_new_cells(book, section, cell, piece, of, text):
    page = book.open("search.html", hold_python=True)
    place = {"lesson": ROUND, "section": section, "place": {"cell": cell, "piece": piece, "of": of}}
    store(page, {f"bayesviz-left-off /{book.folder.name}/": place})
    page.goto(book.address + "index.html")
    page.locator(".bv-resume").click()
    line = page.locator("article :is(p, h2)", has_text=text).element_handle()
    page.wait_for_function(
        "line => Math.abs(line.getBoundingClientRect().top - 100) < 12", arg=line
    )
    page.close()
