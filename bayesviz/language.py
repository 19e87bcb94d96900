"""The language of what students read. Values that programs read are never translated.

`_` gives a message in the reader's language, which is the one that `use_language` chose. Code that
writes for someone else, as the grader does for each student, runs in a block of `in_language`.
"""

import contextlib
import functools
import gettext
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "简体中文"}

_chosen = "en"
_of_block: ContextVar[str] = ContextVar("language", default="")  # each thread has its own


def edition(language: str, folder: Path) -> Path:
    """English is at the top of a folder, and each other language in a folder of its own."""
    return folder if language == "en" else folder / language


@functools.cache
def catalogue(language: str) -> gettext.NullTranslations:
    """A language's translations, whichever language is in use."""
    if language not in LANGUAGES:
        raise ValueError(f"There is no language {language!r}. Choose from {', '.join(LANGUAGES)}.")
    folder = Path(__file__).with_name("locale")
    return gettext.translation("bayesviz", folder, [language], fallback=True)


def use_language(language: str) -> None:
    """Give labels, readouts and verdicts in "en" (English) or "zh" (Simplified Chinese).

    >>> use_language("en")
    """
    global _chosen
    catalogue(language)  # an unknown one is refused
    _chosen = language


@contextlib.contextmanager
def in_language(language: str) -> Iterator[None]:
    """Give the messages of a block in this language, whichever is in use.

    >>> with in_language("zh"):
    ...     current_language()
    'zh'
    """
    catalogue(language)
    before = _of_block.set(language)
    try:
        yield
    finally:
        _of_block.reset(before)


def current_language() -> str:
    return _of_block.get() or _chosen


def in_every_language(message: str) -> list[str]:
    """Each form in which a student may have met the message."""
    return [catalogue(language).gettext(message) for language in LANGUAGES]


def _(message: str) -> str:
    """The message in the reader's language."""
    return catalogue(current_language()).gettext(message)


def pgettext(context: str, message: str) -> str:
    """Like `_`, for a message whose translation depends on where it stands."""
    return catalogue(current_language()).pgettext(context, message)


def N_(message: str) -> str:
    """Offer a constant to translators. Pass it through `_` when it is shown."""
    return message
