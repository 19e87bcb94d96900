"""`bayesviz new`, `build` and `book`: a course of one's own."""

import argparse
import shlex
from typing import Any

from ..language import LANGUAGES
from ..lecturer.publish.contents import FILE, Contents
from ._shared import as_path, require_extra


def add_command(commands: Any) -> None:
    def command(run: Any) -> Any:
        parser = commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        parser.add_argument("folder", metavar="DIR", type=as_path, help="the lessons folder")
        parser.set_defaults(run=run)
        return parser.add_argument

    add = command(_new)
    add("--copy", metavar="LESSON", help="instead, copy one of our lessons into DIR, to edit")
    add = command(_build)
    add("lessons", metavar="LESSON", nargs="*", help="only these, by name or number")
    add("--lang", choices=LANGUAGES, help="only this edition")
    add = command(_book)
    add("out", metavar="OUT", type=as_path, help="the folder for the site")
    add("--lang", choices=LANGUAGES, help="only this edition")


def _new(arguments: argparse.Namespace) -> None:
    """make a lessons folder, with a sample lesson and a sample assignment"""
    require_extra("publish")
    from ..lecturer.publish.new import copy_lesson, new_folder

    folder = arguments.folder
    if arguments.copy:
        copy = copy_lesson(Contents.read(folder), arguments.copy)
        entry = copy.relative_to(folder).as_posix()
        print(f'Wrote {copy}. In {FILE}, list "{entry}" in place of "{copy.stem}".')
    else:
        new_folder(folder)
        print(f"Made {folder}. Choose its lessons in {folder / FILE}, then run:")
        print("  " + shlex.join(["bayesviz", "build", str(folder)]))


def _build(arguments: argparse.Namespace) -> None:
    """run the lessons, try every solution and known mistake, and write the notebooks"""
    require_extra("publish")
    from ..lecturer.publish.build import build

    build(Contents.read(arguments.folder), arguments.lessons, arguments.lang)
    print("Built. To open it: " + shlex.join(["bayesviz", "lab", str(arguments.folder)]))


def _book(arguments: argparse.Namespace) -> None:
    """write the web book, with its slides and handouts"""
    require_extra("publish")
    from ..lecturer.publish.book.site import build_book

    build_book(Contents.read(arguments.folder), arguments.out, arguments.lang)
    serve = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory"]
    print("Built. To read it: " + shlex.join([*serve, str(arguments.out)]))
