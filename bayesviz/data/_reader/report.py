"""What the reader has to say about a file, in the words of whoever called it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

from ...bad_input import InputError
from ...language import _
from ...phrases import sentences

# How to set an option, as in "pass header=0", or "" if the caller lacks that option.
# A value of None stands for one that the user must choose.
Voice = Callable[[str, object], str]


def as_keyword(option: str, value: object) -> str:
    return _("pass {setting}").format(setting=f"{option}={'…' if value is None else repr(value)}")


@dataclass
class Report:
    """Notes on one file. A fault stops a strict reading; any other works round it, and says so."""

    voice: Voice = as_keyword
    strict: bool = True
    notes: list[str] = field(default_factory=list)
    bad_columns: set[str] = field(default_factory=set)  # those with cells that were emptied
    sheets: list[str] = field(default_factory=list)

    def offer(self, sentence: str, option: str, value: object = None) -> str:
        """The sentence, with how to set the option in place of `{do}`."""
        how = self.voice(option, value)
        return sentence.format(do=how) if how else ""

    def note(self, *parts: str) -> None:
        self.notes.append(sentences(*parts))

    def fault(self, cause: str, *remedies: str, instead: str) -> None:
        if self.strict:
            raise InputError(cause, *remedies)
        self.note(cause, instead)

    def warn(self) -> None:
        for note in self.notes:
            warnings.warn(note, stacklevel=3)
