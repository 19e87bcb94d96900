"""Put the book together: each edition's pages, the downloads, and Python for the browser."""

import json
import pickle
import shutil
from pathlib import Path

from sphinx.cmd.build import build_main

from ....bad_input import InputError
from ....language import LANGUAGES, _, use_language
from ....view import browser
from ...console import say
from ...wheel import zipped
from ..cache import cache_in, digest, fresh_processes, results, toolchain
from ..contents import FILE, Contents
from ..edition import Edition, read_editions
from ..lesson import Lesson
from ..saving import is_current, write_changed, write_notebooks
from . import downloads, pages, running
from .door import DOWNLOAD, Door
from .outputs import Run
from .practice import Practice
from .wording import words

Files = dict[str, bytes]  # by their paths in the site

HERE = Path(__file__).parent
MANIFEST = ".bayesviz-book.json"  # what a build wrote, which alone the next may replace or remove


def build_book(contents: Contents, out: Path, language: str | None) -> None:
    editions = read_editions(contents, language)
    _check_destination(out, contents)
    _check_homework(contents, editions)
    for lesson in editions[0].lessons:
        running.check_is_python(lesson)
    cache = cache_in(contents.folder)
    site = _inside("python", _python(cache / "python"))  # first, as it may need the network

    stale = [one for e in editions for one in e.lessons if not is_current(e.notebook(one), one)]
    write_notebooks(contents, stale)
    runs: dict[str, list[list[Run]]] = {edition.language: [] for edition in editions}
    lessons = [lesson for edition in editions for lesson in edition.lessons]
    for lesson, own_runs, _has_run in results(running.run, lessons, cache / "pages"):
        runs[lesson.language].append(own_runs)
        say(f"{lesson.name} ({lesson.language}): {_summary(lesson, own_runs)}")

    tops = {edition.language: contents.edition(edition.language, Path()) for edition in editions}
    with fresh_processes() as processes:
        jobs = [
            processes.submit(_edition, contents, one, runs[one.language], tops, cache / "sphinx")
            for one in editions
        ]
        for top, job in zip(tops.values(), jobs, strict=True):
            site |= _inside(top, job.result())
    _publish(site, out)


def _check_destination(out: Path, contents: Contents) -> None:
    if out.is_file() or contents.folder.resolve().is_relative_to(out.resolve()):
        raise InputError(
            f"The book can't go in {out}.", "Give it a folder of its own, such as site."
        )
    others = [path for path in out.glob("[!.]*") if path.name != "CNAME"]  # which names a domain
    if others and not (out / MANIFEST).exists():
        raise InputError(f"{out} holds other files.", "Name a new or empty folder for the book.")


def _check_homework(contents: Contents, editions: list[Edition]) -> None:
    """The book takes practice copies as they were built, since a private master may be absent."""
    for path in (one.folder / name for one in editions for name in contents.practice_copies()):
        if not path.is_file():
            raise InputError(
                f"{FILE} lists homework, but there is no {path}.", "Run `bayesviz build` first."
            )


def _summary(lesson: Lesson, runs: list[Run]) -> str:
    figures = [figure for run in runs for figure in run.figures]
    recorded = sum(bool(figure.recording) for figure in figures)
    cells = (cell for cell in running.on_the_page(lesson) if cell.kind == "code")
    works = [
        r.works_in_a_browser for c, r in zip(cells, runs, strict=True) if lesson.exercise_at(c)
    ]
    varying = sum(exercise.varies for exercise in lesson.exercises)
    variants = f"; {sum(run.varies for run in runs)} of {varying} take new numbers there"
    return (
        f"{len(figures)} figure(s), {recorded} of them recorded; "
        f"{sum(works)} of {len(works)} exercise(s) run on the page{variants if varying else ''}"
    )


def _python(cache: Path) -> Files:
    if not (kept := _kept_while(toolchain(), cache) / "files.pickle").exists():
        write_changed(kept, pickle.dumps(downloads.python()))
    return pickle.loads(kept.read_bytes())


