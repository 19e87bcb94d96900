"""Write each version's paper, and the key, holding only one version at a time."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from ....bad_input import located
from ....course.variants import Variant
from ....language import in_language
from ..plan import Exam
from . import pages
from .figures import write_figure
from .pages import Item
from .pdf import LAYOUT, text_fonts, typeset
from .wording import cautions

PAPERS, KEY = "papers", "key"  # apart, so that a whole folder can go to the printer
KEY_VERSIONS = 10  # in one file. Typst holds a whole document in memory


def write_papers(exam: Exam, folder: Path) -> None:
    """Fill an empty folder with `papers/` and `key/`."""
    text_fonts(exam.language)  # refuse a missing font at once
    for part in PAPERS, KEY:
        (folder / part).mkdir()
        shutil.copyfile(Path(__file__).with_name(LAYOUT), folder / part / LAYOUT)
    drawn = zip(*map(exam.variants, exam.questions), strict=True)
    with (
        in_language(exam.language),
        tqdm(drawn, total=exam.versions, unit="version", disable=None, leave=False) as progress,
    ):
        for version, variants in enumerate(progress, 1):
            items = [*_items(exam, version, variants, folder)]
            source = folder / PAPERS / f"paper-{_padded(exam, version)}.typ"
            source.write_text(pages.paper(exam, version, items), encoding="utf-8", newline="\n")
            typeset(source)
            _add_to_key(exam, version, items, folder / KEY)


def _padded(exam: Exam, version: int) -> str:
    return str(version).zfill(len(str(exam.versions)))


def _items(exam: Exam, version: int, variants: Sequence[Variant], folder: Path) -> Iterator[Item]:
    for number, (question, variant) in enumerate(zip(exam.questions, variants, strict=True), 1):
        figure = f"figures/version-{_padded(exam, version)}-question-{number}.svg"
        with located(f"exercise {question.name}"):
            has_figure = write_figure(variant, folder / PAPERS / figure)
        if has_figure:
            (folder / KEY / figure).parent.mkdir(exist_ok=True)
            shutil.copyfile(folder / PAPERS / figure, folder / KEY / figure)
        if version == 1:
            for caution in cautions(variant, has_figure):
                exam.remark(caution)
        yield Item(number, question, variant, figure if has_figure else None)


def _add_to_key(exam: Exam, version: int, items: Sequence[Item], folder: Path) -> None:
    first = version - (version - 1) % KEY_VERSIONS
    last = min(first + KEY_VERSIONS - 1, exam.versions)
    span = f"-{_padded(exam, first)}-to-{_padded(exam, last)}"
    source = folder / f"key{span if exam.versions > KEY_VERSIONS else ''}.typ"
    with source.open("a", encoding="utf-8", newline="\n") as file:
        if version == first:
            file.write(pages.key_opening(exam))
        file.write(pages.key_pages(exam, version, items))
    if version == last:
        typeset(source)
