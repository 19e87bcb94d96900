"""Text as people type and read it. Chinese has wide characters, other punctuation, no spaces."""

import re
import unicodedata
from collections.abc import Iterable

from .language import _, pgettext

_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_HALF_WIDTH |= str.maketrans("\u3000。【】“”‘’", " .[]\"\"''")


def half_width(text: str) -> str:
    """What a Chinese keyboard types, as ASCII. Unlike NFKC, this leaves 10² and ω₁ alone.

    >>> half_width("（－０。５，ｂ）")
    '(-0.5,b)'
    """
    return text.translate(_HALF_WIDTH)


def spelling(symbol: object) -> str:
    """What x1, x_1, x_{1} and x₁ have in common, or sigma, \\sigma and σ."""

    def spelled(letter: re.Match[str]) -> str:
        words = unicodedata.name(letter[0]).split()
        return words[-1].lower() if "SMALL" in words else words[-1].title()

    name = re.sub("[Α-Ωα-ω]", spelled, unicodedata.normalize("NFKC", str(symbol)))
    return re.sub(r"[\\_{} ]", "", name).replace("lamda", "lambda")


def is_wide(letter: str) -> bool:
    """Whether it takes a whole square, as a Chinese character does."""
    return unicodedata.east_asian_width(letter) in "WF"


def columns(text: str) -> int:
    """The text's length, with a wide character counted as two.

    >>> columns("w 权向量")
    8
    """
    return len(text) + sum(map(is_wide, text))


def listed(items: Iterable[str]) -> str:
    """Names or numbers, with commas between."""
    return pgettext("between names", ", ").join(items)


def clauses(items: Iterable[str]) -> str:
    """Like `listed`, for items of several words."""
    return pgettext("between clauses", ", ").join(items)


def sentence(text: str) -> str:
    """The text, ending in one full stop."""
    return (
        text if text.endswith(("。", "？", "！")) else _("{words}.").format(words=text.rstrip("."))
    )


def sentences(*texts: str) -> str:
    """Whole sentences, one after another.

    >>> sentences("One.", "", "Two."), sentences("一。", "二。")
    ('One. Two.', '一。二。')
    """
    return "".join(re.sub(r"(?<![。？！])\Z", " ", text) for text in texts if text).removesuffix(
        " "
    )
