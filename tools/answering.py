"""Answer the exercises on a page of the web book as a reader would, for tests and benchmarks."""

import json

from playwright.sync_api import Locator, Page

from bayesviz.lecturer.publish.book.downloads import from_npm

LESSON = "05_any_covariances"


def without_figures(book, name: str = "", stored: dict | None = None, **options) -> Page:
    """A page whose figures stay still, which spares a Python. `stored` is by exercise or code."""
    page = book.open("", **options)
    page.context.route("**/*-figures.bin", lambda route: None)
    if stored:
        page.goto(book.address + "search.html")
        store(page, {f"bayesviz {LESSON} {key}": record for key, record in stored.items()})
    page.goto(book.address + (name or f"{LESSON}.html"))
    return page


def second_tab(page: Page, address: str = "") -> Page:
    """It sees what a reload would, and leaves the first tab's Python running."""
    with page.context.expect_page() as opened:
        page.evaluate("address => { open(address, '_blank', 'noopener'); }", address or page.url)
    opened.value.set_default_timeout(180_000)
    return opened.value


def exercise(page: Page, number: str) -> Locator:
    cell = page.locator(f'[data-exercise="{number}"].bv-runnable:has(.bv-go)')
    cell.scroll_into_view_if_needed()
    return cell


def button(cell: Locator, name: str) -> Locator:
    return cell.get_by_role("button", name=name, exact=True)


def editor(cell: Locator) -> Locator:
    if button(cell, "Use Python").count():
        button(cell, "Use Python").click()
    return cell.locator("textarea")


def run(cell: Locator, code: str) -> Locator:
    editor(cell).fill(code)
    editor(cell).press("Shift+Enter")
    return cell.locator(".bv-outputs")


def retype(field: Locator, text: str) -> None:
    field.click()
    field.page.keyboard.press("Control+a")
    field.page.keyboard.press("Delete")
    field.page.keyboard.type(text)


def paste(field: Locator, text: str) -> None:
    retype(field, "")
    field.evaluate(
        """(field, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )


def faults_of_access(cell: Locator) -> list[tuple[str, str]]:
    """What axe finds in one cell."""
    cell.page.evaluate(dict(from_npm("axe-core", r"axe\.min\.js"))["axe.min.js"].decode())
    found = cell.evaluate("cell => axe.run({ include: [cell], exclude: ['mjx-container'] })")
    return [(one["id"], one["nodes"][0]["html"]) for one in found["violations"]]


def solution_in(variant: Locator) -> str:
    """The code of a variant's solution, read without opening it."""
    return "\n".join(variant.locator(".bv-solution pre").all_text_contents())


def next_variant(within: Locator, press: Locator) -> Locator:
    """Press a button, and wait for the variant that it gives."""
    within.locator(".bv-variant .bv-cell").evaluate_all("old => old.forEach(c => c.id = 'old')")
    press.click()
    within.locator(".bv-variant .bv-cell:not(#old)").wait_for()
    return within.locator(".bv-variant")


def practise(page: Page, number: str) -> Locator:
    """A new variant of an exercise, on the practice page."""
    name = page.get_by_text(number, exact=True)
    return next_variant(page.locator(".bv-asking"), page.locator(".bv-mastery button", has=name))


def in_storage(page: Page) -> dict[str, str]:
    entries = page.evaluate("({ ...localStorage })")
    return {key: value for key, value in entries.items() if key.startswith("bayesviz")}


def store(page: Page, records: dict[str, dict]) -> None:
    entries = [[key, json.dumps(record)] for key, record in records.items()]
    page.evaluate("entries => entries.forEach(entry => localStorage.setItem(...entry))", entries)
