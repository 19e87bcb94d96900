"""What a reader and a lecturer do on one page."""

import json
import re
from urllib.parse import quote, unquote

import pytest
from lab_driver import wait_for_answers
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.needs("npm", "Chinese font")]

LESSON = "05_any_covariances.html"
EXPLORER = ".bv-figure:has(option:text-is('parabola'))"


@pytest.fixture(scope="module")
def page(book):
    page = book.open(LESSON, has_touch=True)
    page.wait_for_selector(f"{EXPLORER}.bv-live")
    yield page
    assert page.faults == []
    page.close()


def test_text_and_stills_need_no_script(book):
    page = book.open(LESSON, java_script_enabled=False)
    expect(page.locator("main article h1")).to_contain_text("05")
    expect(page.locator("main .bv-figure svg.bv-canvas").first).to_be_visible()
    notebook = page.get_by_role("link", name="Download the notebook").first.get_attribute("href")
    assert page.request.get(book.address + notebook).json()["nbformat"] == 4
    page.close()


@pytest.mark.parametrize("missing", ["pyodide.js", "pyodide.asm.wasm.bin", "figures.zip"])
def test_if_python_fails_to_load_the_stills_stay(book, missing):
    page = book.open("")
    page.context.route(f"**/{missing}", lambda route: route.fulfill(status=404))
    page.goto(book.address + LESSON)
    expect(page.locator(".bv-notice").first).to_contain_text("could not be loaded")
    expect(page.locator(".bv-figure .bv-canvas").first).to_be_visible()
    page.close()


def test_a_late_frame_does_not_wipe_a_number_that_is_being_typed(page):
    figure = page.locator(EXPLORER)
    prior = figure.get_by_label("prior, as a number")
    prior.fill("0.123")
    figure.get_by_role("button", name="Add class").dispatch_event("click")  # the focus stays
    expect(figure).to_contain_text("ω₃ (prior 0.33)")
    prior.press("Enter")
    expect(figure).to_contain_text("ω₃ (prior 0.123)")
    figure.get_by_role("button", name="Reset").dispatch_event("click")
    expect(prior).to_have_value("0.5")
    expect(figure.locator(".bv-notes")).to_contain_text("Boundary: hyperbola")


def test_a_link_carries_a_state_and_a_damaged_one_gives_the_default(page):
    figure = page.locator(EXPLORER)
    wait_for_answers(figure)
    default = figure.locator(".bv-notes").text_content()
    figure.get_by_label("preset").select_option("circle")
    figure.get_by_role("button", name="Add class").tap()
    figure.get_by_label("prior, as a number").fill("0.123")
    figure.get_by_label("prior, as a number").press("Enter")
    figure.locator('[data-name="probe"]').press("Shift+ArrowUp")
    expect(figure).to_contain_text("ω₃ (prior 0.123)")
    wait_for_answers(figure)
    notes = figure.locator(".bv-notes").text_content()
    figure.get_by_role("button", name="Copy link").click()
    expect(figure.locator(".bv-code")).to_be_visible()  # once Python has given its state
    link = figure.locator(".bv-code").input_value()
    start, state = link.split("=")
    damaged = json.loads(unquote(state)) | {"priors": "__import__('os')"}
    for broken in link[:-9], f"{start}={quote(json.dumps(damaged))}", f"{start}=%E0%A4%A":
        page.goto(broken)
        expect(figure.locator(".bv-notes")).to_have_text(default)
        page.goto(link)
        expect(figure.locator(".bv-notes")).to_have_text(notes)
    page.reload()
    expect(page.locator(f"{EXPLORER}.bv-live .bv-notes")).to_have_text(notes)


def test_slides_reveal_a_derivation_a_step_at_a_time_and_keep_figures_live(book, page):
    page.goto("about:blank")
    page.goto(f"{book.address}{LESSON}#slide-1")
    counter = page.locator(".bv-steer [role=status]")
    lengths, figures = [], set()
    for number in range(1, int(counter.inner_text().split("/")[1]) + 1):
        expect(counter).to_have_text(re.compile(f"^{number} /"))
        assert page.locator("article :is(h1, h2, h3):visible").count() == 1
        assert page.locator("article section > details:visible:not([open])").count() == 0
        if (partial := page.locator(".bv-partial:visible")).count():
            expect(partial.locator("mjx-container")).to_be_visible()
            lengths.append(partial.bounding_box()["height"])
        if (figure := page.locator(".bv-figure[id]:visible")).count():
            figures.add(figure.get_attribute("id"))
            expect(figure).to_have_class(re.compile("bv-live"))
        page.keyboard.press("ArrowRight")
    assert len(set(lengths)) > 1
    assert len(figures) == page.locator(".bv-figure[id]").count()
    page.keyboard.press("Escape")
    expect(page.locator("main article h1")).to_be_visible()


def test_a_handout_has_pictures_and_no_controls(page):
    page.emulate_media(media="print")
    controls = "button:not(.bv-prediction), input, select"  # options are a part of their question
    expect(page.locator(f"main :is({controls}):visible")).to_have_count(0)
    expect(page.locator(".bv-canvas").first).to_be_visible()
    page.emulate_media(media="screen")


def test_the_upload_says_that_it_needs_the_notebook(book):
    page = book.open("07_learning_from_data.html", java_script_enabled=False)
    notice = page.locator(".bv-elsewhere", has_text="Uploading")
    expect(notice.get_by_role("link")).to_have_attribute("href", re.compile(r"07_\w+\.ipynb"))
    page.close()


@pytest.mark.parametrize(
    ("search", "title"),
    [("search.html?q=Voronoi", "round covariances"), ("zh/search.html?q=半轴长", "正态分布")],
)
def test_search_finds_the_lesson(book, search, title):
    page = book.open(search)
    expect(page.locator("#search-results a", has_text=title).first).to_be_visible()
    assert page.faults == []
    page.close()


def test_the_language_switch_keeps_the_readers_place(book):
    page = book.open(LESSON)
    expect(page.locator(".bv-figure[data-controls]:not(.bv-live)")).to_have_count(0)
    page.evaluate("MathJax.startup.promise")
    page.locator("#cell-30").evaluate("cell => cell.scrollIntoView({behavior: 'instant'})")
    page.locator(".bv-language").dispatch_event("click")
    expect(page).to_have_url(re.compile(f"/zh/{LESSON}#cell-3[01]$"))
    expect(page.locator("#cell-31")).to_be_in_viewport()
    page.close()
