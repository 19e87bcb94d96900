"""What a cell gave when the book's build ran it."""

from dataclasses import dataclass, field
from typing import Any

from ....course.form import Form


@dataclass
class Figure:
    still: str  # markup
    view: dict[str, Any]  # of its first state
    packed: str | None
    recording: dict[str, Any] | None = None  # if it can't move in a browser
    early: dict[str, Any] | None = (
        None  # its first slider's frames, for use until Python has loaded
    )


Output = str | Figure | list[str] | None  # markup, a derivation's steps, or None for an upload


@dataclass
class Run:
    outputs: list[Output]
    names: dict[str, str | None]  # the lesson's values, packed, as they stood before the cell
    works_in_a_browser: bool = False  # its figures move, or else its code can be run again
    form: Form | None = None  # of an exercise
    varies: bool = False  # it is an exercise whose variants work in a browser
    thumbnails: list[list[str]] = field(default_factory=list)  # SVG, of each picture's panels

    @property
    def figures(self) -> list[Figure]:
        return [output for output in self.outputs if isinstance(output, Figure)]
