"""The Bayes classifier for normal classes: its boundaries, its error and its estimation."""

from .model import GaussianBayes
from .quadric import Quadric

__all__ = ["GaussianBayes", "Quadric"]
