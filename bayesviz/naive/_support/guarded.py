"""Two computations of the families that must survive missing values and singular matrices."""

import numpy as np

from ...gaussian import GaussianBayes

SINGULAR = 1e-12  # a smaller eigenvalue, of a matrix with ones on its diagonal, counts as 0


def log_joint(model: GaussianBayes, x: np.ndarray) -> np.ndarray:
    """ln P(ω) p(x | ω) for each row and class. Unlike the model, it lets NaN and ∞ through."""
    if np.isfinite(x).all():
        return model.discriminants(x)
    return np.where(np.isnan(x).any(axis=1)[:, None], np.nan, model.discriminants(np.nan_to_num(x)))


def inverse_root(information: np.ndarray) -> np.ndarray:
    """A matrix W with Wᵀ I W = 1: the symmetric root, taken after scaling away the units."""
    scale = np.sqrt(information.diagonal())
    scale = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    kept = values > SINGULAR
    return (vectors[:, kept] / np.sqrt(values[kept])) @ vectors[:, kept].T / scale[:, None]
