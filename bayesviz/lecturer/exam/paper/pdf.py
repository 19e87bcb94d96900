"""Turn a Typst source into a PDF: the same bytes each time, and never a box for a character."""

import functools
import re
from pathlib import Path

import typst

from ....bad_input import InputError
from ....view.render.fonts import CHINESE

LAYOUT = "layout.typ"  # which every source imports
_SERIF_CHINESE = ("Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC")
GET_A_FONT = (
    "For Chinese, install Noto Sans CJK SC. On Debian or Ubuntu, run `sudo apt install "
    "fonts-noto-cjk`; elsewhere, get it from https://github.com/notofonts/noto-cjk."
)


@functools.cache
def installed_fonts() -> typst.Fonts:
    return typst.Fonts()


def text_fonts(language: str) -> list[str]:
    """Those that come with Typst, and the best installed one for Chinese."""
    installed = installed_fonts().families()
    chinese = [name for name in (*_SERIF_CHINESE, *CHINESE) if name in installed][:1]
    if language == "zh" and not chinese:
        raise InputError("No font with Chinese characters is installed.", GET_A_FONT)
    return ["New Computer Modern", "Libertinus Serif", *chinese]


def sources_in(path: Path) -> list[Path]:
    """A paper's or a key's source, or all of those below a folder."""
    files = sorted(path.rglob("*.typ")) if path.is_dir() else [path]
    sources = [f for f in files if f.is_file() and f.suffix == ".typ" and f.name != LAYOUT]
    if not sources:
        raise InputError(
            f"{path} is not the source of a paper or a key, and holds none.",
            "Name a file such as papers/paper-1.typ, or the exam's folder.",
        )
    return sources


def typeset(source: Path) -> Path:
    """Write the PDF beside its source. If that fails, an earlier PDF stays."""
    try:
        # For PDF/A, Typst refuses a character that no font has. That standard needs a date.
        pdf = typst.compile(
            source, font_paths=installed_fonts(), pdf_standards="a-2b", timestamp=0, pdf_tags=False
        )
    except typst.TypstError as error:
        if missing := re.search("the text `(.*)` could not be displayed", error.message):
            cause = f"No installed font has the character {missing[1]}, in {source.name}."
            raise InputError(cause, "Replace it, or install a font.", GET_A_FONT) from None
        cause = f"{source.name} can't be typeset."
        raise InputError(cause, f"Correct what Typst reports:\n{error.diagnostic}") from None
    unfinished = source.with_name(f".{source.stem}.unfinished")
    try:
        unfinished.write_bytes(pdf)
        return unfinished.replace(source.with_suffix(".pdf"))
    finally:
        unfinished.unlink(missing_ok=True)
