"""In real JupyterLab, "Another like this" sets, marks and solves a new variant."""

import lab_driver
import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
PATIENCE = {"timeout": 120_000}


@pytest.fixture(scope="module")
def page(lab):
    cells = [f'{name} = bv.another_like("{one}")\n{name}' for name, one in [("a", 3.1), ("b", 3.8)]]
    page = lab.open(lab.write("import bayesviz as bv", *cells))
    yield page
    lab_driver.close(page)


def started(page, place):
    box = page.locator(".bv-another").nth(place)
    box.get_by_role("button", name="Another like this").click()
    expect(box).to_contain_text("variant", **PATIENCE)
    return box


def test_a_typed_answer_is_marked_on_the_numbers_that_are_shown(page):
    box = started(page, 0)
    expect(box.locator("mjx-container").first).to_be_visible(**PATIENCE)
    numbers = lab_driver.evaluate(page, "a.variant.numbers")
    field = box.get_by_role("textbox")
    field.fill(str((np.add(numbers["mean_1"], numbers["mean_2"]) / 2).tolist()))
    field.press("Enter")
    expect(box).to_contain_text("That is the midpoint", **PATIENCE)
    expect(box.locator("pre")).to_be_hidden()
    box.get_by_text("Solution").click()
    field.fill(box.locator("pre").inner_text().split('"')[1])
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("✓ Correct.", **PATIENCE)

    box.get_by_role("button", name="Another like this").click()
    expect(box).not_to_contain_text("✓ Correct.", **PATIENCE)
    assert lab_driver.evaluate(page, "a.variant.numbers") != numbers


def test_a_dragged_answer_is_where_the_handle_stands(page):
    box = started(page, 1)
    expect(box.locator(".bv-notes")).to_contain_text("It is at", **PATIENCE)
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("✗ Not yet.", **PATIENCE)

    best, (left, _) = lab_driver.evaluate(
        page, "[b.variant.exercise.expected, b.variant.figure().xlim]"
    )
    handle = box.locator(".bv-handle")

    def place():
        lab_driver.wait_for_answers(box)
        return float(box.locator(".bv-notes").inner_text().split()[-1][:-1].replace("−", "-"))

    assert left < place() < best
    while (before := place()) < best - 0.1:
        handle.press("ArrowRight")
        expect(box.locator(".bv-notes")).not_to_contain_text(f"{before:.2f}".replace("-", "−"))
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("✓ Correct.", **PATIENCE)
