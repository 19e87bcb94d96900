"""An exercise's Markdown as Typst's markup."""

import html
import re
import textwrap

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ....bad_input import InputError
from .maths import maths, quoted

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)
_MARKDOWN.use(amsmath_plugin)
# Signs that mean something anywhere, in pairs, or at the start of a line.
_MARKUP = re.compile(r"[\\#$*_`\[\]<>@~]|/(?=/)|-(?=[-?])|^[-+=/]|(?<=\d)\.(?=\s|$)")
_HTML = re.compile(r"<!--.*?-->|<details\b.*?</details>|<[^>]*>", re.DOTALL)


def prose(markdown: str) -> str:
    """Links lose their addresses, and HTML its tags.

    >>> print(prose("Find **all** of $x^2$ in [room #3](elsewhere.ipynb)."))
    Find #strong[all]; of $x^2$ in room \\#3.
    """
    return _blocks(SyntaxTreeNode(_MARKDOWN.parse(markdown)))


def plain(text: str) -> str:
    """Text that prints as it is written."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split("\n")))


def code(text: str) -> str:
    return f"#raw(block: true, {quoted(text.rstrip())})"


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(filter(None, map(_node, parent.children)))


def _inline(parent: SyntaxTreeNode) -> str:
    return "".join(map(_node, parent.children))


def _node(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return plain(node.content)
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "\\\n"
        case "paragraph" | "inline" | "link":
            return _inline(node)
        case "strong" | "heading":
            return f"#strong[{_inline(node)}];"
        case "em":
            return f"#emph[{_inline(node)}];"
        case "code_inline":
            return f"#raw({quoted(node.content)});"
        case "fence" | "code_block":
            return code(node.content)
        case "math_inline":
            return f"${maths(node.content).strip()}$"
        case "math_block" | "math_block_label" | "math_inline_double" | "amsmath":
            return f"$ {maths(node.content)} $"
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "blockquote":
            return f"#quote(block: true)[{_blocks(node)}]"
        case "table":
            return _table(node)
        case "hr":
            return "#line(length: 100%)"
        case "html_inline" | "html_block" if "<img" not in node.content:
            if node.content.startswith("<br"):
                return "\\\n"
            return plain(html.unescape(_HTML.sub("", node.content)).strip())
    raise InputError(
        "A paper can't show a picture from a file.", "Draw it as the exercise's figure."
    )


def _item(item: SyntaxTreeNode) -> str:
    marker = f"{item.info}. " if item.info else "- "
    return marker + textwrap.indent(_blocks(item), " " * len(marker)).lstrip()


def _table(table: SyntaxTreeNode) -> str:
    rows = [row for part in table.children for row in part.children]
    lines = [", ".join(f"[{_inline(cell)}]" for cell in row.children) for row in rows]
    return f"#table(\n  columns: {len(rows[0].children)},\n  " + ",\n  ".join(lines) + ",\n)"
