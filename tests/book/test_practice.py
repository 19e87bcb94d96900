"""Exercises with new numbers: below a lesson's own, and on the practice page."""

import re

import pytest
from answering import (
    button,
    exercise,
    faults_of_access,
    next_variant,
    practise,
    retype,
    run,
    second_tab,
    solution_in,
    store,
)
from book_driver import LESSONS
from layout_driver import await_formulas, open_slides
from playwright.sync_api import expect

from bayesviz.lecturer.publish.lesson import read

pytestmark = [pytest.mark.browser, pytest.mark.needs("npm", "Chinese font")]

ROUND = "03_equal_round_covariances"
DATA = "cell => ({ ...cell.dataset })"


@pytest.fixture(scope="module")
def warm_page(book):
    phone = {"viewport": {"width": 320, "height": 700}, "color_scheme": "dark"}
    page = book.open("index.html", **phone)
    page.locator(".bv-ways").get_by_role("link", name="Practice").click()
    yield page
    assert page.faults == []
    page.close()


@pytest.fixture
def page(warm_page):
    """With nothing stored, and the Python that earlier tests have loaded."""
    warm_page.evaluate("localStorage.clear(), dispatchEvent(new Event('storage'))")
    warm_page.locator(".bv-total").wait_for()
    choose(warm_page, "Choose all")
    return warm_page


def choose(page, how):
    page.locator(".bv-chooser").evaluate("chooser => chooser.open = true")
    button(page, how).click()


def state_of(page, number):
    return page.locator(".bv-mastery button", has=page.get_by_text(number, exact=True))


def right_letter(variant):
    return re.search(r"""["'](\w)["']""", solution_in(variant))[1]


def answer(variant, letter, verdict):
    button(variant, letter).click()
    expect(variant.locator(".bv-outputs")).to_contain_text(verdict)


def test_a_variant_of_every_exercise_can_be_drawn_and_solved_on_a_phone(book, page):
    sources = (LESSONS / "src" / f"{path.stem}.md" for path in book.folder.glob("[0-9]*.html"))
    varying = [one.name for source in sources for one in read(source).exercises if one.varies]
    offered = page.locator(".bv-mastery strong").all_text_contents()
    assert varying and set(varying) <= set(offered)
    await_formulas(page)
    for number in offered:
        variant = practise(page, number)
        expect(variant.locator("h2")).to_be_focused()
        expect(run(variant, solution_in(variant)), number).to_contain_text("Correct")
        variant.locator("summary").click()
        expect(state_of(page, number)).to_contain_text("1 of 3")
        expect(variant.locator(".math:not(:has(mjx-container)), mjx-merror")).to_have_count(0)
        assert not re.search(r"\{\{|\$|\*\*", variant.locator(".bv-question").inner_text()), number
        assert page.evaluate("layout.cutOff()") == [], number


def test_mastery_takes_three_first_tries_and_neither_retrying_nor_peeking_counts(page):
    def solve(expected):
        variant = practise(page, "3.7")
        answer(variant, right_letter(variant), "Correct")
        expect(state_of(page, "3.7")).to_have_text(f"3.7 {expected}")
        return variant

    solve("1 of 3").locator("summary").click()  # which does no harm afterwards
    solve("2 of 3")
    variant = practise(page, "3.7")
    answer(variant, "b" if right_letter(variant) == "a" else "a", "Not yet")
    button(variant, "Start again").click()
    answer(variant, right_letter(variant), "Correct")
    expect(state_of(page, "3.7")).to_have_text("3.7 missed")

    solve("1 of 3")
    variant = practise(page, "3.7")
    variant.locator("summary").click()
    expect(variant.locator(".bv-outcome")).to_contain_text("You had help")
    answer(variant, right_letter(variant), "Correct")
    expect(state_of(page, "3.7")).to_have_text("3.7 missed")
    assert faults_of_access(page.locator(".bv-practice")) == []

    for expected in "1 of 3", "2 of 3", "mastered":
        solve(expected)
    expect(page.locator(".bv-total")).to_contain_text("Mastered: 1 of")
    expect(page.locator(".bv-misses")).to_be_hidden()


def test_guesses_that_outrun_their_verdicts_are_tries_too(page):
    variant = practise(page, "3.7")
    letters = sorted("abcd", key=right_letter(variant).__eq__)
    click_all = "(node, all) => all.forEach(one => node.querySelector(`[value=${one}]`).click())"
    variant.evaluate(click_all, letters)
    expect(variant.locator(".bv-outputs")).to_contain_text("Correct")
    expect(state_of(page, "3.7")).to_have_text("3.7 missed")


def test_the_same_numbers_count_once(page):
    first = {"format": 2, "numbers": "same", "first": {"outcome": "right", "at": 1}}
    store(page, {f"bayesviz-variant {ROUND} 3.7 {seed}": first for seed in (1, 2, 3)})
    choose(page, "Choose all")
    expect(state_of(page, "3.7")).to_have_text("3.7 1 of 3")


def test_the_chosen_lessons_are_mixed_and_a_miss_comes_back_with_its_section(page):
    asking = page.locator(".bv-asking")
    go = asking.locator("> .bv-actions .bv-go")
    store(page, {f"bayesviz {ROUND} 3.1": {"format": 2, "status": "wrong"}})
    choose(page, "Choose none")
    go.click()
    expect(asking).to_contain_text("Choose at least one lesson.")
    page.get_by_label("03 · Case 1").check()
    asked = [next_variant(asking, go).locator(".bv-cell").evaluate(DATA) for _ in range(4)]
    names = [one["exercise"] for one in asked]
    assert names[::2] == ["3.1", "3.1"] and len(set(names)) == 3
    assert all(name.startswith("3.") for name in names)
    assert asked[0]["seed"] != asked[2]["seed"]

    link = page.locator(".bv-misses a:visible")
    tab = second_tab(page, link.evaluate("link => link.href"))
    expect(tab.locator("article h2", has_text=link.inner_text())).to_be_in_viewport()
    tab.close()


