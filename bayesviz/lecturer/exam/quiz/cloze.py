"""A vector or matrix as Moodle's Cloze gaps, such as {1:NUMERICAL:=3.5:0.005~%0%*#Hint}."""

import html
import re

from ....phrases import sentences
from .answers import Boxes
from .text import words
from .tolerance import Band, plain

_NARROWEST = 6  # digits in a gap


def inert(markup: str) -> str:
    """HTML whose braces start no gap, and don't make Moodle's MathJax filter escape its tags."""
    return markup.replace("{", "&#123;").replace("}", "&#125;")


def gaps(boxes: Boxes, hint: str) -> str:
    """A table of the answer's shape. A vector is a row."""
    every_band = [*boxes.right, *(band for bands, _message in boxes.mistakes for band in bands)]
    width = max(_NARROWEST, *(len(plain(band.value)) + 2 for band in every_band))
    cells = [
        f'<td style="padding: 0.2em;">{_gap(boxes, place, hint, width)}</td>'
        for place in range(len(boxes.right))
    ]
    across = boxes.shape[-1]
    rows = ("".join(cells[start : start + across]) for start in range(0, len(cells), across))
    return '<table role="presentation">' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _gap(boxes: Boxes, place: int, hint: str, width: int) -> str:
    answers = [f"={_number(boxes.right[place], width)}"]
    answers += [
        f"%0%{_number(band, width)}#{_feedback(told)}" for band, told in _told(boxes, place)
    ]
    answers += [f"%0%*#{_feedback(hint)}"] if hint else []
    return "{1:NUMERICAL:" + "~".join(answers) + "}"


def _told(boxes: Boxes, place: int) -> list[tuple[Band, str]]:
    """The mistakes that a gap reports. It sees only its own entry, and gives one message."""
    right = boxes.right[place]
    wrong = [pair for pair in boxes.mistakes if not right.holds(pair[0][place].value)]
    told = []
    for band in dict.fromkeys(bands[place] for bands, _message in wrong):
        alike = [(bands, message) for bands, message in wrong if band.holds(bands[place].value)]
        if len(alike) > 1:  # leave out those that another gap tells apart
            alike = [(bands, message) for bands, message in alike if not _stands_out(bands, boxes)]
        if alike:
            told.append((band, sentences(*dict.fromkeys(message for _bands, message in alike))))
    return told


def _stands_out(mistake: tuple[Band, ...], boxes: Boxes) -> bool:
    """Whether it has an entry that neither the answer nor another mistake has."""
    others = [boxes.right, *(bands for bands, _message in boxes.mistakes if bands is not mistake)]
    return any(
        not any(other[k].holds(band.value) or band.holds(other[k].value) for other in others)
        for k, band in enumerate(mistake)
    )


def _number(band: Band, width: int) -> str:
    """Moodle sizes a gap by its answers, so a short one would give away a 0."""
    value = plain(band.value)
    return f"{(value if '.' in value else value + '.').ljust(width, '0')}:{plain(band.margin)}"


def _feedback(text: str) -> str:
    """Moodle decodes entities once after it has split the gap, so its signs are safe as those."""
    markup = html.escape(inert(words(text)), quote=False)
    return re.sub(r"[~\\]", lambda sign: f"&#{ord(sign[0])};", markup)
