import io

import pytest

from bayesviz.data import read_table

HEAD = """% 天气
@RELATION 'the weather'
@attribute 'air temp' REAL % in °C
@attribute code{'a,b', c, '?', NA, "it's", 'x\\'y', 1, C}
@attribute 天气 {晴,雨}

@DATA
"""


def read(text):
    X, y = read_table(io.BytesIO(text.encode()))
    return X.astype(object).fillna("missing").assign(y=y).to_numpy().tolist()


def test_quotes_comments_and_missing_values():
    rows = """1.234,'a,b',晴
    % a comment
    ? , c , 雨 % another
    2,'?',雨
    3,?,晴
    4\tNA\t'晴'
    5,"it's",雨
    6,'x\\'y',雨
    7,1,雨
    8,C,雨
    """
    assert read(HEAD + rows) == [
        [1.234, "a,b", "晴"],
        ["missing", "c", "雨"],
        [2, "?", "雨"],
        [3, "missing", "晴"],
        [4, "NA", "晴"],
        [5, "it's", "雨"],
        [6, "x'y", "雨"],
        [7, "1", "雨"],
        [8, "C", "雨"],
    ]


def test_sparse_rows_default_to_zero_and_the_first_value():
    assert read(HEAD + "{}\n{0 2.5, 2 雨}\n{1 'a,b',2 雨}\n{0 ?, 1 c}") == [
        [0, "a,b", "晴"],
        [2.5, "a,b", "雨"],
        [0, "a,b", "雨"],
        ["missing", "c", "晴"],
    ]


def test_declared_categories_that_look_like_numbers_stay_categories():
    text = "@relation r\n@attribute x {1,2}\n@attribute y {a,b}\n@data\n1,a\n2,A\n1,b\n2,b\n"
    assert read(text) == [["1", "a"], ["2", "a"], ["1", "b"], ["2", "b"]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,c,雪", "Row 8 has '雪' in column '天气'"),
        ("1,c", "Row 8 has 2 values for 3"),
        ("1,c,晴,{5}", "Row 8 .* weight"),
        ("{0 1}, {5}", r"Row 8 .* as in \{0 1.5, 2 yes\}"),
        ("{3 1}", r"Row 8 .* as in \{0 1.5, 2 yes\}"),
        ("1,'a,b,晴", "Row 8 has 4 values for 3 .* quote"),
        ("hot,c,晴\n1,c,雨\n2,c,雨\n3,c,晴", "Row 8 has 'hot' in column 'air temp'"),
    ],
)
def test_bad_rows(row, message):
    with pytest.raises(ValueError, match=message):
        read(HEAD + row)


def test_values_parted_by_spaces_as_weka_allows():
    head = "@relation r\n@attribute x real\n@attribute y {ash 'red oak'}\n@data % rows\n"
    rows = "1 ash\n?  'red oak' % a comment\n,3 , , ash,\n4,red oak\n5 ash,\n"
    expected = [[1, "ash"], ["missing", "red oak"], [3, "ash"], [4, "red oak"], [5, "ash"]]
    assert read(head + rows) == expected
