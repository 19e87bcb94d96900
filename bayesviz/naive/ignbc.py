"""IG-NBC: naive Bayes on Fisher scores, in the six steps of Huang Youping and Shi Zhongzhi."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from ._support.base import (
    Classifier,
    Estimator,
    check_choice,
    fit_table,
    log_joint_table,
    predict_table,
    transform_table,
)
from ._support.folds import deal
from ._support.foreign import Foreign, ForeignClassifier
from ._support.missing import MissingValues
from ._support.selection import Selector
from ._support.table import Labels, Table, as_frame, take, to_frame
from .bayes import TAN, NaiveBayes
from .discretize import MDLDiscretizer
from .families import Family
from .fisher import FisherScore


class _Recipe(NamedTuple):
    """What a `family` stands for."""

    families: str | Family | list[str]
    parameters: str | list[str]  # those that are scored
    selector: str | None = None  # the one that suits those scores
    whiten: bool = False


_RECIPES = {
    "literal": _Recipe("normal", "all", selector="information"),
    "normal": _Recipe("normal", "mean"),
    "multivariate": _Recipe("multivariate", "mean", whiten=True),
    "pooled": _Recipe("pooled", "mean", whiten=True),
    "shared mixture": _Recipe("shared mixture", "weights"),
    "mixture": _Recipe("mixture", "weights"),
    "split mixture": _Recipe("split mixture", "weights"),
    "combined": _Recipe(
        ["normal", "shared mixture", "mixture"], ["mean", "weights", "weights"], selector="forward"
    ),
}
_RIDGE, _CLIP = 1e-3, 0.01  # see `FisherScore`
_CANDIDATES = ["normal", "shared mixture", "combined", "split mixture"]
_FOLDS = 5  # of the validation that chooses among the candidates
_ENOUGH = 3000  # the validation stops after the fold that brings its held-out rows to this many


class IGNBC(Classifier):
    """Naive Bayes on Fisher scores. The default is our extension; the paper's is "literal".

    1. `family` models the numeric columns.
       - "literal": the paper as written, a normal for each column, scored in μ and σ.
       - "normal", "multivariate", "pooled": that family of `FisherScore`, scored in the mean.
         The last two are whitened.
       - "shared mixture", "mixture": our extension, a normal for each class, scored in the
         weights. In effect LDA or QDA feeds naive Bayes. "combined" is both, with "normal".
       - "split mixture": "mixture", with up to eight normals for a class that has the rows.
       - "auto": "normal", "shared mixture", "combined" or "split mixture", whichever does best in
         a validation within the training rows, shuffled by `random_state`.
       - A family such as `Normal(0, 1)`.
    2. `missing` is "category" or "impute".
    3. `scores` is None for the family's `FisherScore`, which merges dependent categorical columns,
       at most `group_size` together.
    4. `selector` is "forward", "information" or None. "auto" is "forward" for "combined",
       "information" for "literal", and otherwise None.
    5. `discretizer` is "mdl", or None to model each score by a normal in each class.
    6. `classifier` is None for `NaiveBayes`, or for `TAN` if `tree` is true.

    Steps 2 to 6 also take any scikit-learn estimator. After fitting: `family_`, the family used;
    `validation_`, the accuracy of each candidate; the fitted steps `missing_`, `scores_`,
    `selector_`, `discretizer_` and `classifier_`, None where skipped; `groups_`; and `selected_`.

    >>> from sklearn.datasets import load_iris
    >>> model = IGNBC().fit(*load_iris(return_X_y=True))
    >>> list(model.validation_)
    ['normal', 'shared mixture', 'combined', 'split mixture']
    >>> model.family_ == max(model.validation_, key=model.validation_.get)
    True
    """

    def __init__(
        self,
        family: str | Family = "auto",
        *,
        missing: Any = "category",
        scores: Any = None,
        group_size: int = 3,
        selector: Any = "auto",
        discretizer: Any = "mdl",
        classifier: Any = None,
        tree: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.family = family
        self.missing = missing
        self.scores = scores
        self.group_size = group_size
        self.selector = selector
        self.discretizer = discretizer
        self.classifier = classifier
        self.tree = tree
        self.random_state = random_state

    def steps(self, X: Any) -> dict[str, pd.DataFrame]:
        """Show X as it leaves each of steps 2 to 6. A skipped step repeats the one before.

        >>> model = IGNBC("literal").fit([[1], [2], [8], [9]] * 5, [0, 0, 1, 1] * 5)
        >>> {step: list(frame) for step, frame in model.steps([[3]]).items()}
        ... # doctest: +NORMALIZE_WHITESPACE
        {'missing': ['x0'], 'scores': ['μ[x0]', 'σ[x0]'], 'selector': ['μ[x0]'],
         'discretizer': ['μ[x0]'], 'classifier': [0, 1]}
        """
        table, index, frames = self._read(X), as_frame(X).index, {}
        for name, step in self._steps.items():
            table = transform_table(step, table)
            frames[name] = to_frame(table, index)
        return frames | {"classifier": pd.DataFrame(self.predict_proba(X), index, self.classes_)}

    def _candidates(self, table: Table) -> list[Any]:
        if not isinstance(self.family, Family):
            check_choice("family", self.family, ["auto", *_RECIPES])
        if self.scores is not None:
            return [None]
        if self.family != "auto":
            return [self.family]
        # With no numbers to model, the mixtures alone would only repeat "normal".
        return _CANDIDATES if any(column.numeric for column in table) else ["normal", "combined"]

    def _new_steps(self, family: Any) -> dict[str, Any]:
        """Steps 2 to 5, not yet fitted."""
        families, parameters, suited, whiten = _RECIPES.get(family, _Recipe(family, "all"))
        scores = FisherScore(
            families, parameters, whiten, self.group_size, "category", ridge=_RIDGE, clip=_CLIP
        )
        selectors = {method: Selector(method) for method in ("forward", "information")}
        built_in: dict[str, dict] = {
            "missing": {strategy: MissingValues(strategy) for strategy in ("category", "impute")},
            "scores": {None: scores},
            "selector": {"auto": selectors.get(suited or ""), **selectors, None: None},
            "discretizer": {"mdl": MDLDiscretizer(), None: None},
        }
        steps = {}
        for name, choices in built_in.items():
            choice = getattr(self, name)
            if isinstance(choice, Estimator):
                steps[name] = clone(choice)
            elif hasattr(choice, "transform"):
                steps[name] = Foreign(clone(choice), bins=name == "discretizer")
            else:
                check_choice(f"{name}, unless it is a transformer,", choice, choices)
                steps[name] = choices[choice]
        return steps

    def _new_classifier(self) -> Any:
        if self.tree not in (True, False):
            raise ValueError(f"tree must be True or False, not {self.tree!r}.")
        if self.classifier is not None:
            if self.tree or not hasattr(self.classifier, "predict_proba"):
                raise ValueError("classifier must have predict_proba, and needs tree=False.")
            own = isinstance(self.classifier, Estimator)
            return clone(self.classifier) if own else ForeignClassifier(clone(self.classifier))
        if self.tree and self.discretizer is None:
            raise ValueError("TAN needs discrete scores. Set discretizer='mdl', or tree=False.")
        return TAN() if self.tree else NaiveBayes(numeric="normal")

    def _prepare(self, family: Any, table: Table, labels: Labels) -> tuple[dict[str, Any], Table]:
        """Fit steps 2 to 5, and give them with the table that they make."""
        steps = self._new_steps(family)
        for step in filter(None, steps.values()):
            table = transform_table(fit_table(step, table, labels), table)
        return steps, table

    def _learn(self, table: Table, labels: Labels) -> None:
        fit_together([self], table, labels)

    def _keep(self, steps: dict[str, Any], prepared: Table, labels: Labels) -> None:
        self.classes_, self._steps = labels.classes, steps
        self._classifier = fit_table(self._new_classifier(), prepared, labels)
        self.missing_, self.scores_, self.selector_, self.discretizer_, self.classifier_ = (
            getattr(step, "estimator", step) for step in [*steps.values(), self._classifier]
        )
        self.groups_ = getattr(self.scores_, "groups_", [])
        self.selected_ = [column.name for column in prepared]

    def _log_joint(self, table: Table) -> np.ndarray:
        return log_joint_table(self._classifier, _through(self._steps, table))


def _through(steps: dict[str, Any], table: Table) -> Table:
    for step in steps.values():
        table = transform_table(step, table)
    return table


def fit_together(models: list[IGNBC], table: Table, labels: Labels) -> None:
    """Fit models that differ in step 6 alone, sharing the work of steps 1 to 5."""
    candidates, prepared = models[0]._candidates(table), {}
    for model, validation in zip(models, _validate(models, table, labels), strict=True):
        family = max(validation, key=validation.__getitem__, default=candidates[0])
        if family not in prepared:
            prepared[family] = models[0]._prepare(family, table, labels)
        model.family_, model.validation_ = family, validation
        model._keep(*prepared[family], labels)


def _validate(models: list[IGNBC], table: Table, labels: Labels) -> list[dict[str, float]]:
    """For each model, each candidate's accuracy on rows held out from the training rows."""
    candidates, rows = models[0]._candidates(table), len(labels.codes)
    if len(candidates) == 1 or rows == 1:
        return [{} for _ in models]
    splits = deal(labels, min(_FOLDS, rows), np.random.default_rng(models[0].random_state))
    splits = splits[: ceil(_ENOUGH / len(splits[0][1]))]
    hits = np.zeros((len(models), len(candidates)))
    for train, test in splits:
        known, classes, truth = take(table, train), labels.take(train), labels.codes[test]
        for j, family in enumerate(candidates):
            steps, prepared = models[0]._prepare(family, known, classes)
            held_out = _through(steps, take(table, test))
            for i, model in enumerate(models):
                fitted = fit_table(model._new_classifier(), prepared, classes)
                hits[i, j] += (predict_table(fitted, held_out) == labels.classes[truth]).sum()
    accuracies = hits / sum(len(test) for _, test in splits)
    return [dict(zip(candidates, row, strict=True)) for row in accuracies.tolist()]
