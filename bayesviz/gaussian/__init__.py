"""The Bayes classifier for normal classes: its boundaries, its error and its estimation.

Read the files in this order.

1. `formulas.py`: the whole classifier in a page of textbook formulas, for one point at a time.
2. `classifier.py`: densities, discriminants, posteriors and the three cases, for many points.
3. `quadric.py`: the boundary between two classes.
4. `regions.py`: where each class is decided.
5. `error.py`: losses, the decision of least risk, and the probability of a mistake.
6. `estimation.py`: means, covariances and priors from data.
7. `model.py`: `GaussianBayes`, which puts these together.

`geometry.py` has Fisher's metric, for the lesson on Fisher scores, and `elementary.py` has Φ.
You can skip `_numerics/`, which only makes all this quick, exact and forgiving.
"""

from .model import GaussianBayes
from .quadric import Quadric

__all__ = ["GaussianBayes", "Quadric"]
