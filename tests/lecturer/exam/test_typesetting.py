"""Markdown and LaTeX must print as they read."""

import re
import unicodedata

import pytest

from bayesviz.lecturer.exam.paper.maths import maths
from bayesviz.lecturer.exam.paper.pdf import typeset
from bayesviz.lecturer.exam.paper.prose import prose
from bayesviz.lecturer.exam.paper.wording import for_paper


@pytest.fixture
def printed(tmp_path, text_of):
    def run(markdown):
        (source := tmp_path / "page.typ").write_text(prose(markdown), "utf-8")
        return unicodedata.normalize("NFKC", text_of(typeset(source)))

    return run


@pytest.mark.parametrize(
    ("latex", "symbols"),
    [
        (r"\Big[1 - x\Big] y", "[1−x]y"),
        (r"\frac{1{,}000}{a, b; c}", "1,000a,b;c"),
        (r"\frac{[0, 1)}{(a} x^{)}", "[0,1)(ax)"),
        (r"\lVert a, b\rVert + \lvert c\rvert", "‖a,b‖+|c|"),
        (r"\left\{ a \right\} \bigl\{ b \bigr\}", "{a}{b}"),
        (r"a<-1, b->c, d/e//f", "a<−1,b−>c,d/e//f"),
        (r'5\% \# \text{"a" #b \&}', '5%#"a"#b&'),
        (r"\begin{bmatrix} 1 & -2 \\ f(a, b) & 4 \end{bmatrix}", "[1−2f(a,b)4]"),
        (r"\arg\max \operatorname{Var} \mathrm{d}s", "argmaxVards"),
    ],
)
def test_no_symbol_is_lost_or_added(latex, symbols, printed):
    assert sorted(printed(f"${latex}$").replace(" ", "")) == sorted(symbols)


@pytest.mark.parametrize(
    ("latex", "typst"),
    [
        (r"e^{-d/2} x", r"e^(- d \/ 2) x"),
        (r"x^23", "x^2 3"),
        (r"{x^2}^3", "attach(x^2, t: 3)"),
        (r"(a + b)^2", "(a + b)^2"),
        (r"\frac12 x_{i}^{n}", "frac(1, 2) x_i^n"),
        (r"\sqrt[3]{x} \sqrt{1, 2}", r"root(3, x) sqrt(1 \, 2)"),
        (r"\hat{\boldsymbol\mu} \mathbf{w}", "hat(bold(μ)) bold(upright(w))"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", 'mat(delim: "(", 1, 2; 3, 4)'),
    ],
)
def test_the_structure_is_kept(latex, typst):
    assert maths(latex) == typst


@pytest.mark.parametrize(
    "text",
    ["#a @b <1> [c] ~d", "a // b /* c", "= a", "/ a: b", "a -- b -? c", "a_b and 2 * 3 \\ 4"],
)
def test_what_is_markup_only_to_typst_is_printed(text, printed):
    assert printed(text) == text


def test_lists_tables_and_code(printed):
    markdown = "**A**(b) `#c`.d<!-- no -->\n\n3. e\n4. f\n\n| g | h |\n|-|-|\n| [i] | |\n\n    j$"
    assert re.sub(r"\s", "", printed(markdown)) == "A(b)#c.d3.e4.fgh[i]j$"


@pytest.mark.parametrize(
    ("on_screen", "on_paper"),
    [
        ("Find $z$. Type it as `Phi(1.5)`, and $a.b$ as `c`. Why?", "Find $z$. Why?"),
        (r"Give a formula, and type $\lambda$ as `lambda`.", "Give a formula."),
        ("Use $P$, which you can type as `P_1`.", "Use $P$."),
        ("Find it. Type I errors cost 2. Use `a`.", "Find it. Type I errors cost 2. Use `a`."),
        ("求 $z$。符号输入为 `x`，逆写成 `W^-1`。为什么？", "求 $z$。为什么？"),
        (r"请给出公式，输入时用 `lambda` 表示 $\lambda$。", "请给出公式。"),
        ("输入为 3 时，求输出。", "输入为 3 时，求输出。"),
    ],
)
def test_only_advice_on_typing_is_left_out(on_screen, on_paper):
    assert for_paper(on_screen) == on_paper
