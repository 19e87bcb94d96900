"""Build the web book: a static site whose figures run on Python in the reader's browser."""

import argparse
import json
import shutil
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

import downloads
import lesson
import pages
from downloads import ROOT, BookError
from rehearsal import rehearse
from words import words

from bayesviz.cli.lab import course_files
from bayesviz.language import LANGUAGES, edition, use_language
from bayesviz.view import browser

HERE, NOTEBOOKS = ROOT / "book", ROOT / "notebooks"


def fresh_processes(count: int | None = None) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, get_context("spawn"), max_tasks_per_child=1)


def write_page(notebook: Path, language: str, scratch: Path) -> str:
    use_language(language)
    cells, states = lesson.run(notebook)
    # Every edition has the same code, so one rehearsal serves them all.
    if not (rehearsed := scratch / f"{notebook.stem}.json").exists():
        with fresh_processes(1) as process:
            rehearsed.write_text(json.dumps(process.submit(rehearse, cells).result()))
    for cell, works in zip(cells, json.loads(rehearsed.read_text()), strict=True):
        cell.works_in_a_browser = works
    source = scratch / language
    owners = [cell for cell in cells for _ in cell.figures]
    recorded = [s for s, cell in zip(states, owners, strict=True) if not cell.works_in_a_browser]
    pages.write_lesson(cells, notebook.stem, [*map(lesson.recording, recorded)], source)
    exercises = [cell.works_in_a_browser for cell in cells if cell.is_exercise]
    return (
        f"{language}/{notebook.stem}: {len(states)} figures ({len(recorded)} recorded); "
        f"{sum(exercises)} of {len(exercises)} exercises run on the page"
    )


def build_edition(
    language: str, languages: list[str], pattern: str, site: Path, scratch: Path
) -> None:
    from sphinx.cmd.build import build_main

    notebooks = sorted(edition(language, NOTEBOOKS).glob(f"{pattern}_*.ipynb"))
    if not notebooks:
        raise BookError(f"No lesson's number matches {pattern!r}. Give one such as 03 or 0[1-4].")
    out = edition(language, site)
    with fresh_processes() as processes:
        (source := scratch / language).mkdir()
        for line in processes.map(write_page, notebooks, repeat(language), repeat(scratch)):
            print(line, flush=True)
        use_language(language)
        pages.write_index([path.stem for path in notebooks], source)
        settings = {
            "html_title": words()["title"],
            "language": {"zh": "zh_CN"}.get(language, language),
        }
        flags = [f"-D{name}={value}" for name, value in settings.items()]
        flags += ["-q", "-W", "-c", str(HERE), "-d", str(scratch / f"{language}-doctrees")]
        if build_main([*flags, str(source), str(out)]):
            raise BookError("Sphinx could not build the pages. Its messages are above.")
        shutil.copytree(source / "extra", out, dirs_exist_ok=True)
    add_scripts(out / "_static", language, languages)
    add_notebooks(edition(language, NOTEBOOKS), out)


def add_scripts(static: Path, language: str, languages: list[str]) -> None:
    shutil.copytree(HERE / "static", static, dirs_exist_ok=True)
    (static / "figure.js").write_text(browser.script(), encoding="utf-8")
    (static / "figure.css").write_text(browser.style(), encoding="utf-8")
    (static / "scripts" / "fontawesome.js").write_text("")  # 1.5 MB; the theme's font has the icons
    downloads.add_mathjax(static / "mathjax")
    top = Path(".." if language == "en" else "../..")
    others = {
        edition(name, top).as_posix(): LANGUAGES[name] for name in languages if name != language
    }
    settings = {"language": language, "top": top.as_posix(), "others": others, "words": words()}
    (static / "settings.js").write_text(f"export default {json.dumps(settings)};\n")


def add_notebooks(lessons: Path, out: Path) -> None:
    with zipfile.ZipFile(out / "bayesviz-lessons.zip", "w", zipfile.ZIP_DEFLATED) as everything:
        for file in sorted(course_files(lessons)):
            copy = out / "notebooks" / file.relative_to(lessons)
            copy.parent.mkdir(parents=True, exist_ok=True)
            everything.write(shutil.copyfile(file, copy), file.relative_to(lessons))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="OUT", type=Path, help="the folder to write")
    parser.add_argument("--lang", choices=LANGUAGES, help="only this edition")
    parser.add_argument(
        "--lessons", default="[0-9][0-9]", metavar="NN", help="such as 03 or 0[1-4]"
    )
    arguments = parser.parse_args()
    present = [name for name in LANGUAGES if edition(name, NOTEBOOKS).is_dir()]
    languages, site = [arguments.lang] if arguments.lang else present, arguments.site.resolve()
    try:
        downloads.add_python(site / "python")
        with tempfile.TemporaryDirectory() as scratch:
            for language in languages:
                build_edition(language, languages, arguments.lessons, site, Path(scratch))
    except (BookError, OSError) as error:
        print(f"The book was not built. {error}", file=sys.stderr)
        return 2
    print(f"Built. To read it: python -m http.server --bind 127.0.0.1 --directory {arguments.site}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
