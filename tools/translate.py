"""Keep the Chinese catalogues, in notebooks/src and translations, in step with the English."""

import argparse
import ast
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from bayesviz.lecturer import twins
from bayesviz.lecturer.publish import lesson

ROOT = Path(__file__).resolve().parents[1]
LANGUAGE = "zh"
COMPILED = f"bayesviz/locale/{LANGUAGE}/LC_MESSAGES/bayesviz.mo"
MASTERS = "notebooks/src/homework"
# The catalogues of the package's own messages, and their files. The first match takes a file.
PARTS = {
    "quiz": ["bayesviz/lecturer/exam/quiz/**/*.py"],
    "exam": ["bayesviz/lecturer/exam/**/*.py"],
    "publish": ["bayesviz/lecturer/publish/**/*.py"],
    "homework": [
        "bayesviz/course/homework/**/*.py",
        "bayesviz/lecturer/**/*.py",
        "bayesviz/lecturer/hand_back/templates/*",
    ],
    "symbolic": ["bayesviz/symbolic/**/*.py"],
    "package": ["bayesviz/**/*.py"],
}
# What a translation must have in common with its English.
SHARED = {
    "formulas": r"\$[^$]+\$",
    "code": r"`[^`]+`",
    "placeholders": r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|%\(\w+\)[sd]|%[sd]\b",
    "fields": r"\{\{ [^{}]+ \}\}",
    "links": r"(?<=\]\()[^)#]+|https?://[!#-&*-;=?-~]*[\w/]",
    "tags": r"</?[a-z]+\b(?=[^<>]*>)|^#+ ",
    "decimals": r"\d+\.\d+",
}


def names() -> list[str]:
    """Every catalogue. Where two translate one message of the package's, the earlier wins."""
    sources = [*ROOT.glob(f"{MASTERS}/*.md"), *ROOT.glob("notebooks/src/[0-9]*.md")]
    return [*reversed(PARTS), *sorted(source.stem for source in sources), "README"]


def path_of(name: str) -> Path:
    """A lesson's or an assignment's is beside its source, where the package looks for it."""
    beside = (
        folder for folder in ("notebooks/src", MASTERS) if (ROOT / folder / f"{name}.md").exists()
    )
    return ROOT / next(beside, "translations") / LANGUAGE / f"{name}.po"


def _empty() -> Catalog:
    date = datetime(2026, 12, 26, tzinfo=UTC)  # fixed, so that equal catalogues are equal files
    return Catalog(
        LANGUAGE,
        header_comment="# In Chinese, model-translated. See docs/contributor/translating.md.",
        project="bayesviz",
        creation_date=date,
        revision_date=date,
        fuzzy=False,
    )


def read(name: str) -> Catalog:
    if not path_of(name).exists():
        return _empty()
    with path_of(name).open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    for message in catalogue:
        if not message.fuzzy and "".join(message.user_comments).startswith("| msg"):
            message.user_comments = []  # Babel reads a passage's former English as a comment
    return catalogue


