"""Naive Bayes, TAN, Fisher scores and IG-NBC, as scikit-learn estimators.

`bayesviz.naive.compare` cross-validates them against each other.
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
