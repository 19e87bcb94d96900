"""Hard steps, true and false, in `corpus/`. Run this file for each batch's rates.

A line is `T` (true) or `F` (false, or meaningless), and then the arguments of `derive`. The labels
are model-labelled, from the mathematics and not from the checker's output. A line that starts with
`?` is one that the checker is known to miss.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import pytest
import sympy as sp

from bayesviz import symbolic

BATCHES = sorted((Path(__file__).parent / "corpus").glob("*.txt"))
SYMBOLS = """
t, u, m = scalar("t u m")
a, b, c = scalar("a b c", positive=True)
s, q = scalar("s q", between=(0, 1))
rho = scalar("rho", between=(-1, 1))
N, K = size("N"), size("K")
n, (j, k), i = index("n", N), index("j k", K), index("i", d)
y_n, h_j, h_k = scalar("y", over=n), scalar("h", over=j), scalar("h", over=k)
x, w, mu = vector("x w mu")
x_n = vector("z", over=n)
S, T = covariance("S T")
D, A, B = covariance("D", diagonal=True), matrix("A"), matrix("B")
eq, gt = equation, greater
R, v, J = covariance("R"), scalar("v"), sp.I
X, W = matrix("X", shape=(N, d)), matrix("W", shape=(d, K))
y, C = vector("y", size=N), covariance("C", size=N)
H = X * (X.T * X)**-1 * X.T
"""
# Most of these mean something else to sympy, or to us.
NEW_NAMES = {
    '"t u m"': '"zeta E gamma"',
    '"a b c"': '"d pi x_9"',
    'size("N")': 'size("O")',
    '"x w mu"': '"beta w mu"',
    "p(x|": "p(beta|",
}


def steps(batch):
    lines = batch.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def evaluated(function, line, symbols=SYMBOLS):
    """The function's value for the arguments that a line gives."""
    names = {name: getattr(symbolic, name) for name in symbolic.__all__} | {"sp": sp}
    exec(symbols, names)
    return eval(f"function({line.lstrip('?')[2:]})", names | {"function": function})


def first_of(start, *steps, **options):
    return start


def outcome(line, symbols=SYMBOLS):
    try:
        return evaluated(symbolic.derive, line, symbols).verdicts[-1].status
    except symbolic.StepError as error:
        return error.status


def renamed(code):
    for old, new in NEW_NAMES.items():
        code = code.replace(old, new)
    return code


def is_missed(line, status):
    return line.lstrip("?").startswith("T") != (status in ("proved", "tested"))


@pytest.mark.slow
@pytest.mark.parametrize("line", [line for batch in BATCHES for line in steps(batch)])
def test_a_true_step_passes_and_a_false_one_does_not(line):
    status = outcome(line)
    assert (line.lstrip("?")[0], status) not in [("T", "wrong"), ("F", "proved")]
    assert is_missed(line, status) == line.startswith("?")


def test_few_are_missed():
    counts = Counter(line.split()[0] for batch in BATCHES for line in steps(batch))
    assert counts["?F"] < counts["F"] / 10
    assert counts["?T"] < counts["T"] / 25


@pytest.mark.parametrize("line", steps(BATCHES[0])[:9])
def test_no_verdict_depends_on_a_name(line):
    renamed_line, renamed_symbols = renamed(line), renamed(SYMBOLS) + 'd = size("Delta")'
    before, after = evaluated(first_of, line), evaluated(first_of, renamed_line, renamed_symbols)
    assert str(after) != str(before)  # or the line has none of the symbols that were renamed
    assert outcome(renamed_line, renamed_symbols) == outcome(line)


if __name__ == "__main__":
    for batch in map(Path, sys.argv[1:]) if sys.argv[1:] else BATCHES:
        tally = Counter()
        for line in steps(batch):
            start = time.process_time()
            try:
                status = outcome(line)
            except Exception as error:
                status = f"crash: {error!r}"
            tally[line.lstrip("?")[0], status] += 1
            seconds = time.process_time() - start
            if is_missed(line, status) or "crash" in status or seconds > 2:
                print(f"{seconds:4.1f} s  {status}: {line}", flush=True)
        print(batch.name, *(f"{key}: {count}" for key, count in sorted(tally.items())), sep="\n  ")
