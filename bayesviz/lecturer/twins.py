"""A notebook's twin in another language: the same formulas and code, with other words.

Each function hands every passage to `translate(kind, english)`, and puts the answer in its place.
So the walk that builds a twin also lists what there is to translate. The kinds are "prose",
"formula" (words in a displayed formula), "comment", "label" (a string that is plainly shown)
and "string" (any other, which may be data that a translator has to keep).
"""

import ast
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from pathlib import Path

from babel.messages.pofile import read_po

Translate = Callable[[str, str], str]

FORMULA_WORDS = re.compile(r"(?<=\\text\{)[^{}]*(?=\})")
_BLOCK = re.compile(
    r"^(?P<indent> *)(?P<fence>`{3,})(?P<info>[^\n]*)\n(?P<code>.*?)^ *(?P=fence) *$"
    r"|(?P<formula>\$\$.*?\$\$)|<!--.*?-->",
    re.MULTILINE | re.DOTALL,
)
_PARAGRAPH = re.compile(r"\S.*(?:\n *\S.*)*")
_WRAP = re.compile(r"(?<!  )(?<!\\)\n(?! *(?:[-*+] |\d+\. |[|>#]|</?(?:details|summary)\b)) *")
_NOT_WORDS = re.compile(r"\$[^$]*\$|`[^`]*`|</?\w[^<>]*>|\{[^{}]*\}|\\[A-Za-z]+|\]\([^)]*\)")
_DIRECTIVE = re.compile(r"##|# *(noqa|fmt:|type:|ruff:)")
_NAME_OR_PATH = re.compile(r"[\w.-]*[_/.]\w[\w./-]*", re.ASCII)

_TAKE_NAMES = {"Symbol", "symbols", "MatrixSymbol", "IndexedBase", "define", "scalar", "vector"}
_TAKE_NAMES |= {"covariance", "matrix", "check", "visible_check", "load", "getattr", "hasattr"}
_OPTIONS = {"color", "axis", "anchor", "align", "marker", "dtype", "encoding"}
_SHOW = {"print", "note", "text", "arrow", "derive"}
_LABELS = {"label", "xlabel", "ylabel", "title", "alt", "hint"}


def translator(source: Path, language: str) -> Translate | None:
    """By the catalogue of src/NAME.md, src/zh/NAME.po, if any. What it lacks stays as it is."""
    path = source.parent / language / f"{source.stem}.po"
    if not path.is_file():
        return None
    with path.open("rb") as file:
        known = {(one.context, one.id): one.string for one in read_po(file) if not one.fuzzy}
    return lambda kind, text: str(known.get((kind, text)) or text)


def translate_markdown(text: str, translate: Translate) -> str:
    """Translate a paragraph at a time, and the words in displayed formulas and fenced code.

    >>> translate_markdown("Let $x$\\nvary. $$x^2$$", lambda kind, english: f"[{english}]")
    '[Let $x$ vary.] $$x^2$$'
    """

    def paragraph(found: re.Match) -> str:
        english = _WRAP.sub(" ", found[0])
        translated = _offer("prose", english, translate)
        return found[0] if translated == english else translated

    pieces, start = [], 0
    for block in _BLOCK.finditer(text):
        pieces += [_PARAGRAPH.sub(paragraph, text[start : block.start()]), _block(block, translate)]
        start = block.end()
    return "".join(pieces) + _PARAGRAPH.sub(paragraph, text[start:])


def _block(block: re.Match, translate: Translate) -> str:
    if block["formula"]:
        return FORMULA_WORDS.sub(lambda words: _offer("formula", words[0], translate), block[0])
    if not (code := block["code"]):
        return block[0]
    if block["info"].startswith("python"):
        try:
            new = textwrap.indent(translate_code(textwrap.dedent(code), translate), block["indent"])
        except SyntaxError:  # a solution may not be Python until its fields are filled
            return block[0]
    else:
        new = re.sub(
            r"(?m)(?<=^# ).*|(?<= # ).*", lambda c: _offer("comment", c[0], translate), code
        )
    return block[0].replace(f"\n{code}", f"\n{new}", 1)


def _offer(kind: str, text: str, translate: Translate) -> str:
    if not re.search("[A-Za-z]{2}", _NOT_WORDS.sub("", text)):
        return text
    return text.replace(text.strip(), translate(kind, text.strip()), 1)