def test_the_question_and_its_answer_outlast_a_change_of_language(book, page):
    variant = practise(page, "3.7")
    answer(variant, letter := right_letter(variant), "Correct")
    tab = second_tab(page, f"{book.address}zh/practice.html")
    seed = variant.locator(".bv-cell").get_attribute("data-seed")
    there = tab.locator(f".bv-variant:has([data-seed='{seed}'])")
    expect(there.locator("h2")).to_have_text("练习 3.7（新的数字）")
    expect(there.get_by_role("button", pressed=True)).to_have_text(letter)
    expect(state_of(tab, "3.7")).to_have_text("3.7 1/3")
    tab.close()


@pytest.fixture(scope="module")
def lesson(book):
    page = book.open(f"{ROUND}.html", has_touch=True)
    await_formulas(page)
    yield page
    assert page.faults == []
    page.close()


def test_a_handle_and_its_field_follow_each_other(lesson):
    figure, cell = lesson.locator("[data-figure-of='3.8'] .bv-live"), exercise(lesson, "3.8")
    field, handle = cell.locator("math-field"), figure.locator(".bv-handle")
    handle.hover()
    lesson.mouse.down()
    lesson.mouse.move(handle.bounding_box()["x"] + 2000, 300)
    lesson.mouse.up()
    expect(field).to_have_js_property("value", "6.00")
    handle.press("Shift+ArrowLeft")
    handle.press("Enter")
    expect(cell.locator(".bv-outputs")).to_contain_text("5.55 is not the value")
    retype(field, "2.2")
    expect(figure).to_contain_text("It is at 2.20.")
    button(cell, "Start again").click()
    expect(figure).to_contain_text("It is at −2.00.")

    below = lesson.locator("[data-another='3.8']")
    variant = next_variant(below, button(below, "Another like this"))
    (handle := variant.locator(".bv-live .bv-handle")).hover()
    box, finger = handle.bounding_box(), lesson.context.new_cdp_session(lesson)
    for kind, shifts in ("touchStart", [0]), ("touchMove", [90]), ("touchEnd", []):
        points = [{"x": box["x"] + 10 + shift, "y": box["y"] + 10} for shift in shifts]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(variant.get_by_text("Your answer is now")).to_be_attached()
    dragged = variant.locator("math-field").evaluate("field => field.value")
    expect(variant.locator(".bv-notes")).to_contain_text(f"at {dragged.replace('-', '−')}.")
    expect(field).to_have_js_property("value", "")


def test_another_like_this_leaves_the_lessons_own_numbers_and_work(lesson):
    own, below = exercise(lesson, "3.7"), lesson.locator("[data-another='3.7']")
    answer(own, "c", "Correct")
    solved = lesson.locator(".bv-bar").get_by_text("Exercises solved").inner_text()
    shown = set()
    for _ in range(3):
        variant = next_variant(below, button(below, "Another like this"))
        shown.add(variant.locator(".bv-cell").get_attribute("data-seed"))
        expect(variant.get_by_role("button", pressed=True)).to_have_count(0)
        expect(variant.locator(".bv-canvas")).to_be_visible()
        expect(variant.locator(".bv-solution pre")).to_be_hidden()
    assert len(shown) == 3
    answer(variant, letter := "b" if right_letter(variant) == "a" else "a", "Not yet")
    expect(variant.get_by_role("link")).to_contain_text("Unequal priors")
    expect(lesson.locator(".bv-bar")).to_contain_text(solved)
    assert faults_of_access(below) == []

    tab = second_tab(lesson)
    await_formulas(tab)
    (again := tab.locator("[data-another='3.7']")).scroll_into_view_if_needed()
    expect(again.get_by_role("button", pressed=True)).to_have_text(letter)
    expect(tab.locator(".bv-stray")).to_have_count(0)
    button(again, "Back to the lesson's numbers").click()
    expect(again.locator(".bv-variant")).to_be_hidden()
    expect(tab.locator("[data-exercise='3.7'] .bv-outputs")).to_contain_text("Correct")
    expect(tab.locator("[data-exercise='3.7']")).to_be_in_viewport()
    tab.close()


def test_variants_stay_off_paper_and_slides_and_a_figure_stays_with_its_answer(lesson):
    below = lesson.locator("[data-another='3.1']")
    next_variant(below, button(below, "Another like this"))
    lesson.emulate_media(media="print")
    expect(lesson.locator(".bv-another:visible")).to_have_count(0)
    lesson.emulate_media(media="screen")
    open_slides(lesson)
    cell = lesson.locator("[data-exercise='3.8'].bv-runnable")
    cell.evaluate("cell => location.hash = cell.id")
    for part in cell, lesson.locator("[data-figure-of='3.8']"), lesson.get_by_text("Exercise 3.8."):
        expect(part).to_be_visible()
    expect(lesson.locator(".bv-another:visible")).to_have_count(0)
    assert lesson.evaluate("layout.slideFaults(12)") == []
    lesson.keyboard.press("Escape")
    expect(below.locator(".bv-outcome")).to_be_empty()
