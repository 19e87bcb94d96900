"""What the lecturer asks for: in an exam's TOML file, on the command line, or in both."""

import difflib
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...bad_input import InputError, located
from ...language import LANGUAGES
from .plan import MOST_VERSIONS

PAPER_SIZES = ("a4", "us-letter")
_MOST_POINTS, _MOST_ROOM = 1000, 20  # the room is in centimetres, and fits one page


@dataclass(frozen=True)
class Chosen:
    exercise: str  # "3.1", or with its lesson, "03:3.1"
    points: float = 1
    room: float | None = None


@dataclass(frozen=True)
class Settings:
    questions: tuple[Chosen, ...]
    title: str = ""
    instructions: str = ""
    language: str = ""  # or else the course's
    versions: int = 1
    paper: str = "a4"
    lessons: tuple[Path, ...] = ()  # a lessons folder, and files in the format of a lesson


def read_settings(path: Path) -> Settings:
    if not path.is_file():
        raise InputError(f"There is no file {path}.", "Check its name and its folder.")
    with located(path):
        settings = _checked(_parsed(path), _SETTINGS)
        if not settings.get("questions"):
            raise InputError("It has no questions.", 'Write questions = ["3.1", "4.3"].')
        lessons = settings.get("lessons", ())
        settings["lessons"] = tuple(path.parent / name.replace("\\", "/") for name in lessons)
        return Settings(**settings)


def versions(value: Any) -> int:
    if type(value) is not int or not 1 <= value <= MOST_VERSIONS:
        remedy = f"Give a whole number from 1 to {MOST_VERSIONS}"
        remedy += ", with no quotes." if isinstance(value, str) else "."
        raise InputError(f"There can't be {value!r} versions.", remedy)
    return value


def _parsed(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("The file is not in UTF-8.", "Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{error}.",
            'Put text in straight quotes, "like this", with commas between the entries of a list.',
            "Text with a backslash goes in single quotes, 'like this'.",
        ) from None


def _checked(table: dict[str, Any], readers: dict[str, Callable[[Any], Any]]) -> dict[str, Any]:
    checked = {}
    for written, value in table.items():
        name = written.strip().lower()
        if name not in readers:
            raise InputError(f"There is no setting {written!r} here.", _remedy(name, [*readers]))
        if name in checked:
            raise InputError(f"`{name}` is set twice.", "Keep one.")
        with located(f"`{name}`"):
            checked[name] = readers[name](value)
    return checked


def _remedy(name: str, known: list[str]) -> str:
    if name == "seed":
        return "Give it as --seed, so that this file tells nobody the numbers."
    if name in _SETTINGS:
        return "Move it above the first [[questions]]."
    nearest = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Use {', '.join(known)}."


def _text(value: Any) -> str:
    if not isinstance(value, str):  # to TOML, the exercises 3.1 and 3.10 would be one number
        raise InputError(f"{value} is not text.", 'Put it in quotes, "like this".')
    return value.strip()


def _one_of(*options: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (option := _text(value).lower()) not in options:
            raise InputError(f"There is no {value!r}.", f"Choose from {', '.join(options)}.")
        return option

    return read


def _points(value: Any) -> float:
    if type(value) not in (int, float) or not 0 < value <= _MOST_POINTS:
        remedy = f"Give a number above 0 and up to {_MOST_POINTS}, with no quotes."
        raise InputError(f"A question can't have {value!r} points.", remedy)
    return value


def _room(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= _MOST_ROOM:
        remedy = f"Give a number of centimetres from 0 to {_MOST_ROOM}, with no quotes."
        raise InputError(f"A question can't have a room of {value!r}.", remedy)
    return value


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _questions(value: Any) -> tuple[Chosen, ...]:
    questions = []
    for number, entry in enumerate(_listed(value), 1):
        with located(f"entry {number}"):
            table = entry if isinstance(entry, dict) else {"exercise": _text(entry)}
            checked = _checked(table, {"exercise": _text, "points": _points, "room": _room})
            if not checked.get("exercise"):
                raise InputError("It names no exercise.", 'Add exercise = "3.1".')
            questions.append(Chosen(**checked))
    return tuple(questions)


_SETTINGS: dict[str, Callable[[Any], Any]] = {
    "title": _text,
    "instructions": _text,
    "language": _one_of(*LANGUAGES),
    "versions": versions,
    "paper": _one_of(*PAPER_SIZES),
    "lessons": lambda value: [*map(_text, _listed(value))],
    "questions": _questions,
}
