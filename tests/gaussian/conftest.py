import json
from pathlib import Path

import numpy as np
import pytest

from bayesviz.gaussian import GaussianBayes

CASES = json.loads((Path(__file__).parents[1] / "cases.json").read_text("utf-8"))


def pytest_generate_tests(metafunc):
    """A test that takes `reference` runs on every reference case of normal classes."""
    if "reference" in metafunc.fixturenames:
        cases = [case for case in CASES if "means" in case]
        pairs = [
            (GaussianBayes(c["means"], c["covariances"], c["priors"]), c["recomputed"])
            for c in cases
        ]
        metafunc.parametrize("reference", pairs, ids=[case["name"] for case in cases])


@pytest.fixture(scope="session")
def make_model():
    """A random model whose standard deviations lie within a factor exp(spread) of 1."""

    def make(seed, K=3, d=2, spread=0.7, apart=1.5):
        random = np.random.default_rng(seed)
        turns = np.linalg.qr(random.normal(size=(K, d, d)))[0]
        factors = turns * np.exp(random.uniform(-spread, spread, (K, 1, d)))
        means = apart * random.normal(size=(K, d))
        return GaussianBayes(means, factors @ factors.mT, random.dirichlet(np.full(K, 3)))

    return make
