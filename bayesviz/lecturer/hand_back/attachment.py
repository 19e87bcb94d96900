"""A feedback page as the kind of file that a student handed in, since Canvas gives it that name."""

import html
import io
import re
import textwrap
import zipfile

import nbformat
from bs4 import BeautifulSoup, Tag

# JupyterLab drops a style sheet but keeps these. The colors suit its light and dark themes.
_STYLES = {
    "h2 > span + span, .part .number": "float: right",
    ".part, .notice, .text": "padding: 4px 12px; margin: 8px 0; border-left: 4px solid #999999",
    ".part": "border-left-color: #d9453a",
    ".part.earned": "border-left-color: #2a9152",
    ".notice": "border-left-color: #c98a00",
    ".right": "color: #2a9152",
    ".wrong": "color: #d9453a",
    "pre": "white-space: pre-wrap; margin: 8px 16px",
    "details": "margin: 8px 0",
}
_MORE_THAN_A_FORMULA = re.compile(r"\\(href|style|class|cssId|data|require|let)(?![A-Za-z])")
_BLOCKS = "h1, h2, h3, h4, h5, h6, p, div, pre, ul, ol, li, tr, details, summary"


def in_form_of(name: str, page: str) -> tuple[str, bytes] | None:
    """The suffix and content of a file that shows the page and opens under this name, if any."""
    match suffix := "".join(name.lower().rpartition(".")[1:]):
        case ".ipynb":
            return suffix, _notebook(page).encode()
        case ".zip":
            with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
                # A fixed date, so that the same page gives the same file.
                archive.writestr(zipfile.ZipInfo("feedback.html"), page, zipfile.ZIP_DEFLATED)
            return suffix, content.getvalue()
        case ".txt":
            return suffix, _plain_text(page).encode("utf-8-sig")  # or Windows guesses the encoding
        case ".html":
            return suffix, page.encode()
    return None


def _body(page: str) -> Tag:
    soup = BeautifulSoup(page, "html.parser")
    return soup.body or soup


def _notebook(page: str) -> str:
    """One Markdown cell of HTML for each section. Nothing else is typeset without being trusted."""
    body = _body(page)
    for selector, style in _STYLES.items():
        for tag in body.select(selector):
            tag["style"] = "; ".join(filter(None, [str(tag.get("style", "")), style]))
    for text in body.find_all(string=re.compile(r"[$\\]")):
        if not text.find_parent(["pre", "code", "math"]):
            # MathJax skips code, and doesn't look for a formula across elements.
            pieces = re.split(r"([$\\])", str(text))
            text.replace_with(*(_tag("span", p) if p in ("$", "\\") else p for p in pieces))
    for math in body.select("math"):
        latex = re.sub(r"(?<!\\)%.*", "", str(math.get("alttext", math.text)))
        delimited = rf"\[{latex} \]" if math.get("display") == "block" else rf"\({latex} \)"
        as_typed = _MORE_THAN_A_FORMULA.search(latex)
        math.replace_with(_tag("code", latex) if as_typed else _tag("span", delimited))
    sections = [""]
    for child in body.children:
        if isinstance(child, Tag) and child.name == "h2":
            sections.append("")
        sections[-1] += child.decode() if isinstance(child, Tag) else html.escape(child.text)
    cells = [
        nbformat.v4.new_markdown_cell(
            _hidden_from_markdown(section), id=f"feedback-{index}", metadata={"editable": False}
        )
        for index, section in enumerate(sections)
    ]
    # Without a kernel's name, JupyterLab asks for one.
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"bayesviz": {"feedback": True}, "kernelspec": kernel}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata))


def _tag(name: str, text: str) -> Tag:
    tag = Tag(name=name)
    tag.string = text
    return tag


def _hidden_from_markdown(markup: str) -> str:
    """One line of HTML, with none of the characters that JupyterLab acts on before it parses."""
    line = re.sub(r"[\n\r$\\`~@]", lambda found: f"&#{ord(found[0])};", markup.strip())
    return f"<div>{line}</div>"


def _plain_text(page: str) -> str:
    body = _body(page)
    for math in body.select("math"):
        latex = str(math.get("alttext", math.text)).removeprefix("\\displaystyle ")
        displayed = math.get("display") == "block"
        math.replace_with(_tag("p", f"$${latex}$$") if displayed else f"${latex}$")
    for picture in body.select("img"):
        picture.replace_with(_tag("p", f"[{picture.get('alt', '')}]"))
    for text in body.find_all(string=True):
        if not text.find_parent("pre"):
            text.replace_with(re.sub(r"\s+", " ", str(text)))
    for code in body.select("pre"):
        # A margin that outlasts the trimming of lines below.
        code.string = textwrap.indent(code.text.rstrip(), "\0" * 4, lambda line: True)
    for item in body.select("li"):
        numbered = item.parent is not None and item.parent.name == "ol"
        marker = f"{len(item.find_previous_siblings('li')) + 1}. " if numbered else "- "
        (item.find("p", recursive=False) or item).insert(0, marker)
    for cell in body.select("td + td, th + th"):
        cell.insert(0, "| ")
    for block in body.select(f"{_BLOCKS}, br"):
        block.insert_before("\n")
        block.insert_after("\n")
    for heading in body.select("h2"):
        heading.insert(0, "\f")
    lines = filter(None, (line.strip(" ") for line in body.get_text().split("\n")))
    return "\n".join(lines).replace("\0", " ").replace("\f", "\n== ") + "\n"
