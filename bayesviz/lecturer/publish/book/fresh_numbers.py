"""Choose a reader's next variant, and set its words as HTML. It runs in the browser."""

import hashlib
import html
import re
from typing import Any

from ....course.variants import Variant, another, draw_variant

MOST_TRIED = 25  # draws, in search of numbers that the reader has not just had
_LINK = re.compile(r'(?<=href=")([^":#]+)\.ipynb(?=[#"])')


def digest(variant: Variant) -> str:
    """The same for two seeds that draw the same numbers."""
    return hashlib.sha256(repr(variant.numbers).encode()).hexdigest()[:12]


def next_variant(name: str, source: str, latest: list[str], used: list[int]) -> Variant:
    """One with none of the `latest` digests, or else with the oldest, and not of a `used` seed."""
    age = {one: place for place, one in enumerate(latest, 1)}
    drawn = []
    for _draw in range(MOST_TRIED):
        drawn.append(variant := another(name, source, draw_variant(name, source, 0)))
        if digest(variant) not in age and variant.seed not in used:
            break
    return min(drawn, key=lambda one: (one.seed in used, age.get(digest(one), 0)))


def as_markup(markdown: str) -> str:
    """With formulas and tables as Sphinx gives them, so that the page's styles fit."""
    from markdown_it import MarkdownIt  # a page with only figures does not load it
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark").enable("table")
    parser.use(dollarmath_plugin, double_inline=True).use(amsmath_plugin)
    displayed = r'<div class="math">\[{}\]</div>'
    for rule, markup in {
        "math_inline": r'<span class="math">\({}\)</span>',
        "math_inline_double": displayed,
        "math_block": displayed,
        "amsmath": displayed,
        "fence": '<pre tabindex="0">{}</pre>',
        "table_open": '<div class="pst-scrollable-table-container"><table class="table">',
        "table_close": "</table></div>",
    }.items():
        parser.add_render_rule(rule, _rule(markup))
    return _LINK.sub(_on_the_web, parser.render(markdown))


def _rule(markup: str) -> Any:
    return lambda _self, tokens, at, *_rest: markup.format(html.escape(tokens[at].content))


def _on_the_web(link: re.Match[str]) -> str:
    """Other lessons are pages, and homework is a file."""
    return f"notebooks/{link[0]}" if "/" in link[1] else f"{link[1]}.html"
