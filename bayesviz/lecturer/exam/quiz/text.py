"""HTML for a platform, in which text stays text and formulas are left to its MathJax."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ....language import _

# A solution's last block, if it only types the answer. No platform has a cell for that.
_TYPED_ANSWER = re.compile(r"""```python\s+answer = (r?["']|[-\[\d.]).*\s*```\s*\Z""")
# The platforms' styles give a table no lines and no room.
_CELL = "border: 1px solid #999; padding: 0.2em 0.6em;"


def words(text: str) -> str:
    r"""Plain text. MathJax finds no delimiter that is split between elements.

    >>> print(words(r"a < b, for $$ or \("))
    a &lt; b, for <span>$</span><span>$</span> or <span>\</span>(
    """
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))


def formula(latex: str) -> str:
    """Both platforms look for these delimiters."""
    return rf"\({html.escape(' '.join(latex.split()), quote=False)}\)"


def paragraphs(*texts: str) -> str:
    """Of plain text, with its line breaks kept."""
    parts = (part.strip() for text in texts for part in re.split(r"\n\s*\n", text))
    return "".join("<p>" + words(part).replace("\n", "<br>") + "</p>" for part in parts if part)


def bullets(items: Iterable[str]) -> str:
    """Of plain text."""
    lines = "".join(f"<li>{words(item)}</li>" for item in items)
    return lines and f"<ul>{lines}</ul>"


def as_hint(hint: str) -> str:
    return hint and _("Hint: {hint}").format(hint=hint)


def prose(markdown: str) -> str:
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        if token.type in ("th_open", "td_open"):
            token.attrJoin("style", "; " + _CELL if token.attrGet("style") else _CELL)
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}).strip()


def worked_solution(markdown: str, answer: str) -> str:
    """Ending with the answer, which is HTML."""
    ending = _("Answer: {answer}").format(answer=answer)
    return prose(_TYPED_ANSWER.sub("", markdown)) + f"<p>{ending}</p>"


def has_picture_file(markdown: str) -> bool:
    inline = (child for token in _MARKDOWN.parse(markdown) for child in token.children or ())
    return any(token.type == "image" for token in inline)


def _inline(_self: Any, tokens: Sequence[Token], place: int, *_rest: Any) -> str:
    return formula(_without_comments(tokens[place].content))


def _displayed(_self: Any, tokens: Sequence[Token], place: int, *_rest: Any) -> str:
    """Canvas doesn't look for \\[, and both platforms look for $$."""
    token = tokens[place]
    latex = html.escape(" ".join(_without_comments(token.content).split()), quote=False)
    return f"<p>$${latex}$$</p>\n" if token.block else f"$${latex}$$"


def _without_comments(latex: str) -> str:
    return re.sub(r"(?<!\\)%.*", "", latex)


def _text(_self: Any, tokens: Sequence[Token], place: int, *_rest: Any) -> str:
    return words(tokens[place].content)


def _link(_self: Any, tokens: Sequence[Token], place: int, *_rest: Any) -> str:
    """Only its words. The other lessons are not on the platform."""
    return ""


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, allow_labels=False, double_inline=True)
    .use(amsmath_plugin)
)
for _kind, _rule in {
    "text": _text,
    "math_inline": _inline,
    "math_inline_double": _displayed,
    "math_block": _displayed,
    "amsmath": _displayed,
    "link_open": _link,
    "link_close": _link,
}.items():
    _MARKDOWN.add_render_rule(_kind, _rule)
