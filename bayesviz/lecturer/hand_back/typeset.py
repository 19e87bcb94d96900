"""Markdown and LaTeX as HTML that needs no script and no network, and in which text stays text."""

import html
import re
import unicodedata
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MAX_LATEX = 3000
_ATTRIBUTE = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|accent|linethickness|width"
)
_PASTED = re.compile(r"!\[[^\]\n]*\]\((attachment:[^)\n]*|a pasted picture)\)")


def formula(latex: str, display: bool = False) -> Markup:
    """MathML, or the LaTeX as it was typed if it can't be read."""
    try:
        if len(latex) > _MAX_LATEX or re.search(r"\\(def|(re)?newcommand|newenvironment)", latex):
            raise ValueError("too long, or it could expand without end")
        tidied = re.sub(r"\\(ln|log|exp) (?=[A-Za-z\\])(?!\\left)", r"\\\1\\,", latex)
        tree = convert_to_element(tidied, display="block" if display else "inline")
    except Exception:  # the converter has an exception of its own for each kind of fault
        return Markup("<code>{}</code>").format(latex)
    for node in tree.iter():
        node.text = node.text and html.unescape(node.text)
        # Browsers have dropped bold as an attribute. It is in Unicode, as characters of their own.
        if node.get("mathvariant", "").startswith("bold") and node.text:
            node.text = "".join(map(_bold, node.text))
        node.attrib = {k: v for k, v in node.attrib.items() if _ATTRIBUTE.fullmatch(k)}
    return Markup(ElementTree.tostring(tree, encoding="unicode", short_empty_elements=False))


def _bold(letter: str) -> str:
    name = re.sub("GREEK |LATIN |LETTER ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name}")
    except KeyError:
        return letter


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # $5 or $6
        double_inline=True,
        renderer=lambda latex, options: formula(latex, options["display_mode"]),
    )
)


def prose(markdown: str) -> Markup:
    """A question or an answer, without the references to pictures, which are shown beneath it."""
    return Markup(_MARKDOWN.render(_PASTED.sub("", markdown[:30_000])))
