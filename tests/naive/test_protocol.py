"""The estimators behave as scikit-learn's own do."""

from sklearn.utils.estimator_checks import parametrize_with_checks

from bayesviz.naive import IGNBC, TAN, FisherScore, MDLDiscretizer, NaiveBayes

ESTIMATORS = [
    MDLDiscretizer(),
    NaiveBayes(),
    NaiveBayes(numeric="normal"),
    TAN(),
    FisherScore(),
    FisherScore("mixture", "weights", whiten=True),
    IGNBC(),
    IGNBC("literal"),
    IGNBC(tree=True),
]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
