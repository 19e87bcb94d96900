"""The Fisher score as a map from a table to new features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils import Tags

from ._support.base import Transformer, check_choice, check_range
from ._support.groups import Group, find_groups
from ._support.guarded import inverse_root
from ._support.scores import MAX_SCORES, NEED_CLASSES, PARAMETERS, NumericScores
from ._support.table import UNSEEN, Column, Labels, Table
from .families import Categorical, Family


class FisherScore(Transformer):
    """Fit a family p(x | θ) to the training rows, and map each row to U = ∇θ ln p(x | θ).

    `family` models the numeric columns. A list gives several families' scores side by side.

    - "normal": an independent normal for each column, as in the paper.
    - "multivariate": one normal for all the columns.
    - "pooled": the same, with the covariance within the classes.
    - "shared mixture", "mixture": our extension, a normal for each class. They share one
      covariance, or each has its own, shrunk toward the shared one.
    - "split mixture": "mixture", after each class is halved across its longest axis up to three
      times, while a part has eight rows a dimension. A class's weight covers all its parts.
    - A family such as `Normal(0, 1)`, to score at a θ of your own.

    `parameters` is "all", "mean" for a normal, or "weights" for a mixture; or a list, one for each
    family. `whiten` scales the scores by the information, which for a fitted mixture is the mean
    of UUᵀ over the training rows. `ridge` adds that share of each column's variance to a
    covariance. `clip` keeps the posteriors in "weights" that far from 0 and 1. A missing number
    scores NaN in "normal"; the other families put the column's mean in its place.

    Categorical columns that depend on each other (within the classes, if y is given) are merged,
    at most `group_size` together. With `discrete="indicators"` a group gives its score, indicator
    minus probability, and 0 for an unseen combination. That vector takes one value for each
    combination, so `discrete="category"` gives the same information as one categorical column.

    After fitting: `families_`, one for each entry of `family`, and `groups_`, lists of names.

    >>> FisherScore().fit([[-1], [1]]).readable([[0], [2]])
       μ[x0]  σ[x0]
    0    0.0   -1.0
    1    2.0    3.0
    """

    def __init__(
        self,
        family: str | Family | Sequence[str | Family] = "normal",
        parameters: str | Sequence[str] = "all",
        whiten: bool = False,
        group_size: int = 3,
        discrete: str = "indicators",
        ridge: float = 1e-9,
        clip: float = 0.0,
    ) -> None:
        self.family = family
        self.parameters = parameters
        self.whiten = whiten
        self.group_size = group_size
        self.discrete = discrete
        self.ridge = ridge
        self.clip = clip

    def _families(self) -> list[tuple[Any, Any]]:
        families = self.family if isinstance(self.family, list | tuple) else [self.family]
        several = isinstance(self.parameters, list | tuple)
        parameters = list(self.parameters) if several else [self.parameters] * len(families)
        if not families or len(parameters) != len(families):
            raise ValueError("Give one family or more, and one entry of parameters for each.")
        for family in families:
            if not isinstance(family, Family):
                check_choice("family", family, PARAMETERS)
        return list(zip(families, parameters, strict=True))

    def _read_labels(self, y: Any, table: Table) -> Labels:
        grouping = y is not None and sum(not column.numeric for column in table) > 1
        if grouping or any(family in NEED_CLASSES for family, _ in self._families()):
            return super()._read_labels(y, table)
        return Labels(np.zeros(len(table[0].values), dtype=int), np.zeros(1))

    def _learn(self, table: Table, labels: Labels) -> None:
        check_choice("discrete", self.discrete, ["indicators", "category"])
        check_range("group_size", self.group_size, 1)
        check_range("ridge", self.ridge, 0)
        check_range("clip", self.clip, 0, 0.5)
        numeric = [column for column in table if column.numeric]
        self._maps = [
            NumericScores(family, parameters, numeric, labels, self.whiten, self.ridge, self.clip)
            for family, parameters in self._families()
            if numeric
        ]
        self._groups = find_groups(table, labels, self.group_size)
        self.families_ = [scores.family for scores in self._maps]
        self.groups_ = [[table[j].name for j in group.members] for group in self._groups]
        for group, names in zip(self._groups, self.groups_, strict=True):
            if self.discrete == "indicators" and len(group.categories) > MAX_SCORES:
                raise ValueError(
                    f"{names} would give {len(group.categories):,} scores, and the limit is "
                    f"{MAX_SCORES:,}. Drop that column, or use discrete='category'."
                )

    def _apply(self, table: Table) -> Table:
        numeric = [column for column in table if column.numeric]
        result = [column for scores in self._maps for column in scores.apply(numeric)]
        for group in self._groups:
            merged = group.merge(table)
            result += [merged] if self.discrete == "category" else self._indicators(group, merged)
        return result

    def _indicators(self, group: Group, merged: Column) -> Table:
        if merged.levels == 1:
            return [Column(f"θ[{merged.name}]", np.zeros(len(merged.values)))]
        family = Categorical(group.frequencies)
        scores = family.score(merged.values.clip(min=0)) * (merged.values != UNSEEN)[:, None]
        if self.whiten:
            scores = scores @ inverse_root(family.information())
        names = [f"θ[{merged.name} = {category}]" for category in group.categories[1:]]
        return list(map(Column, names, scores.T))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = isinstance(self.family, str) and self.family in NEED_CLASSES
        return tags
