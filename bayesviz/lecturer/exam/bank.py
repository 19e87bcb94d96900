"""Find the chosen exercises: in the lecturer's files and course, or else in our lessons."""

import ast
import difflib
import functools
import re
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from ...bad_input import InputError
from ...course.shipped import LESSONS
from ...language import _, in_language
from ...phrases import half_width
from ..publish.contents import FILE, Contents, named, our_sources
from ..publish.edition import translator
from ..publish.exercise_text import check_in
from ..publish.lesson import Exercise, Lesson, read
from .plan import Exam, Question
from .settings import Chosen, Settings

Found = tuple[Lesson, Exercise]
_CHECK = re.compile(r"""\bbv\.check\(\s*["']([\w.-]+)""")
_LABEL = re.compile(r"(?i)^(exercise |练习)")  # as a lesson prints the name
_SEED_BITS = 63  # too many seeds to try them all


def planned(settings: Settings, seed: int | None) -> Exam:
    """The exam that the settings ask for. With no seed, it gets one that nobody can guess."""
    course = course_of(settings)
    language = settings.language or course.languages[0]
    sources = _with_files(course.sources, settings.lessons)
    reader = functools.cache(lambda path: read(path, language, translator(path, language)))
    found = [_find(chosen.exercise, sources, reader) for chosen in settings.questions]
    built = [*course.sources, *our_sources()]
    with in_language(language):
        exam = Exam(
            settings.title or _("Exam"),
            settings.instructions,
            language,
            secrets.randbits(_SEED_BITS) if seed is None else seed,
            settings.versions,
            tuple(map(functools.partial(_question, built), settings.questions, found)),
            paper=settings.paper,
        )
    for place, (lesson, exercise) in enumerate(found):
        if (lesson, exercise) in found[:place]:
            raise InputError(f"Exercise {exercise.name} is chosen twice.", "Keep one.")
        if lesson.path not in sources:
            exam.remark(f"Exercise {exercise.name} is from {lesson.name}, which your course lacks.")
        if language != course.languages[0] and not translator(lesson.path, language):
            exam.remark(f"Exercise {exercise.name} has no translation, and stays as it is written.")
    return exam


def course_of(settings: Settings) -> Contents:
    """The lessons folder that is named, or the one that we are in, or ours."""
    folders = {path.resolve(): path for path in settings.lessons if path.is_dir()}
    if len(folders) > 1:
        raise InputError("An exam has one lessons folder.", "Name the other's lessons as files.")
    here = Path.cwd()
    around = [folder for folder in (here, *here.parents) if (folder / FILE).is_file()]
    return Contents.read([*folders.values(), *around, LESSONS][0])


def _with_files(sources: list[Path], paths: Sequence[Path]) -> list[Path]:
    """A file takes the place of the course's lesson of that name, as an edited copy does."""
    files: dict[str, Path] = {}
    for path in (path for path in paths if not path.is_dir()):
        if not path.is_file() or path.suffix.lower() != ".md":
            raise InputError(
                f"There is no lesson {path}.", "Name a lessons folder, or a lesson's .md file."
            )
        if not files.setdefault(path.stem, path).samefile(path):
            raise InputError(f"Two files are called {path.name}.", "Rename one.")
    return [*({source.stem: source for source in sources} | files).values()]


def _find(wanted: str, sources: list[Path], reader: Callable[[Path], Lesson]) -> Found:
    bare = _LABEL.sub("", half_width(wanted).strip(",. "))
    lesson_name, _colon, name = map(str.strip, bare.rpartition(":"))
    stems = {source.stem for source in sources}
    for among in sources, [source for source in our_sources() if source.stem not in stems]:
        found = [
            (reader(source), exercise)
            for source in among
            if name in _names_in(source) and (not lesson_name or named(lesson_name, [source]))
            for exercise in reader(source).exercises
            if exercise.name == name
        ]
        if len(found) > 1:
            choices = " or ".join(f"{lesson.name}:{name}" for lesson, _exercise in found)
            raise InputError(f"Several lessons have an exercise {name}.", f"Write {choices}.")
        if found:
            return found[0]
    raise InputError(
        f"There is no exercise {wanted!r}.",
        _nearby(name, [one for source in sources for one in _names_in(source)]),
        "For one of your own, name its lessons folder or its file with --lessons.",
    )


def _names_in(source: Path) -> list[str]:
    """At a glance. Reading a lesson runs its checks, and a fault there should stop no other."""
    return _CHECK.findall(source.read_text(encoding="utf-8", errors="replace").replace("\0", ""))


def _nearby(name: str, names: list[str]) -> str:
    siblings = [one for one in names if one.partition(".")[0] == name.partition(".")[0]]
    nearest = dict.fromkeys(siblings or difflib.get_close_matches(name, names))
    return f"Did you mean {', '.join(nearest)}?" if nearest else ""


def _question(built: list[Path], chosen: Chosen, found: Found) -> Question:
    lesson, exercise = found
    cell = next(cell for cell in lesson.cells if cell.line == exercise.line)
    signatures = re.findall(r"^def \w+\(.*?\):", cell.source, re.MULTILINE | re.DOTALL)
    return Question(
        exercise.name,
        exercise.source,
        chosen.points,
        lesson.title,
        exercise.varies,
        chosen.room,
        "\n".join(signatures),
        "" if lesson.path in built else ast.unparse(check_in(exercise.call).args[1]),
    )