def _edition(
    contents: Contents, edition: Edition, runs: list[list[Run]], tops: dict[str, Path], cache: Path
) -> Files:
    """Call it in a process of its own, whose language it sets."""
    use_language(edition.language)
    title = _(contents.title)
    practice = Practice(edition.lessons, runs)
    door = Door(title, contents, edition.lessons, runs, practice)
    sources = {"index.md": door.text.encode(), f"{practice.name}.md": practice.text.encode()}
    attached: Files = {}
    site: Files = door.data | practice.data
    for lesson, own_runs in zip(edition.lessons, runs, strict=True):
        page = pages.Page(lesson, own_runs)
        sources[f"{lesson.name}.md"] = page.text.encode()
        site |= page.data
        attached |= {name: file.read_bytes() for name, file in lesson.attached.items()}

    # Sphinx redoes only the pages that changed, though each has every lesson's title at its side.
    outline = [(lesson.name, lesson.title, [*lesson.attached]) for lesson in edition.lessons]
    stamp = digest(toolchain(), title, outline, practice.has_exercises)
    folder = _kept_while(stamp, cache / edition.language)
    for name, content in (attached | sources).items():
        write_changed(folder / "source" / name, content)
    site |= _sphinx(folder, [*sources], title, edition.language)
    site["searchindex.js"] = b""  # every page of the theme asks for it; search.py has our index
    site |= _inside("_static", _scripts(edition.language, tops))

    names = [*(edition.notebook(one).name for one in edition.lessons), *contents.practice_copies()]
    notebooks = attached | {name: (edition.folder / name).read_bytes() for name in names}
    return site | _inside("notebooks", notebooks) | {DOWNLOAD: zipped(notebooks)}


def _sphinx(folder: Path, sources: list[str], title: str, language: str) -> Files:
    settings = {
        "html_title": title,
        "include_patterns": ",".join(sources),
        "language": {"zh": "zh_CN"}.get(language, language),
    }
    flags = [f"-D{name}={value}" for name, value in settings.items()]
    flags += ["-q", "-c", str(HERE), "-d", str(folder / "doctrees")]
    if build_main([*flags, str(folder / "source"), str(folder / "html")]):
        raise InputError("Sphinx could not build the pages.", "Its messages are above.")
    return _files_in(folder / "html")


def _scripts(language: str, tops: dict[str, Path]) -> Files:
    top = Path("..", *(".." for _part in tops[language].parts))  # from the edition's _static/
    others = {(top / tops[name]).as_posix(): LANGUAGES[name] for name in tops if name != language}
    settings = {"language": language, "top": top.as_posix(), "others": others, "words": words()}
    return {
        **_files_in(HERE / "static"),
        **downloads.scripts(),
        "figure.js": browser.script().encode(),
        "figure.css": browser.style().encode(),
        "scripts/fontawesome.js": b"",  # 1.5 MB; the theme's font has the icons
        "settings.js": f"export default {json.dumps(settings)};\n".encode(),
    }


def _publish(site: Files, out: Path) -> None:
    """Replace the last build, so that nothing stays of a lesson that has been left out."""
    site[".nojekyll"] = b""  # or GitHub Pages, serving a branch, drops _static/
    before = set(json.loads((out / MANIFEST).read_bytes())) if (out / MANIFEST).exists() else set()
    present = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    for name in sorted(present & site.keys() - before):
        if (out / name).read_bytes() != site[name]:
            raise InputError(f"The book would replace {out / name}.", "Name another folder.")
    for name in (present & before) - site.keys():
        (out / name).unlink()
    write_changed(out / MANIFEST, json.dumps(sorted(site), indent=0).encode())
    for name, content in site.items():
        write_changed(out / name, content)


def _kept_while(stamp: str, cache: Path) -> Path:
    """A folder in the cache, which starts empty again when the stamp changes."""
    if not (cache / stamp[:16]).exists():
        shutil.rmtree(cache, ignore_errors=True)
    return cache / stamp[:16]


def _files_in(folder: Path) -> Files:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _inside(folder: Path | str, files: Files) -> Files:
    return {Path(folder, name).as_posix(): content for name, content in files.items()}
