"""`bayesviz homework`: release assignments, grade them, and hand the marks back."""

import argparse
import importlib.util
import math
import signal
import sys
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from ..language import LANGUAGES

_Action = Callable[[argparse.Namespace], int | None]
_ASSIGNMENT = "hw1 to hw4, or the .md file of your own"


def add_command(commands: Any) -> None:
    parser = commands.add_parser("homework", help="release and grade homework")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(run: _Action) -> Callable[..., Any]:
        added = actions.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=partial(_with_extra, run))
        return added.add_argument

    add = action(_release)
    add("assignment", help=_ASSIGNMENT)
    add("--roster", type=Path, required=True, metavar="FILE", help="the class list")
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add("--id-column", default="id", metavar="NAME", help="the roster's ids (default: id)")
    add("--name-column", metavar="NAME", help="the roster's names, if they aren't found")
    add("--encoding", metavar="NAME", help="of a roster that isn't UTF-8, such as gbk")
    add("--replace", action="store_true", help="discard the released master and numbers")
    add("--lang", choices=LANGUAGES, help="add notebooks in this language (at first, en)")

    add = action(_grade)
    add("assignment", help="the name that it was released under")
    add("submissions", type=Path, help="a folder, a zip file or one notebook")
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add("--timeout", type=_positive, default=30, metavar="SECONDS", help="per cell (default: 30)")
    add("--memory", type=_count, default=1024, metavar="MB", help="per notebook (default: 1024)")
    add("--jobs", type=_count, metavar="N", help="notebooks at once (default: one per core)")
    add("--again", action="store_true", help="rerun notebooks that already have a result")
    add(
        "--require-confinement",
        dest="confined",
        action="store_const",
        const=True,
        help="stop, unless bubblewrap can confine students' code",
    )
    add("--unconfined", dest="confined", action="store_const", const=False, help="don't confine it")
    _add_settings(add)

    add = action(_export)
    add("assignment", help="the name that it was released under")
    add(
        "sheet", type=Path, help="Moodle's grading worksheet, or Canvas's or Blackboard's gradebook"
    )
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add("--column", metavar="NAME", help="the column to fill in (default: the assignment's name)")
    add("--scale", action="store_true", help="scale the marks to the column's maximum")
    add("--encoding", metavar="NAME", help="of a sheet that isn't UTF-8 or UTF-16")
    _add_settings(add)

    add = action(_gradescope)
    add("assignment", help="the name that it was released under")
    add("--course", type=Path, required=True, metavar="DIR", help="your private course folder")
    add(
        "--visibility",
        choices=["after_published", "after_due_date", "hidden", "visible"],
        default="after_published",
        help="when students see their results (default: after_published)",
    )

    add = action(_master)
    add("assignment", help="hw1 to hw4")
    add("file", type=Path, help="a new .md file, whose name becomes the assignment's")

    add = action(_check)
    add("assignment", help=_ASSIGNMENT)
    add("--ids", type=_count, default=200, metavar="N", help="variants to try (default: 200)")

    add = action(_practice)
    add("folder", type=Path, help="where to write them")
    add("assignments", nargs="*", metavar="assignment", help="default: hw1 to hw4")
    add("--solutions", action="store_true", help="put your own master's tests and solutions in it")
    add("--lang", choices=LANGUAGES, default="en", help="their language (default: en)")


def _add_settings(add: Callable[..., Any]) -> None:
    """The course folder remembers these."""
    add("--solutions", action=argparse.BooleanOptionalAction, help="show solutions in the feedback")
    add("--due", type=_deadline, metavar="TIME", help="such as '2026-10-02 23:59', or none")
    add("--penalty", type=_percent, metavar="PERCENT", help="of the points, for each day late")


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    chosen = {name: getattr(arguments, name) for name in ("solutions", "due", "penalty")}
    return {name: value for name, value in chosen.items() if value is not None}


def _release(arguments: argparse.Namespace) -> None:
    """write one notebook for the whole class, and one for each student"""
    from ..lecturer.release.release import file_name, release
    from ..lecturer.release.roster import read_roster

    roster = read_roster(
        arguments.roster, arguments.id_column, arguments.name_column, arguments.encoding
    )
    master = release(
        arguments.assignment, roster, arguments.course, arguments.replace, arguments.lang
    )
    folder = arguments.course / "release"
    print(f"Released {master.name} ({master.points:g} points) to {len(roster)} students.")
    for language in master.languages:
        file = file_name(master, language)
        print(
            f"Post {folder / file} for everyone, or send each their {folder / '<student>' / file}."
        )
    print(f"Hand out only those files. The rest of {arguments.course} holds the solutions.")


