"""Formulas on feedback pages."""

import re
from pathlib import Path

import pytest
import sympy as sp
from bs4 import BeautifulSoup

from bayesviz.lecturer.hand_back import markup
from bayesviz.lecturer.hand_back.markup import comment, formula, prose


def parsed(markup):
    return BeautifulSoup(markup, "html.parser")


def cells(markup):
    return [[cell.text for cell in row.select("mtd")] for row in parsed(markup).select("mtr")]


def formulas(markup):
    return [(math["alttext"], math["display"]) for math in parsed(markup).select("math")]


@pytest.mark.parametrize(
    "around", ["{}", "$${}$$", "So\n$$\n{}\n$$\nand", "- So {}", "\\\\[{}\\\\]"]
)
@pytest.mark.parametrize(
    "name", ["align", "align*", "aligned", "split", "cases", "pmatrix", "bmatrix", "eqnarray"]
)
def test_environments_keep_their_rows_and_columns(name, around):
    latex = f"\\begin{{{name}}}\n[a] &= 1 \\nonumber \\\\[2pt]\n- b &= 2\n\\end{{{name}}}"
    page = prose(around.format(latex))
    assert cells(page) == [["[a]", "=1"], ["−b", "=2"]]
    assert formulas(page) == [(latex, "block")]


@pytest.mark.parametrize("text", [r"\begin{gather}a\\b\end{gather}", r"$$a\\b$$"])
def test_lines_are_stacked(text):
    assert cells(prose(text)) == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$ x $ and $2 y $.", [("x", "inline"), ("2 y", "inline")]),
        (
            r"\\(a*b*c\\) \(d\) \[e^2\] \[1\]",
            [("a*b*c", "inline"), ("d", "inline"), ("e^2", "block")],
        ),
        ("1. So\n   $$\n   x\n   $$\n2. Then", [("x", "block")]),
        ("> $$\n> x\n> $$", [("x", "block")]),
        ("| a |\n|---|\n| $P(a|b)$ |", [("P(a|b)", "inline")]),
        ("$5 or $6, and $ x $", [("x", "inline")]),
        ("因为$x$，", [("x", "inline")]),
    ],
)
def test_delimiters(text, expected):
    assert formulas(prose(text)) == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("`$a$`", "$a$"),
        ("```\n$a\n```\nb$", "$a\n\nb$"),
        ("    $a<b$", "$a<b$"),
        (r"\$a\$", "$a$"),
        ("%\ufdd07\ufdd1% %&#xfdd0;7&#xfdd1;%", "%7\ufdd1% %\ufffd7\ufffd%"),
    ],
)
def test_what_is_not_a_formula(text, shown):
    assert parsed(prose(text)).text.strip() == shown


def test_sympy_matrices_and_lists():
    x = sp.Symbol("x")
    assert cells(formula(sp.latex(sp.Matrix([[x, 1], [2, -x]])))) == [["x", "1"], ["2", "−x"]]
    assert [f.text for f in parsed(formula(sp.latex([x / 2, 3 / x]))).select("mfrac")] == [
        "x2",
        "3x",
    ]


def test_alphabets_and_formulas_within_text():
    assert parsed(formula(r"\mathbb{R}\mathcal{N}\mathbf{x}")).text == "ℝ𝒩𝐱"
    assert parsed(formula(r"\text{if $x$}")).select_one("mi").text == "x"


@pytest.mark.parametrize("text", ["2*x*y", "a_1 and b_1", "<b>", "$5 or $6", "- no", "`a` &lt;"])
def test_a_plain_comment_reads_as_typed(text):
    assert (parsed(comment(text)).text, parsed(comment(text)).find()) == (text, None)


def test_a_comment_has_formulas_and_lines():
    page = comment("Try $x^2$.\r\nOr\n$$y$$\ninstead")
    assert formulas(page) == [("x^2", "inline"), ("y", "block")]
    assert re.sub("<math.*?</math>", "F", page) == "Try F.<br>Or<br>Finstead"


@pytest.mark.browser
def test_equals_signs_line_up_in_chromium():
    from lab_driver import chromium

    template = (Path(markup.__file__).parent / "templates/page.html").read_text(encoding="utf-8")
    style = re.search("(?s)<style>.*</style>", template)[0]
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(style + str(prose(r"\begin{align} a &= 1+2+3 \\ b+c+a &= 4 \end{align}")))
        for selector in "mo:text-is('=')", "mi:text-is('a')":
            first, second = (sign.bounding_box() for sign in page.locator(selector).all())
            assert first["x"] == pytest.approx(second["x"], abs=1)
            assert first["y"] < second["y"]
