"""The Bayes error against gx2, and `predict` against scikit-learn's QDA, in the same run."""

import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gx2
import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian.error import quick_error

Row = tuple[str, str, str, bool]
CASES = Path(__file__).parents[1] / "tests" / "cases.json"


def best_times(*works: Callable[[], object], repeats: int) -> list[float]:
    """The least time that each work takes, running them in turns."""
    times = np.empty((repeats, len(works)))
    for repeat, k in np.ndindex(times.shape):
        start = time.perf_counter()
        works[k]()
        times[repeat, k] = time.perf_counter() - start
    return times.min(axis=0).tolist()


def error_by_gx2(case: dict) -> float:
    (m0, m1), (s0, s1) = np.array(case["means"], float), np.array(case["covariances"], float)
    arguments = (m0, s0, m1, s1)
    with warnings.catch_warnings(action="ignore"):
        boundary = gx2.norm_class_opt_bd(*arguments, *case["priors"])
        return gx2.norm_err(*arguments, boundary, *case["priors"])


def error_by_bayesviz(case: dict) -> float:
    return GaussianBayes(case["means"], case["covariances"], case["priors"]).bayes_error()


def bayes_error() -> Row:
    cases = [c for c in json.loads(CASES.read_text("utf-8")) if len(c.get("means", [])) == 2]
    worst = max(abs(error_by_bayesviz(c) / c["recomputed"]["bayes_error"] - 1) for c in cases)
    ours, theirs = best_times(
        lambda: [error_by_bayesviz(case) for case in cases],
        lambda: [error_by_gx2(case) for case in cases],
        repeats=3,
    )
    return (
        f"Two-class Bayes error, {len(cases)} reference cases, against gx2",
        f"{theirs / ours:.0f}× as fast, within {worst:.0e}",
        "20× as fast, within 1e-9",
        theirs / ours >= 20 and worst <= 1e-9,
    )


def predict(rows: int, d: int, K: int) -> Row:
    random = np.random.default_rng(0)
    factors = np.eye(d) + random.normal(size=(K, d, d)) / (3 * np.sqrt(d))
    X, y = GaussianBayes(random.normal(size=(K, d)), factors @ factors.mT).sample(rows, seed=1)
    model, peer = GaussianBayes.fit(X, y, ddof=0), QuadraticDiscriminantAnalysis().fit(X, y)
    agree = (model.predict(X) == peer.predict(X)).mean() > 0.9999
    ours, theirs = best_times(lambda: model.predict(X), lambda: peer.predict(X), repeats=5)
    return (
        f"predict, {rows:,} × {d} with {K} classes, against scikit-learn's QDA",
        f"{theirs / ours:.1f}× as fast" + ("" if agree else ", but the predictions differ"),
        "2.5× as fast",
        bool(agree and theirs / ours >= 2.5),
    )


def readout(K: int, models: int) -> str:
    """How close `quick_error` comes to the exact error on random 2-D models, and how soon."""
    random, gaps, times = np.random.default_rng(0), [], []
    for _ in range(models):
        turns = np.linalg.qr(random.normal(size=(K, 2, 2)))[0]
        factors = turns * np.exp(random.uniform(-1.5, 1.5, (K, 1, 2)))
        means = random.normal(size=(K, 2)) * 10 ** random.uniform(-1, 1)
        model = GaussianBayes(means, factors @ factors.mT, random.dirichlet(np.full(K, 2)))
        gaps.append(abs(quick_error(model) / model.bayes_error() - 1))
        times.append(best_times(partial(quick_error, model), model.bayes_error, repeats=1))
    quick, exact = 1000 * np.median(times, axis=0)
    return (
        f"quick_error, {K} classes, {models} models: off by {np.median(gaps):.0e} (median), "
        f"{max(gaps):.0e} (worst); {quick:.1f} ms against {exact:.0f} ms for the exact error"
    )


def run() -> list[Row]:
    """(work, measured ratio, target, whether it is met) for each comparison."""
    return [bayes_error(), predict(10**6, 2, 3), predict(10**5, 16, 26)]


if __name__ == "__main__":
    for work, measured, target, met in run():
        print(f"{work}: {measured} (target {target}: {'met' if met else 'MISSED'})")
    print(readout(K=3, models=200), readout(K=10, models=20), sep="\n")
