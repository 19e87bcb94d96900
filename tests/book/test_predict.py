"""A prediction's answer opens only once the reader has chosen an option."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
LESSON = "03_equal_round_covariances.html"
SOURCES = sorted((Path(__file__).parents[2] / "notebooks/src").glob("[0-9]*.md"))


def first_prediction(page, address):
    page.goto(address)
    options = page.locator(".bv-predictions").first.get_by_role("button")
    return options, page.locator("details:has(.bv-foresight)").first


@pytest.mark.parametrize(
    ("folder", "choice", "asked", "told"),
    [
        ("", 0, "Choose an option above first.", "✗ You chose A."),
        ("", 2, "Choose an option above first.", "✓ You chose C."),
        ("zh/", 0, "请先在上面选一个选项。", "✗ 你选了 A。"),
    ],
)
def test_the_reader_commits_before_the_answer_opens(book, page, folder, choice, asked, told):
    options, answer = first_prediction(page, book.address + folder + LESSON)
    summary = answer.locator("summary")
    for attempt in summary.click, lambda: summary.press("Enter"):
        attempt()
        expect(summary).to_contain_text(asked)
        expect(answer).not_to_have_attribute("open", "")
    options.nth(1).click()
    options.nth(choice).press("Space")  # a change of mind is allowed until the answer opens
    summary.click()
    expect(summary).to_contain_text(told)
    expect(options.nth(2)).to_have_attribute("data-mark", "✓")
    options.nth(3).click(force=True)
    expect(options.nth(choice)).to_have_attribute("aria-pressed", "true")


def test_a_slide_letters_the_options_and_the_answer_s_slide_needs_no_choice(book, page):
    options, answer = first_prediction(page, book.address + LESSON)
    page.get_by_role("button", name="Slides").click()
    expect(page.locator(".bv-steer")).to_be_visible()
    while not options.first.is_visible():
        page.keyboard.press("PageDown")
    assert [text[:2] for text in options.all_inner_texts()] == ["A.", "B.", "C.", "D."]
    expect(page.get_by_text("What shape will the boundary have")).to_be_visible()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(answer.get_by_text("A straight line, but only")).to_be_visible()


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_every_list_of_options_in_a_lesson_can_be_chosen_from(book, source):
    page = book.open(f"{source.stem}.html", hold_python=True)
    count = len(re.findall(r"^- \*\*A\.\*\*", source.read_text("utf-8"), re.MULTILINE))
    expect(page.locator(".bv-predictions")).to_have_count(count)
    page.close()
