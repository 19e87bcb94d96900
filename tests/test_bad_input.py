import pickle

import pytest

from bayesviz.bad_input import InputError, located


def parts(error):
    return error.cause, error.place, error.remedy, str(error)


def test_places_are_joined_and_the_other_parts_kept():
    with pytest.raises(InputError) as caught, located("a.csv"):
        raise InputError("It is empty.", "Fill it.", "", "Or delete it.", place="row 3")
    assert parts(caught.value) == (
        "It is empty.",
        "a.csv, row 3",
        "Fill it. Or delete it.",
        "In a.csv, row 3: It is empty. Fill it. Or delete it.",
    )


def test_an_error_that_is_not_about_input_passes_through():
    with pytest.raises(KeyError), located("a.csv"):
        raise KeyError("ours")


def test_it_comes_back_whole_from_a_worker_process():
    error = InputError("It is empty.", "Fill it.", place="row 3")
    assert parts(pickle.loads(pickle.dumps(error))) == parts(error)
