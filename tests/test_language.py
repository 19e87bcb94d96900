from concurrent.futures import ThreadPoolExecutor

import pytest

from bayesviz.language import _, in_every_language, in_language, use_language

LATE = "Late."


def test_a_block_has_its_own_language_whichever_is_in_use(chinese):
    in_chinese = _(LATE)
    with in_language("en"):
        assert _(LATE) == LATE
        with in_language("zh"):
            assert _(LATE) == in_chinese
        assert _(LATE) == LATE
    assert _(LATE) == in_chinese != LATE
    assert in_every_language(LATE) == [LATE, in_chinese]


def test_a_block_does_not_reach_another_students_thread():
    with ThreadPoolExecutor(1) as other, in_language("zh"):
        assert other.submit(_, LATE).result() == LATE != _(LATE)


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match="no language 'fr'"):
        use_language("fr")
    with pytest.raises(ValueError, match="no language 'fr'"), in_language("fr"):
        pass
    assert _(LATE) == LATE
