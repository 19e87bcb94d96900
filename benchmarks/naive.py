"""NBC and TAN against Weka, the reader against pandas, and the cost of ten times the rows."""

import subprocess
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bayesviz.data import load_dataset, read_table
from bayesviz.gaussian import GaussianBayes
from bayesviz.naive import IGNBC, TAN, FisherScore, MDLDiscretizer, NaiveBayes
from bayesviz.naive.compare import cross_validate, paper_table

Row = tuple[str, str, str, bool]

WEKA_JAR = Path("/usr/share/java/weka.jar")  # Debian's weka package
WEKA_MODELS = {
    "NBC": ["weka.classifiers.bayes.NaiveBayes", "-D"],
    "TAN": [
        *("weka.classifiers.bayes.BayesNet", "-D"),
        *("-Q", "weka.classifiers.bayes.net.search.local.TAN", "--", "-S", "ENTROPY"),
    ],
}
ROWS = 20_000


def seconds(work, runs: int = 3) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(work) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def write_arff(path: Path, X: pd.DataFrame, y: pd.Series) -> None:
    """Write categories as codes, with missing as one of them, so both sides solve one problem."""
    lines, columns = ["@relation data"], {}
    for j, column in enumerate([*(X[name] for name in X), y.astype("category")]):
        kind = "numeric"
        if column.dtype == "category":
            column = column.cat.codes
            kind = "{" + ",".join(map(str, np.unique(column))) + "}"
        lines.append(f"@attribute a{j} {kind}")
        columns[j] = column
    rows = pd.DataFrame(columns).to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*lines, "@data", rows]))


def weka(*arguments: object, expect: str) -> None:
    command = ["java", "-cp", str(WEKA_JAR), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    if expect not in result.stdout:  # Weka exits with 0 after an error
        raise RuntimeError(f"Weka failed: {result.stdout}{result.stderr}")


def against_weka(folder: Path, names: list[str]) -> list[Row]:
    """Time 10-fold validation alone: Java's start and the reading of the file are taken off."""
    work = "{}, 10-fold, the ten data sets, against Weka"
    if not WEKA_JAR.exists():
        return [
            (work.format(m), "not run: install Debian's weka", "2×", False) for m in WEKA_MODELS
        ]
    ours, theirs = dict.fromkeys(WEKA_MODELS, 0.0), dict.fromkeys(WEKA_MODELS, 0.0)
    for name in names:
        X, y = load_dataset(name)
        write_arff(path := folder / f"{name}.arff", X, y)
        start = seconds(partial(weka, "weka.core.Instances", path, expect="Num Instances"), 2)
        for method, (model, *options) in WEKA_MODELS.items():
            arguments = model, "-t", path, "-x", 10, "-o", "-v", *options
            theirs[method] += seconds(partial(weka, *arguments, expect="Correctly"), 2) - start
            ours[method] += seconds(partial(cross_validate, X, y, [method]), 2)
    ratios = {method: theirs[method] / ours[method] for method in WEKA_MODELS}
    return [(work.format(m), f"{r:.1f}× as fast", "2×", r >= 2) for m, r in ratios.items()]


def workloads(folder: Path, rows: int) -> dict:
    """Three overlapping classes, with eight numeric and four categorical columns."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=rows)
    numbers = rng.normal(size=(3, 8))[y] / 2 + rng.normal(size=(rows, 8))
    X = pd.DataFrame(numbers).add_prefix("x")
    hidden = rng.integers(3, size=rows)
    for name in "abcd":
        codes = np.where(rng.random(rows) < 0.5, (y + hidden) % 4, rng.integers(4, size=rows))
        X[name] = pd.Categorical.from_codes(codes, ["north", "east", "south", "west"])
    X.assign(label=y).to_csv(path := folder / f"{rows}.csv", index=False, float_format="%.5f")
    return {
        "MDLDiscretizer": lambda: MDLDiscretizer().fit_transform(X, y),
        "FisherScore": lambda: FisherScore().fit_transform(X, y),
        "NaiveBayes": lambda: NaiveBayes().fit(X, y).predict(X),
        "TAN": lambda: TAN().fit(X, y).predict(X),
        "IGNBC": lambda: IGNBC().fit(X, y).predict(X),
        "IGNBC with a tree": lambda: IGNBC(tree=True).fit(X, y).predict(X),
        "GaussianBayes.fit": lambda: GaussianBayes.fit(numbers, y),
        "read_table": lambda: read_table(path),
    }


def scaling(folder: Path, rows: int = ROWS) -> list[Row]:
    small, large, results = workloads(folder, rows), workloads(folder, 10 * rows), []
    for name in small:
        slower = seconds(large[name]) / seconds(small[name])
        larger = peak_bytes(large[name]) / peak_bytes(small[name])
        measured = f"{slower:.1f}× the time, {larger:.1f}× the memory"
        met = max(slower, larger) <= 13
        results.append((f"Ten times the rows: {name}", measured, "at most 13×", met))
    return results


def against_pandas(folder: Path, rows: int = 1_000_000) -> list[Row]:
    """Four numbers and a label, as three programs would save them."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    table["kind"] = rng.choice(["ash", "elm", "oak"], rows)
    forms: dict[str, tuple[pd.DataFrame, dict]] = {
        "three decimals": (table.round(3), {}),
        "every digit": (table, {}),
        "decimal commas": (table.round(3), {"sep": ";", "decimal": ","}),
    }
    results = []
    for form, (values, dialect) in forms.items():
        values.to_csv(path := folder / "million.csv", index=False, **dialect)
        ours = seconds(partial(read_table, path), 5)
        ratio = ours / seconds(partial(pd.read_csv, path, **dialect), 5)
        measured = f"{ratio:.1f}× pandas' time ({ours:.2f} s)"
        results.append((f"read_table, a million rows, {form}", measured, "at most 4×", ratio <= 4))
    return results


def run() -> list[Row]:
    """Give (work, measured ratio, target, met) for each comparison."""
    with tempfile.TemporaryDirectory() as folder:
        weka_rows = against_weka(Path(folder), list(paper_table().index))
        return weka_rows + scaling(Path(folder)) + against_pandas(Path(folder))


if __name__ == "__main__":
    for work, measured, target, met in run():
        print(f"{work:48}{measured:36}{target:14}{'met' if met else 'MISSED'}")