def translate_code(source: str, translate: Translate) -> str:
    """Translate Python's comments and strings, and leave every other character as it is.

    >>> print(translate_code("print(f'error {e:.1%}')  # so far", lambda _, s: s.capitalize()))
    print(f"Error {e:.1%}")  # So far
    """
    lines = source.split("\n")

    def offset(line: int | None, column: int | None) -> int:  # ast counts columns in bytes
        *above, own = lines[:line]
        return sum(map(len, above)) + len(above) + len(own.encode()[:column].decode())

    passages: list[tuple[int, int, ast.expr | None, str]] = [
        (offset(n.lineno, n.col_offset), offset(n.end_lineno, n.end_col_offset), n, kind)
        for n, kind in literals(ast.parse(source))
    ]
    passages += [(offset(*start), offset(*end), None, "") for start, end in _comments(source)]
    result, done = "", 0
    for start, end, node, kind in sorted(passages, key=lambda passage: passage[0]):
        if start < done:
            continue  # a comment between the parts of one string
        old = source[start:end]
        if node:
            new = _literal(node, kind, translate, '"""' if old.endswith('"""') else '"') or old
        else:
            english = re.sub(r"(?m)^ *# ?", "", old)
            margin = " " * (start - source.rfind("\n", 0, start) - 1)
            new = _offer("comment", english, translate)
            new = old if new == english else "# " + new.replace("\n", f"\n{margin}# ")
        result, done = result + source[done:start] + new, end
    return result + source[done:]


def _comments(source: str) -> list[list[tuple[int, int]]]:
    """Where each run of comments starts and ends, in lines and bytes."""
    runs: list[list[tuple[int, int]]] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and not _DIRECTIVE.match(token.string):
            line, before = token.start[0], token.line[: token.start[1]].encode()
            end = line, len(before + token.string.encode())
            if (
                runs
                and not before.strip()
                and (runs[-1][0][1], runs[-1][1][0]) == (len(before), line - 1)
            ):
                runs[-1][1] = end
            else:
                runs.append([(line, len(before)), end])
    return runs


def literals(node: ast.AST, kind: str = "string") -> Iterator[tuple[ast.expr, str]]:
    """Each string or f-string that a reader might see, with its kind."""
    if isinstance(node, ast.JoinedStr):
        yield node, "label"
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, str) and not _NAME_OR_PATH.fullmatch(node.value):
            yield node, kind
    elif isinstance(node, ast.Call):
        name = ast.unparse(node.func).rpartition(".")[2]
        yield from literals(node.func)
        for argument in node.args:
            if not (name in _TAKE_NAMES and isinstance(argument, ast.Constant | ast.JoinedStr)):
                yield from literals(argument, "label" if name in _SHOW else "string")
        for keyword in node.keywords:
            if not (keyword.arg in _OPTIONS and isinstance(keyword.value, ast.Constant)):
                yield from literals(keyword.value, "label" if keyword.arg in _LABELS else "string")
    else:
        passes_on = isinstance(node, ast.Tuple | ast.IfExp | ast.BinOp)
        for child in ast.iter_child_nodes(node):
            yield from literals(child, kind if passes_on else "string")


def _literal(node: ast.expr, kind: str, translate: Translate, quote: str) -> str | None:
    """The source of the literal's translation, or None if that is no different."""
    english, fields = _template(node), {}
    text = _offer(kind, english, translate)
    for part in getattr(node, "values", []):
        if isinstance(part, ast.FormattedValue):
            field = _template(part)
            for inner, inner_kind in literals(part.value, "label"):
                if isinstance(inner, ast.Constant):
                    inner.value = _offer(inner_kind, str(inner.value), translate)
            fields[field] = _template(part)
    if text == english and all(old == new for old, new in fields.items()):
        return None
    if any('"' in field for field in fields.values()):
        quote = '"""'  # Python 3.11 allows no reuse of an f-string's own quotes
    pieces = re.split(f"({'|'.join(map(re.escape, fields))})", text) if fields else [text]
    body = "".join(fields.get(p) or json.dumps(p, ensure_ascii=False)[1:-1] for p in pieces)
    if quote == '"""' and "\\" not in text:
        body = body.replace("\\n", "\n")
    return "f" * isinstance(node, ast.JoinedStr) + quote + body + quote


def _template(node: ast.expr) -> str:
    """A string's text, with an f-string's expressions in braces."""
    if isinstance(node, ast.FormattedValue):
        conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
        spec = f":{_template(node.format_spec)}" if node.format_spec else ""
        return f"{{{ast.unparse(node.value)}{conversion}{spec}}}"
    if isinstance(node, ast.JoinedStr):
        return "".join(
            re.sub("[{}]", r"\g<0>\g<0>", _template(part))
            if isinstance(part, ast.Constant)
            else _template(part)
            for part in node.values
        )
    return ast.literal_eval(node)
