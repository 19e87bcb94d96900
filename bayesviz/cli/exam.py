"""`bayesviz exam` and `typeset`: papers and quizzes, from the lessons' exercises."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..bad_input import InputError
from ..language import LANGUAGES
from ..lecturer.console import say, warn
from ._shared import as_path, require_extra

if TYPE_CHECKING:  # these need the extra
    from ..lecturer.exam.plan import Exam
    from ..lecturer.exam.settings import Settings


def add_command(commands: Any) -> None:
    def command(run: Any) -> Any:
        parser = commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        parser.set_defaults(run=run)
        return parser.add_argument

    add = command(_exam)
    add("chosen", metavar="EXERCISE", nargs="+", help="such as 3.1; or instead one .toml file")
    add("--out", metavar="DIR", type=as_path, required=True, help="a new or empty folder")
    add("--versions", metavar="N", type=int, help="how many papers, or variants in a quiz's pool")
    add("--seed", type=int, help="for the same papers again; by default random, and in the key")
    add("--format", choices=("pdf", "moodle", "canvas"), default="pdf", help="by default pdf")
    add("--lang", choices=LANGUAGES, help="by default the course's language")
    add("--title", help="by default Exam")
    add(
        "--lessons",
        metavar="PATH",
        type=as_path,
        action="append",
        default=[],
        help="your lessons folder, or a .md file of exercises; it may be given several times",
    )
    add = command(_typeset)
    add("sources", metavar="PATH", type=as_path, nargs="+", help="a .typ file, or a folder of them")


def _exam(arguments: argparse.Namespace) -> None:
    """write an exam's papers and key, or a quiz, with other numbers in each version"""
    require_extra("publish")
    from ..lecturer.exam.bank import course_of, planned
    from ..lecturer.exam.destination import filling

    settings, out = _settings(arguments), arguments.out
    exam = planned(settings, arguments.seed)
    with filling(out) as scratch:
        _write(exam, arguments.format, scratch)
        written = " and ".join(str(out / entry.name) for entry in sorted(scratch.iterdir()))
    course = course_of(settings).folder.resolve()
    if out.resolve().is_relative_to(course) and not out.resolve().is_relative_to(
        course / "private"
    ):
        exam.remark(f"{out} would be published with your course. Move it into private/.")
    if arguments.seed is None and arguments.format != "pdf":  # a quiz has no key to keep it
        exam.remark(f"For the same quiz again, give --seed {exam.seed}.")
    for remark in exam.remarks:
        warn(remark)
    say(f"Wrote {written}.")


def _settings(arguments: argparse.Namespace) -> "Settings":
    """An option on the command line overrides the file."""
    from ..lecturer.exam.settings import Chosen, Settings, read_settings, versions

    if not any(name.lower().endswith(".toml") for name in arguments.chosen):
        names = (one for word in arguments.chosen for one in re.split("[,;，；、]", word))
        settings = Settings(tuple(Chosen(name) for name in names if name.strip()))
        if not settings.questions:
            raise InputError("No exercise is named.", "Name some, such as 3.1 4.3.")
    elif len(arguments.chosen) == 1:
        settings = read_settings(as_path(arguments.chosen[0]))
    else:
        raise InputError(
            "A .toml file holds the whole choice.", "Name it alone, or only exercises."
        )
    return replace(
        settings,
        title=arguments.title or settings.title,
        language=arguments.lang or settings.language,
        versions=settings.versions if arguments.versions is None else versions(arguments.versions),
        lessons=(*settings.lessons, *arguments.lessons),
    )


def _write(exam: "Exam", form: str, folder: Path) -> None:
    if form == "pdf":
        from ..lecturer.exam.paper.write import write_papers

        write_papers(exam, folder)
    else:
        from ..lecturer.exam.quiz import write_canvas, write_moodle

        (write_moodle if form == "moodle" else write_canvas)(exam, folder)


def _typeset(arguments: argparse.Namespace) -> None:
    """make the PDF of an exam's paper or key again, after you have edited its source"""
    require_extra("publish")
    from tqdm import tqdm

    from ..lecturer.exam.paper.pdf import sources_in, typeset

    sources = [source for path in arguments.sources for source in sources_in(path)]
    written = [typeset(source) for source in tqdm(sources, unit="file", disable=None, leave=False)]
    say(f"Wrote {written[0]}." if len(written) == 1 else f"Wrote {len(written)} PDF files.")
