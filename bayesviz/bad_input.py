"""One exception for input that the user has to put right, with its parts kept apart.

A caller that needs a part, to word the remedy for its own controls or to add the file's name,
takes it from the exception and never from the message.
"""

import contextlib
from collections.abc import Iterator

from .phrases import sentences


class InputError(ValueError):
    """What is wrong, what to do about it, and where it is. The first two are whole sentences.

    >>> print(InputError("The mark is no number.", "Correct it.", place="marks.csv, row 3"))
    In marks.csv, row 3: The mark is no number. Correct it.
    """

    def __init__(self, cause: str, *remedies: str, place: str = "") -> None:
        self.cause, self.remedy, self.place = cause, sentences(*remedies), place
        message = sentences(cause, self.remedy)
        super().__init__(f"In {place}: {message}" if place else message)


@contextlib.contextmanager
def located(place: object) -> Iterator[None]:
    """Say where any `ValueError` of the block arose. An outer place goes before an inner one.

    >>> with located("lesson.md"), located("line 12"):
    ...     raise ValueError("The exercise has no answer.")
    Traceback (most recent call last):
    bayesviz.bad_input.InputError: In lesson.md, line 12: The exercise has no answer.
    """
    try:
        yield
    except InputError as error:
        both = f"{place}, {error.place}" if error.place else str(place)
        raise InputError(error.cause, error.remedy, place=both) from error
    except ValueError as error:
        raise InputError(str(error), place=str(place)) from error
