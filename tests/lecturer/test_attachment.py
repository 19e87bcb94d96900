"""Feedback under the name of the file that was handed in."""

import io
import zipfile

import nbformat
import pytest

from bayesviz.lecturer.hand_back.attachment import in_form_of
from bayesviz.lecturer.hand_back.markup import comment, prose

CODE = "# *a* $b$ @@0@@\n\nif x:\n    print('<b>`c`')"
PICTURE = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PAGE = "".join(
    [
        "<html><head><style>p {}</style></head><body><h1>作业</h1>",
        '<h2><span>1. Mean</span>\n<span>2 / 4</span></h2><p class="right">✓ right</p>',
        prose(f"1. So $a<b$\n\n```\n{CODE}\n```"),
        f"<p>{comment('$5 or $6, 2*x*y <b>')}</p>",
        f'<img alt="A picture" src="{PICTURE}"></body></html>',
    ]
)


@pytest.mark.parametrize("name", ["hw1.pdf", "hw1.ipynb.py", "zip", ""])
def test_other_names_have_no_form(name):
    assert in_form_of(name, PAGE) is None


def test_the_page_itself_and_zipped():
    assert in_form_of("a.HTML", PAGE) == (".html", PAGE.encode())
    suffix, content = in_form_of("a.b.zip", PAGE)
    assert suffix == ".zip"
    assert zipfile.ZipFile(io.BytesIO(content)).read("feedback.html").decode() == PAGE


def test_plain_text():
    assert in_form_of("a.txt", PAGE)[1].decode("utf-8-sig").splitlines() == [
        "作业",
        "",
        "== 1. Mean 2 / 4",
        "✓ right",
        "1. So $a<b$",
        *("    " + line for line in CODE.split("\n")),
        "$5 or $6, 2*x*y <b>",
        "[A picture]",
    ]


def test_the_notebook_is_valid_and_has_nothing_to_run():
    suffix, content = in_form_of("HW1.IPYNB", PAGE)
    nbformat.validate(notebook := nbformat.reads(content, 4))
    assert (suffix, notebook.metadata.bayesviz) == (".ipynb", {"feedback": True})
    assert [cell.cell_type for cell in notebook.cells] == ["markdown"] * 2


def test_a_link_in_a_formula_stays_text():
    _, content = in_form_of("a.ipynb", prose(r"$\href{a}{b}$"))
    assert "<code>&#92;href{a}{b}</code>" in nbformat.reads(content, 4).cells[0].source


@pytest.mark.browser
def test_the_notebook_reads_in_jupyterlab():
    from lab_driver import running_lab

    with running_lab() as lab:
        (lab.folder / "hw1.ipynb").write_bytes(in_form_of("hw1.ipynb", PAGE)[1])
        page = lab.open("hw1.ipynb", run=False)
        section = page.locator(".jp-RenderedMarkdown").last
        section.locator("mjx-container").first.wait_for()
        assert section.locator("mjx-container").count() == 1
        assert section.locator("pre").text_content().strip() == CODE
        assert "$5 or $6, 2*x*y <b>" in section.inner_text()
        assert section.locator("img").evaluate("picture => picture.naturalWidth") == 1
        assert page.locator(".jp-Dialog, mjx-merror").count() == 0