def write(name: str, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" for a format
    path_of(name).parent.mkdir(parents=True, exist_ok=True)
    with path_of(name).open("wb") as file:
        write_po(file, catalogue, width=None, ignore_obsolete=True, include_previous=True)


def english(name: str) -> Catalog:
    """All that there is to translate. A message with no context is one that `_` will look up."""
    catalogue = _empty()

    def record(kind: str, text: str) -> str:
        catalogue.add(text, context=kind)
        return text

    if name in PARTS:
        for file in _files(name):
            method = "python" if file.suffix == ".py" else "jinja2.ext:babel_extract"
            found = extract_from_file(method, file, DEFAULT_KEYWORDS, (), {"silent": "false"})
            for _, text, _, context in found:
                place = file.relative_to(ROOT).as_posix(), None
                catalogue.add(text, locations=[place], context=context)
    elif name[0].isdigit():
        cells = lesson.read(ROOT / "notebooks" / "src" / f"{name}.md", translate=record).cells
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        for text in _control_names(ast.parse(code)):
            catalogue.add(text, auto_comments=["the label of a control"])
    else:
        file = ROOT / ("README.md" if name == "README" else f"{MASTERS}/{name}.md")
        twins.translate_markdown(file.read_text(encoding="utf-8"), record)
    return catalogue


def _files(name: str) -> list[Path]:
    taken: set[Path] = set()
    for part, patterns in PARTS.items():
        files = {file for pattern in patterns for file in ROOT.glob(pattern)} - taken
        if part == name:
            break
        taken |= files
    return sorted(files)


def _control_names(code: ast.Module) -> Iterator[str]:
    """The arguments of live figures, less those whose controls plainly have a label."""
    values = {ast.unparse(n.targets[0]): n.value for n in code.body if isinstance(n, ast.Assign)}
    for call in ast.walk(code):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "bv.live":
            controls = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
            for keyword in call.keywords:
                several = values.get(ast.unparse(keyword.value), keyword.value)
                if not keyword.arg and isinstance(several, ast.Dict):
                    pairs = zip(several.keys, several.values, strict=True)
                    controls |= {k.value: v for k, v in pairs if isinstance(k, ast.Constant)}
            for name, control in controls.items():
                made = ast.unparse(values.get(ast.unparse(control), control))
                if len(name) > 1 and "label=" not in made:
                    yield name


def _forms(text: str | tuple | list | None) -> list[str]:
    """A message's singular and plural, or its one form."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def translated(message: Message) -> bool:
    return bool(message.id) and all(_forms(message.string)) and not message.fuzzy


def translator(name: str) -> twins.Translate:
    """One of the catalogues in translations/, as a function."""
    return twins.translator(ROOT / "translations" / f"{name}.md", LANGUAGE) or (
        lambda _, text: text
    )


def differences(message: Message) -> Iterator[str]:
    texts = [_forms(text)[-1] for text in (message.id, message.string)]
    for what, pattern in SHARED.items():
        if what == "formulas":
            texts = [re.sub(pattern, lambda f: twins.FORMULA_WORDS.sub("", f[0]), t) for t in texts]
        old, new = (set(re.findall(pattern, text, re.ASCII)) for text in texts)
        if old != new:
            yield f"{what} differ (lost {sorted(old - new)}, added {sorted(new - old)})"
        if what in ("formulas", "code"):
            texts = [re.sub(pattern, " ", text) for text in texts]


def faults(name: str) -> Iterator[str]:
    """Each passage that is untranslated, stale, or at odds with its English."""
    wanted, catalogue = english(name), read(name)
    for message in filter(lambda message: message.id, catalogue):
        if wanted.get(message.id, message.context) is None:
            yield f"{name}: stale, as the English no longer says: {message.id}"
    for passage in filter(lambda message: message.id, wanted):
        message = catalogue.get(passage.id, passage.context)
        if message is not None and message.fuzzy:
            yield f"{name}: stale (marked fuzzy), as the English now says: {passage.id}"
        elif message is None or not translated(message):
            yield f"{name}: missing: {passage.id}"
        else:
            yield from (f"{name}: {fault} in: {passage.id}" for fault in differences(message))


def update(name: str) -> None:
    """Follow the English. A changed passage keeps its old translation, marked fuzzy."""
    catalogue = read(name)
    catalogue.update(english(name), update_creation_date=False)
    write(name, catalogue)


def run_time_catalogue() -> Catalog:
    """What the package looks up: its own messages, and the labels of the lessons' controls."""
    merged = _empty()
    for name in names():
        for message in filter(translated, read(name)):
            wanted = name in PARTS or not message.context
            if wanted and merged.get(message.id, message.context) is None:
                merged.add(message.id, message.string, context=message.context)
    return merged


def readme() -> str:
    source = (ROOT / "README.md").read_text(encoding="utf-8")
    notice = f"<!-- Built from README.md and translations/{LANGUAGE}/README.po. -->"
    twin = twins.translate_markdown(source, translator("README"))
    twin = twin.replace("](notebooks/", f"](notebooks/{LANGUAGE}/")
    twin = re.sub(r"(bayesviz lab)(?= +#|`\s*\|)", rf"\1 --lang {LANGUAGE}", twin)
    return f"{notice}\n\n{twin}"


def compile_all() -> None:
    with (ROOT / COMPILED).open("wb") as file:
        write_mo(file, run_time_catalogue())
    if path_of("README").exists():
        (ROOT / f"README.{LANGUAGE}.md").write_text(readme(), encoding="utf-8", newline="\n")


def find(word: str) -> str:
    for name in names():
        if word.zfill(2).lower() in (name.lower(), name.partition("_")[0]):
            return name
    raise argparse.ArgumentTypeError(f"no catalogue {word!r}. Choose from {', '.join(names())}")


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "action",
        choices=["update", "check", "compile"],
        help="follow the English; name what is missing or stale; write the .mo and README.zh.md",
    )
    parser.add_argument(
        "names", nargs="*", type=find, metavar="NAME", help="such as hw1 or 04 (default: all)"
    )
    arguments = parser.parse_args(words)
    chosen = arguments.names or names()
    if arguments.action == "compile":
        compile_all()
    elif arguments.action == "update":
        for name in chosen:
            update(name)
    elif found := [fault for name in chosen for fault in faults(name)]:
        print(
            *found,
            "Run `update`, and edit the catalogues: see docs/contributor/translating.md.",
            sep="\n",
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
