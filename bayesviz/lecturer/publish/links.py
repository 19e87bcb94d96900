"""Follow the links in a lesson's text: to the course's notebooks, to files, or to nothing."""

import difflib
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ...bad_input import InputError
from ...course.shipped import LESSONS
from .contents import Contents
from .lesson import Cell, Lesson

# A pattern for prose starts with this, so that whatever code or a formula only shows is skipped.
VERBATIM = r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$"
LINK = re.compile(
    VERBATIM + r"|(?P<comment><!--.*?-->)"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<target>[^\s():#]*)(?P<anchor>#[^\s()]*)?(?P<title> [^()]*)?\)"
    r"""|<img\b[^<>]*\bsrc=["'](?P<image>[^"':]+)["']""",
    re.DOTALL,
)
PRIVATE = "private"  # the folder from which nothing is published


class Links:
    """`fitted` gives each cell as it is published, and notes its files and its dead ends."""

    def __init__(self, lesson: Lesson, contents: Contents) -> None:
        self.attached: dict[str, Path] = {}
        self._lesson, self._contents = lesson, contents
        self._notebooks = [f"{source.stem}.ipynb" for source in contents.sources]
        self._notebooks += contents.practice_copies()
        self._left_out: set[str] = set()
        self._unknown: list[str] = []
        for name in lesson.files:
            self._attach(name, str(lesson.path))

    def fitted(self, cell: Cell) -> Cell:
        if cell.kind != "markdown":
            return cell
        return replace(cell, source=LINK.sub(lambda link: self._fitted(link, cell), cell.source))

    def remarks(self) -> list[str]:
        names = ", ".join(sorted(self._left_out))
        left_out = f"{self._lesson.name}: links to {names} are plain text (left out)."
        return [left_out, *self._unknown] if names else self._unknown

    def _fitted(self, link: re.Match[str], cell: Cell) -> str:
        if link["comment"]:
            return ""  # an author's note to themselves
        if not (target := link["target"] or link["image"]):
            return link[0]
        path = PurePosixPath(unquote(target))
        place = self._lesson.place(cell.line + cell.source[: link.start()].count("\n"))
        if path.suffix not in (".ipynb", ".md"):
            self._attach(str(path), place)
            return link[0]
        for notebook in path.with_suffix(".ipynb").as_posix(), f"{path.stem}.ipynb":
            if notebook in self._notebooks:
                return link[0].replace(f"]({target}", f"]({notebook}")
        self._note_dead_end(path, place)
        return link["text"]

    def _note_dead_end(self, path: PurePosixPath, place: str) -> None:
        sources = (
            one for top in (self._contents.folder, LESSONS) for one in top.glob("src/**/*.md")
        )
        if any(source.stem == path.stem for source in sources):
            self._left_out.add(path.stem)
            return
        remark = f"In {place}: the course has no {path}, so that link is plain text."
        nearest = difflib.get_close_matches(str(path), self._notebooks, n=1, cutoff=0.8)
        self._unknown.append(f"{remark} Did you mean {nearest[0]}?" if nearest else remark)

    def _attach(self, name: str, place: str) -> None:
        path, folder = Path(name.replace("\\", "/")), self._contents.folder
        if path.anchor or ".." in path.parts or not path.parts:
            remedy = "Give the path of one that is, such as data/birds.csv."
            raise InputError(f"{name!r} is no file within the lessons folder.", remedy, place=place)
        top = next((top for top in (folder, LESSONS) if (top / path).exists()), None)
        if not top:
            remedy = (
                "Give its path from the top of that folder, or a web address with its https://."
            )
            raise InputError(f"There is no {name} in {folder}.", remedy, place=place)
        for file in [top / path, *sorted((top / path).rglob("*"))]:
            inside = file.relative_to(top)
            if self._is_private(file):
                remedy = "If students may have it, move it to another folder."
                raise InputError(
                    f"{inside} is private, and would be published.", remedy, place=place
                )
            if file.is_file() and not any(part.startswith(".") for part in inside.parts):
                self.attached[inside.as_posix()] = file

    def _is_private(self, file: Path) -> bool:
        """Whether it lies in private/, under any name, or is an assignment with its solutions."""
        masters = [Path(name) for name in self._contents.homework if name.endswith(".md")]
        secrets = [self._contents.folder / PRIVATE, *masters]
        places = [file.resolve(), *file.resolve().parents]
        return any(one.exists() and one.samefile(place) for one in secrets for place in places)
