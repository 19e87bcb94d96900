"""A lesson on paper, printed from the dark theme."""

import pytest
from answering import editor, exercise, without_figures
from layout_driver import as_on_paper, open_slides, open_still
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.needs("npm", "Chinese font")]

COLOURS = """nodes => {
    const styles = nodes.filter(node => node.checkVisibility()).map(node => getComputedStyle(node));
    return ["color", "backgroundColor"].map(name => [...new Set(styles.map(style => style[name]))]);
}"""


@pytest.fixture(scope="module")
def page(book):
    page = open_still(book, "06_error_and_risk.html", color_scheme="dark")
    page.locator("#pst-back-to-top").evaluate("button => button.style.display = 'block'")
    open_slides(page, 3)
    as_on_paper(page)
    yield page
    page.close()


def test_it_has_both_titles_the_whole_lesson_and_no_furniture(page):
    printed = page.locator("body").inner_text().split("\n")
    assert [line for line in printed if line][:2] == [
        "Bayes classifiers",
        "06 · How good is the best?",
    ]
    assert "Summary" in printed
    expect(page.locator(":is(button:not(.bv-prediction), nav, footer):visible")).to_have_count(0)
    expect(page.locator(".bv-prediction").first).to_have_css("border-style", "none")  # plain text


def test_it_is_black_on_white(page):
    assert page.locator("html").get_attribute("data-theme") == "dark"
    text = page.locator("html, body, article, article :not(svg, svg *)")
    assert text.evaluate_all(COLOURS) == [["rgb(0, 0, 0)"], ["rgba(0, 0, 0, 0)"]]
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "light"
    assert page.locator(".bv-axes text").evaluate_all(COLOURS)[0] == ["rgb(0, 0, 0)"]


def test_a_still_figure_says_its_settings(page):
    expect(page.locator("#figure-1 .bv-settings")).to_be_visible()
    expect(page.locator("#figure-1 .bv-settings")).to_have_text("Settings: Δ = 2; P(ω₁) = 0.5")


def test_the_slides_come_back_afterwards(page):
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".bv-steer [role=status]")).to_contain_text("3 / ")
    expect(page.locator(".bv-settings:visible, .bv-course:visible")).to_have_count(0)


def test_the_answer_being_typed_has_no_ring_around_it(book):
    page = without_figures(book)
    cell = exercise(page, "5.1")
    for focus, ringed in [
        (lambda: cell.locator("math-field").first.focus(), ".bv-field > :focus-within"),
        (lambda: editor(cell).focus(), ".bv-editor:focus-within"),
    ]:
        page.emulate_media(media="screen")
        focus()
        expect(cell.locator(ringed)).to_have_css("outline-style", "solid")
        page.emulate_media(media="print")
        expect(cell.locator(ringed)).to_have_css("outline-style", "none")
    page.close()
