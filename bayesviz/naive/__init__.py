"""Naive Bayes, TAN, Fisher scores and IG-NBC, as scikit-learn estimators.

Read the files in this order.

1. `information.py`: counts, entropy, mutual information and the spanning tree.
2. `discretize.py`: cutting a numeric column into bins.
3. `bayes.py`: naive Bayes, and TAN.
4. `families.py` and `mixture.py`: distributions, with their scores and information matrices.
5. `fisher.py`: the Fisher score as a new set of features.
6. `ignbc.py`: IG-NBC, which is naive Bayes on those features.
7. `compare.py`: cross-validating them against each other.

An estimator learns in `_learn`, and answers in `_log_joint` or, if it transforms, in `_apply`.
Those see a `Table`, which is a list of columns, and `Labels`, which hold each row's class. A
category or a class is an integer code. You can skip `_support/`, which makes such tables from
whatever you pass, and has the rest of what makes all this quick and forgiving.
"""

from .bayes import TAN, NaiveBayes
from .discretize import MDLDiscretizer
from .families import Categorical, MultivariateNormal, Normal, Product
from .fisher import FisherScore
from .ignbc import IGNBC
from .mixture import GaussianMixture

__all__ = [
    "IGNBC",
    "TAN",
    "Categorical",
    "FisherScore",
    "GaussianMixture",
    "MDLDiscretizer",
    "MultivariateNormal",
    "NaiveBayes",
    "Normal",
    "Product",
]
