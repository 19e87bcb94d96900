"""Markdown and LaTeX as HTML that needs no script and no network, and in which text stays text."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

_MAX_TEXT, _MAX_LATEX = 30_000, 3000  # letters
_ATTRIBUTE = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|accent|linethickness|width|(min|max)size"
    r"|scriptlevel|movablelimits|columnalign|notation"
)
_PASTED = re.compile(r"!\[[^\]\n]*\]\((attachment:[^)\n]*|a pasted picture)\)")

# What MathJax reads, in terms that the converter knows. As in JupyterLab, lines aren't numbered.
_REWRITES = {
    r"(?<!\\)%.*|\\(label\{[^{}]*\}|nonumber|notag)|\\(begin|end)\{equation\*?\}": "",
    r"\\\\\[-?[\d.]+ ?[a-z]{2}\]": r"\\\\",
    r"(\\begin\{align(ed)?at\*?\})\{\d+\}": r"\1",
    r"\\(begin|end)\{((fl)?align(ed)?(at)?|split)\*?\}": r"\\\1{align*}",
    r"\\(begin|end)\{(gather(ed)?|multline)\*?\}": r"\\\1{displaylines}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{array}",
    r"\\(begin|end)\{dcases\}": r"\\\1{cases}",
    r"(\\begin\{(align\*|\w+)\})\s*\[": r"\1\\lbrack ",  # not an option
    r"\\begin\{[pbBvV]matrix\}": r"{\g<0>",  # brackets as tall as their own matrix
    r"\\end\{[pbBvV]matrix\}": r"\g<0>}",
    r"\\text(?=\{[^{}]*(?<!\\)\$)": r"\\hbox",  # a formula within text
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\(ln|log|exp|sin|cos|tan) (?=[A-Za-z\\])(?!\\left)": r"\\\1\\,",
}

_IN_PARAGRAPH = rf"(?:\\.|(?!\n[ \t]*\n)[^\\]){{1,{_MAX_LATEX}}}?"
_FORMULA = rf"""
    (?<!`)(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)  # code
  | \$\$(?P<display>{_IN_PARAGRAPH})\$\$
  | (?P<environment>\\begin\{{(?P<name>[A-Za-z]+\*?)\}}.{{0,{_MAX_LATEX}}}?\\end\{{(?P=name)\}})
  | (?!\\\[\w+\\\])(?P<square>\\\\?)\[(?P<bracketed>{_IN_PARAGRAPH})(?P=square)\]  # not \[1\]
  | (?P<round>\\\\?)\((?P<parenthesized>{_IN_PARAGRAPH})(?P=round)\)
  | (?!(?<=\d)\$\s|\$\d[^$]*\s\$[A-Za-z\\]|\$\d[\d.,]*\s[A-Za-z]{{2}}[^$]*\s\$)  # prices
    \$(?P<inline>(?:\\text\{{[^{{}}]*\}}|\\.|(?!\n[ \t]*\n)[^\\$`])++)\$(?!\d)
  | \\[\\$`]
"""
_FENCED = r"^[ \t>]*(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t>]*(?P=fence)|\Z)"
_FORMULA_OR_CODE = re.compile(f"{_FENCED}|{_FORMULA}", re.VERBOSE | re.DOTALL | re.MULTILINE)
# Unicode reserves these for a program's own use. Beside `*` or `_`, a % parses as the $ would.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PLACEHOLDER = re.compile(rf"%{_OPEN}(\d+){_CLOSE}%")
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
)


def formula(latex: str, display: bool = False) -> Markup:
    """MathML with the LaTeX as its `alttext`, or the LaTeX as it was typed if it can't be read."""
    try:
        if len(latex) > _MAX_LATEX or re.search(r"\\(def|(re)?newcommand|newenvironment)", latex):
            raise ValueError("too long, or it could expand without end")
        tree = _convert(latex, "block" if display else "inline")
    except Exception:  # the converter has an exception of its own for each kind of fault
        return Markup("<code>{}</code>").format(latex)
    rules = _rules(tree)
    for node in tree.iter():
        node.text = node.text and html.unescape(node.text)
        if node.text and (variant := node.get("mathvariant")):
            node.text = "".join(_styled(letter, variant) for letter in node.text)
        node.attrib = {k: v for k, v in node.attrib.items() if _ATTRIBUTE.fullmatch(k)}
    for node, rule in rules:
        node.set("class", rule)
    tree.set("alttext", latex.strip())
    return Markup(ElementTree.tostring(tree, encoding="unicode", short_empty_elements=False))


def _convert(latex: str, display: str) -> ElementTree.Element:
    for pattern, replacement in _REWRITES.items():
        latex = re.sub(pattern, replacement, latex)
    tree = convert_to_element(latex, display=display)
    if tree.find("mrow/mspace[@linebreak]") is not None:  # Chromium breaks lines only in a table
        return convert_to_element(rf"\displaylines{{{latex}}}", display=display)
    return tree


def _rules(tree: ElementTree.Element) -> list[tuple[ElementTree.Element, str]]:
    """Classes for the rows and cells that have a line after them, which the page's styles draw."""
    lines: list[tuple[ElementTree.Element, str]] = []
    for table in tree.iter("mtable"):
        lines += zip(table, table.get("rowlines", "").split(), strict=False)
        for row in table:
            lines += zip(row, table.get("columnlines", "").split(), strict=False)
    return [(node, "ruled") for node, line in lines if line != "none"]


def _styled(letter: str, variant: str) -> str:
    """Browsers have dropped bold and the like as attributes. Unicode has them as characters."""
    name = re.sub("GREEK |LATIN |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in f"MATHEMATICAL {variant.replace('bold-', 'bold ')}", variant:
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return letter


def _set_aside(text: str) -> tuple[str, list[re.Match[str]]]:
    """The text with placeholders for its formulas, and those formulas.

    JupyterLab does this too, so that a formula's lines aren't read as lists, headings or cells.
    """
    found: list[re.Match[str]] = []

    def placeholder(match: re.Match[str]) -> str:
        if match.lastgroup in (None, "ticks", "fence"):
            return match[0]
        found.append(match)
        return f"%{_OPEN}{len(found) - 1}{_CLOSE}%"

    text = re.sub(r"\r\n?", "\n", text[:_MAX_TEXT]).replace(_OPEN, "")
    return _FORMULA_OR_CODE.sub(placeholder, text), found


def _typeset(match: re.Match[str]) -> Markup:
    latex = match[match.lastgroup or 0]
    if match.string[: match.start()].rpartition("\n")[2].lstrip().startswith(">"):
        latex = re.sub(r"\n[ \t]*>+", "\n", latex)  # the margin of a quotation
    return formula(latex, display=match.lastgroup not in ("inline", "parenthesized"))


def prose(markdown: str) -> Markup:
    """A question or an answer, without the references to pictures, which are shown beneath it."""
    text, found = _set_aside(_PASTED.sub("", markdown[:_MAX_TEXT]))
    as_typed = re.sub(
        r"(?s)<code.*?</code>",
        lambda code: _PLACEHOLDER.sub(lambda place: escape(found[int(place[1])][0]), code[0]),
        _MARKDOWN.render(text),
    )
    return Markup(_PLACEHOLDER.sub(lambda place: _typeset(found[int(place[1])]), as_typed))


def comment(text: str) -> Markup:
    """Plain text as inline HTML, with its line breaks kept and its formulas typeset."""
    text, found = _set_aside(text.strip())
    lines = html.escape(text).replace("\n", "<br>")
    typeset = _PLACEHOLDER.sub(lambda place: _typeset(found[int(place[1])]), lines)
    # A displayed formula has a line to itself already.
    return Markup(re.sub(r'(<math display="block"(?:(?!</math>).)*</math>)<br>', r"\1", typeset))
