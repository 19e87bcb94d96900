"""Keep the words in a picture inside it, and off each other."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from bayesviz.language import _
from bayesviz.phrases import is_wide

from .marks import Mark, Panel

Box = tuple[float, float, float, float]  # centre, then half the width and the height, in pixels

_LATEX = re.compile(r"\$[^$\n]*[\\_^][^$\n]*\$|\$[A-Za-z]\$")
# Chinese breaks between any two characters, but keeps punctuation with what it belongs to.
_UNBROKEN = re.compile(r"[（“]*(?:[^\s（“\u2e80-\uffef]{1,20}|.)[，。、；：？！）”]*\s*", re.DOTALL)
_INDENT = "    "
_HALO = 14  # pixels, just clear of the disc that picture.js draws around a handle
_NUDGES = (0, 1, -1, 2, -2)  # lines up or down
_SHIFTS = {"left": 1, "center": 0, "right": -1}


@lru_cache(maxsize=1024)
def text_width(text: str, size: float) -> float:
    """Roughly, in pixels: the reader's font is not known.

    What `phrases.columns` counts as two is a whole em here.
    """

    def ems(letter: str) -> float:
        if is_wide(letter) or letter in "%mwMW":
            return 1
        if letter in " .,:;|()ijlft":
            return 0.34
        return 0 if unicodedata.combining(letter) else 0.6

    return size * sum(map(ems, text))


def latex_notes(texts: list[str]) -> list[str]:
    """A word of why, if a label was meant as a formula."""
    found = next(filter(None, map(_LATEX.search, texts)), None)
    if not found:
        return []
    advice = _("Labels are plain text, so {label} shows as typed. Use Unicode, such as x₁ or Σ⁻¹.")
    return [advice.format(label=found[0])]


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines of about this many pixels, indented after the first."""
    if not any(map(is_wide, text)):
        letters = int(width * len(text) / (text_width(text, size) or 1))
        return textwrap.wrap(text, max(letters, 9), subsequent_indent=_INDENT)
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and text_width(lines[-1] + piece.rstrip(), size) > width:
            lines.append(_INDENT)
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def placed(panel: Panel, width: float, height: float) -> list[Mark]:
    """The panel's words, each at one point, for a plotting area of this size.

    An author's words are nudged clear. Optional ones take their first free spot, if they have one.
    """
    (left, right), (bottom, top) = panel.window

    def pixels(mark: Mark) -> Iterator[tuple[int, float, float]]:
        for spot, (x, y) in enumerate(mark.parts[0].tolist()):
            x, y = (x - left) / (right - left), (y - bottom) / (top - bottom)
            if -1e-9 <= x <= 1 + 1e-9 and -1e-9 <= y <= 1 + 1e-9:
                yield spot, x * width, y * height

    knobs = [m for m in panel.marks if m.kind == "handle" or (m.kind == "points" and m.size > 5)]
    covered: list[Box] = [(x, y, _HALO, _HALO) for knob in knobs for _, x, y in pixels(knob)]
    taken: list[Box] = []
    words = []
    texts = [mark for mark in panel.marks if mark.kind == "text" and mark.text]
    for mark in sorted(texts, key=lambda mark: mark.optional):
        w, h = text_width(mark.text, mark.size) / 2, mark.size / 2
        shift = _SHIFTS[mark.align] * w
        nudges, avoid = ((0,), taken + covered) if mark.optional else (_NUDGES, taken)
        tries = (
            (
                spot,
                (x, y),
                (
                    min(max(x + mark.offset[0] + shift, w + 2), width - w - 2),
                    min(max(y + mark.offset[1] + 2.2 * h * nudge, h + 2), height - h - 2),
                ),
            )
            for spot, x, y in pixels(mark)
            for nudge in nudges
        )
        chosen = None
        for attempt in tries:
            if _is_clear((*attempt[2], w, h), avoid):
                chosen = attempt
                break
            chosen = chosen or (None if mark.optional else attempt)
        if chosen:
            spot, (x, y), (across, up) = chosen
            taken.append((across, up, w, h))
            offset = (across - shift - x, up - y)
            words.append(replace(mark, parts=[mark.parts[0][spot : spot + 1]], offset=offset))
    return words


def _is_clear(box: Box, others: list[Box]) -> bool:
    x, y, w, h = box
    return not any(abs(y - v) < h + b - 1 and abs(x - u) < w + a for u, v, a, b in others)