def _grade(arguments: argparse.Namespace) -> int:
    """write grades, feedback and a class summary"""
    from ..course.homework.sandbox import Limits
    from ..lecturer.grade.grade import GRADER_ERROR, NOT_AMONG, grade

    name, root = Path(arguments.assignment).stem, arguments.course
    limits = Limits(arguments.timeout, arguments.memory)
    # Being told to stop is handled like Ctrl-C: kernels are ended and results are written.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        report = grade(
            *(name, arguments.submissions, root, limits, arguments.jobs, arguments.again),
            confined=arguments.confined,
            settings=_settings(arguments),
        )
    finally:
        signal.signal(signal.SIGTERM, before)
    statuses = Counter(row.status for row in report.rows)
    print(f"{name}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common()))
    kept = [row for row in report.rows if NOT_AMONG in row.notes]
    for row in report.rows:
        if row.notes and NOT_AMONG not in row.notes:
            _warn(f"{row.student} ({row.status}): {' '.join(row.notes)}")
    if kept:
        _warn(f"Students who are not among these files, and keep an earlier result: {len(kept)}")
    for stray in report.strays:
        _warn(f"Not graded: {stray}")
    print(f"Grades:   {root / 'grades' / name}.csv (in Excel, the .xlsx keeps leading zeros)")
    print(f"Summary:  {root / 'grades' / name}-summary.html")
    print(f"Feedback: {root / 'feedback' / '<student>' / name}.html")
    if any("needs marking" in " ".join([row.status, *row.notes]) for row in report.rows):
        print(f"Answers:  {root / 'marks' / name}-answers.html")
        print(f"Mark the written answers in {root / 'marks' / name}.csv, then run this again.")
    return int(any(note.startswith(GRADER_ERROR) for row in report.rows for note in row.notes))


def _export(arguments: argparse.Namespace) -> None:
    """fill in a platform's sheet of marks, and zip the feedback for it"""
    from ..lecturer.hand_back.export import export

    done = export(
        *(Path(arguments.assignment).stem, arguments.sheet, arguments.course, arguments.column),
        scale=arguments.scale,
        encoding=arguments.encoding,
        settings=_settings(arguments),
    )
    for note in done.notes:
        _warn(note)
    print(f"Marks:    {done.sheet} ({done.marked} filled in, under {done.column!r})")
    print(f"Feedback: {done.pages} ({done.page_count} pages)")
    print(f"In {done.platform.NAME}: {done.platform.UPLOAD}.")


def _gradescope(arguments: argparse.Namespace) -> None:
    """write an autograder zip for Gradescope"""
    from ..lecturer.grade.autograder import write_zip

    path = write_zip(Path(arguments.assignment).stem, arguments.course, arguments.visibility)
    print(f"Wrote {path}. It holds the solutions and the class list, so upload it nowhere else.")


def _master(arguments: argparse.Namespace) -> None:
    """copy a master, to start a private assignment from"""
    from ..lecturer.master import Master

    if arguments.file.suffix != ".md" or arguments.file.exists():
        raise ValueError(f"Give the name of a new .md file, not {arguments.file}.")
    arguments.file.write_text(Master.find(arguments.assignment).text, encoding="utf-8")
    print(f"Wrote {arguments.file}")


def _check(arguments: argparse.Namespace) -> None:
    """check that a master's solution earns full marks on many variants"""
    from tqdm import tqdm

    from ..lecturer.master import Master
    from ..lecturer.release.verify import verify

    master = Master.find(arguments.assignment)
    variants = [master.draw(f"check/{index}") for index in range(arguments.ids)]
    for index, numbers in enumerate(tqdm(variants, unit="variant", disable=None)):
        verify(master, numbers, blank_too=index == 0)
    print(
        f"{master.name}: the solution earns full marks on {len(variants)} variants, "
        f"of which {len(set(variants))} are distinct."
    )


def _practice(arguments: argparse.Namespace) -> None:
    """write practice copies, replacing any that are there"""
    from ..lecturer.master import Master, built_in
    from ..lecturer.record.folder import write
    from ..lecturer.release.release import practice_copy

    for master in map(Master.find, arguments.assignments or built_in()):
        path = arguments.folder / f"{master.name}.ipynb"
        write(path, practice_copy(master, arguments.solutions, arguments.lang))
        print(f"Wrote {path}")


def _with_extra(run: _Action, arguments: argparse.Namespace) -> int | None:
    if not all(map(importlib.util.find_spec, ("nbgrader", "jupytext", "filelock", "latex2mathml"))):
        raise ValueError(
            "Setting and grading homework needs the homework extra. "
            'In the bayesviz folder, run: pip install ".[homework]"'
        )
    return run(arguments)


def _warn(text: str) -> None:
    """File names come from students, and must not steer the terminal."""
    print("  " + "".join(c if c.isprintable() else "?" for c in text[:500]), file=sys.stderr)


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")


def _percent(text: str) -> float:
    try:
        if 0 <= (share := float(text.strip().removesuffix("%"))) <= 100:
            return share
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from 0 to 100")


def _deadline(text: str) -> str:
    """A day without a time ends at 23:59."""
    if text.strip().lower() == "none":
        return ""
    try:
        return datetime.fromisoformat(text.strip() + " 23:59" * (":" not in text)).isoformat()
    except ValueError:
        raise argparse.ArgumentTypeError(f"write {text!r} like '2026-10-02 23:59'") from None


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)
