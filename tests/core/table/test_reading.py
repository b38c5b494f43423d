"""Files that are easy to misread, the arguments that correct a guess, and what a table offers."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from boundarylab import TableError, load_table, read_table

PENGUINS = ["bill_length_mm", "bill_depth_mm"]


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, **options)


def opened(text, **options):
    """The names of the guessed columns, and their rows."""
    table = read(text, **options)
    features, label = table.guess()
    X, y = table.xy(features, label)
    return [*features, label], [[*row, k] for row, k in zip(X.tolist(), y.tolist(), strict=True)]


def questions(table):
    return {doubt.argument: list(doubt.answers.values()) for doubt in table.doubts}


UNNAMED = ["column 1", "column 2", "column 3"]
TREES = [[1.5, 20, "red oak"], [2.5, 31, "elm"], [3.5, 25, "red oak"], [4.5, 30, "elm"]]
ARFF = """% Trees
@RELATION trees
@ATTRIBUTE mass NUMERIC
@attribute 'full length' real
@attribute kind {'red oak',elm}

@data
1.5,20,'red oak'
% a comment
2.5,31,elm
3.5,25,'red oak'
?,26,elm
4.5,30,elm
"""
FILES = {
    "pandas' default names above whole numbers": (
        "0,1,2\n51,35,0\n49,30,0\n70,32,1\n64,32,1",
        ["0", "1", "2"],
        [[51, 35, 0], [49, 30, 0], [70, 32, 1], [64, 32, 1]],
    ),
    "pandas' default names and its index": (
        ",0,1,2\n0,5.1,3.5,0\n1,4.9,3.0,0\n2,7.0,3.2,1",
        ["0", "1", "2"],
        [[5.1, 3.5, 0], [4.9, 3, 0], [7, 3.2, 1]],
    ),
    "years as names": (
        "Country,2010,2020,Group\nChad,11,16,a\nPeru,29,33,b\nMali,15,21,a\nCuba,11,11,b",
        ["2010", "2020", "Group"],
        [[11, 16, "a"], [29, 33, "b"], [15, 21, "a"], [11, 11, "b"]],
    ),
    "a first row that counts up": (
        "0,1,A\n1.5,2.5,B\n3.5,1,B",
        UNNAMED,
        [[0, 1, "A"], [1.5, 2.5, "B"], [3.5, 1, "B"]],
    ),
    "thousands of dollars": (
        'income,age,c\n"$45,000",30,a\n"$52,500",41,b',
        ["income", "age", "c"],
        [[45000, 30, "a"], [52500, 41, "b"]],
    ),
    "the Accounting format": (
        'net,age,c\n $(35.00),30,a\n $-   ,41,b\n" $1,200.50 ",35,a\n" $(1,000.00)",50,b',
        ["net", "age", "c"],
        [[-35, 30, "a"], [0, 41, "b"], [1200.5, 35, "a"], [-1000, 50, "b"]],
    ),
    **{
        f"a total above {below!r}": (
            f"x,y,k\n1.5,20,red oak\n2.5,31,elm\n3.5,25,red oak\n4.5,30,elm\n12,106,Total\n{below}",
            ["x", "y", "k"],
            TREES,
        )
        for below in ("3,26.5,Average", "Source: a survey", "3,26.5,Mean\n\nSource:,a survey,")
    },
    "spaces and decimal commas": (
        "height weight sex\n1,70 60,5 f\n1,80 80,2 m",
        ["height", "weight", "sex"],
        [[1.7, 60.5, "f"], [1.8, 80.2, "m"]],
    ),
    "spaces, then a tab": (
        '1.5  20.0\t"red oak"\n2.5  31.0\t"elm"\n3.5  25.0\t"red oak"\n4.5  30.0\t"elm"',
        UNNAMED,
        TREES,
    ),
    "a doubled tab": (
        "1.5\t20\tred oak\n2.5\t\t31\telm\n3.5\t25\tred oak\n4.5\t30\telm",
        UNNAMED,
        TREES,
    ),
    "an empty cell between tabs": (
        "1.5\t20\tred oak\n2.5\t31\telm\n9\t\telm\n3.5\t25\tred oak\n4.5\t30\telm",
        UNNAMED,
        TREES,
    ),
    "ARFF": (ARFF, ["mass", "full length", "kind"], TREES),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_opens_with_the_right_rows_and_columns(kind):
    text, names, rows = FILES[kind]
    assert opened(text) == (names, rows)


@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "ARFF"])
def test_the_reading_that_a_table_reports_reads_it_again(kind):
    text = FILES[kind][0]
    assert opened(text, **vars(read(text).reading)) == opened(text)


@pytest.fixture(scope="module")
def penguins():
    table = load_table("penguins")
    return pd.DataFrame({name: table[name] for name in table}).replace("", np.nan).dropna()


@pytest.mark.parametrize(
    "saved",
    [
        lambda frame: frame.to_csv(),
        lambda frame: frame.sample(frac=1, random_state=0).to_csv(),
        lambda frame: frame.reset_index().reset_index().to_csv(),
        lambda frame: frame.rename_axis("obs").to_csv(),
        lambda frame: frame.set_index(frame.index // 2).to_csv(),
        lambda frame: frame.set_index(frame.index * 7919 % 1000).rename_axis("BirdID").to_csv(),
        lambda frame: frame.set_index(frame.species.factorize()[0]).rename_axis("sp").to_csv(),
    ],
    ids=["dropped rows", "shuffled", "thrice", "named", "repeated", "an ID", "the label's code"],
)
def test_an_index_an_id_or_a_copy_of_the_label_is_not_a_first_feature(penguins, saved):
    assert read(saved(penguins)).guess() == (PENGUINS, "species")


def test_a_feature_under_another_name_is_not_the_first_label():
    decks = ["First", "Second", "Third"]
    rows = (f"{i % 2},{i % 3 + 1},{20 + i * 7 % 31},{i * 1.5},{decks[i % 3]}" for i in range(30))
    table = read("\n".join(["survived,pclass,age,fare,class", *rows]))
    assert table.guess() == (["pclass", "age"], "survived")
    assert table.giveaways(["age", "pclass"], "class") == [
        "“pclass” is the label “class” under another name."
    ]


@pytest.mark.parametrize("label", ["class_id", "k"])
def test_the_label_may_be_named_like_an_id_and_is_not_the_split(label):
    rows = (f"{'train' if i < 15 else 'test'},{i * 1.5},{i * i},{i % 3}" for i in range(20))
    assert read("\n".join([f"split,x,y,{label}", *rows])).guess() == (["x", "y"], label)


def test_na_beside_other_codes_is_a_question_and_can_be_a_class():
    text = "x,region\n1.5,EU\n2.5,NA\nNA,AS\n3.5,AS\n4.5,EU"
    assert read(text).xy("x", "region")[1].tolist() == ["EU", "AS", "EU"]
    _, without_na = questions(read(text))["missing"]
    for missing in (without_na, [], ""):
        table = read(text, missing=missing)
        assert table.xy("x", "region")[1].tolist() == ["EU", "NA", "AS", "EU"]
        assert table.doubts == []


@pytest.mark.parametrize("missing", [[-999, "unknown"], "-999, Unknown"])
def test_any_word_or_number_can_mark_a_missing_value(missing):
    table = read("x,k\n1,a\n-999,a\n-999.0,b\n2,unknown\n3,b", missing=missing)
    left_out = table.select("x", "k").left_out
    assert {reason: lines.tolist() for reason, lines in left_out.items()} == {
        "no value for “x”": [3, 4],
        "no value for “k”": [5],
    }


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "кошка"), ("gbk", "猫科")])
def test_another_encoding_is_a_question_and_can_be_given(encoding, word):
    data = f"x,k\n1,{word}\n2,b\n".encode(encoding)
    assert questions(read(data))["encoding"] == ["cp1252"]
    table = read(data, encoding=encoding)
    assert (table["k"].tolist(), table.doubts) == ([word, "b"], [])


def test_the_header_and_the_footer_can_be_given():
    text = "10,20,30\n1,2,0\n3,4,1\n5,6,0\n9,12,1"
    assert questions(read(text)) == {"header": [False, 1]}
    assert read(text, header=True).columns == ["10", "20", "30"]
    assert read(text, header=2).columns == ["1", "2", "0"]
    assert read(text, header=1, footer=1).xy("10", "30")[0].tolist() == [[1], [3], [5]]
    assert len(read("0,1,2\n51,35,0\n49,30,1", header=False)) == 3
    assert len(read("x,k\n1,a\n2,b\n3,mean", footer=0).xy("x", "k")[1]) == 3
    assert read("A note, and more\n" * 150 + "x,k\n1,a", header=151).columns == ["x", "k"]


def test_any_character_can_be_the_separator():
    assert opened("x:k\n1,5:a\n2,5:b", separator=":") == (["x", "k"], [[1.5, "a"], [2.5, "b"]])


def test_a_clean_file_raises_no_question():
    for name in ("penguins", "iris", "digits"):
        assert load_table(name).doubts == []


CLEAN = "x,k\n1,a\n2,b\n"
REFUSALS = {
    "LIBSVM's format": lambda: read("+1 1:0.7 2:1 3:1 \n-1 1:0.58 2:-1 3:0.33 \n"),
    "sparse ARFF": lambda: read("@relation r\n@attribute x real\n@data\n{0 1}\n"),
    "one class: column “k” holds only “a”": lambda: read("x,y,k\n1,5,a\n2,7,a\n3,6,a").guess(),
    "one class: column “label”": lambda: read("x,label,y\n1,1,5\n1,1,7\n3,1,5").guess(),
    "header must be true, false, or": lambda: read(CLEAN, header=0),
    "Line 9 cannot be the header": lambda: read(CLEAN, header=9),
    "separator must be one character": lambda: read(CLEAN, separator="::"),
    "decimal must be": lambda: read(CLEAN, decimal=";"),
    "encoding must be": lambda: read(CLEAN, encoding="klingon"),
    "not text in ascii": lambda: read(CLEAN + "3,é", encoding="ascii"),
    "missing must be": lambda: read(CLEAN, missing=[None]),
    "Only a workbook has sheets": lambda: read(CLEAN, sheet="Data"),
    "3,200,000 cells": lambda: read(("1," * 999 + "a\n") * 3_201),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_what_cannot_be_read_names_its_true_cause(cause):
    with pytest.raises(TableError, match=cause):
        REFUSALS[cause]()


def test_the_most_rows_of_thirty_features_are_read_below_a_header():
    names = [f"x{i}" for i in range(30)]
    X, y = read(",".join([*names, "k\n"]) + ("1.5," * 30 + "a\n") * 100_000).xy(names, "k")
    assert (X.shape, X.sum(), len(y)) == ((100_000, 30), 4_500_000, 100_000)


HEART = "age;famhist;chd\n52,5;Present;1\nNA;Absent;0\n46;Absent;0\n58;?;1\n49;Unsure;1\n"


def test_a_table_prints_its_rows_as_they_were_understood():
    assert repr(read(HEART)).splitlines() == [
        " age  famhist  chd",
        "52.5  Present    1",
        "       Absent    0",
        "  46   Absent    0",
        "  58             1",
        "  49   Unsure    1",
        "5 rows × 3 columns",
        "Which column is to be predicted? chd: label='chd'. famhist: label='famhist'.",
    ]
    assert repr(read(HEART).head(1)) == " age  famhist  chd\n52.5  Present    1"
    *rows, size = repr(load_table("digits")).splitlines()
    assert (len(rows), size) == (12, "1,797 rows × 65 columns")
    assert all(len(row) <= 80 for row in rows)
    assert rows[0].endswith("…  digit")


def test_a_column_comes_by_name_with_a_value_for_every_row():
    table = read(HEART)
    np.testing.assert_array_equal(table["age"], [52.5, np.nan, 46, 58, 49])
    assert table["famhist"].tolist() == ["Present", "Absent", "Absent", "", "Unsure"]
    with pytest.raises(TableError, match=r"no column “Age”\. There are: age, famhist, chd"):
        table["Age"]


def test_text_is_encoded_in_its_place_less_its_first_value():
    table = read(HEART)
    X, y = table.xy(["famhist", "age"], "chd")
    assert (X.tolist(), y.tolist()) == ([[1, 0, 52.5], [0, 0, 46], [0, 1, 49]], [1, 0, 1])
    names = table.feature_names(["famhist", "age"], "chd")
    assert names == ["famhist_Present", "famhist_Unsure", "age"]


def test_with_every_argument_given_a_written_table_reads_back_exactly():
    words = ["NA", "1.10", "1.1", "-", "#N/A", "?", 'a "b", c', "007", "10", "2", "Total"]
    numbers = [1.234, -1e-7, 1e22, 0.1 + 0.2, 250.0, 3, 4, 5, 6, 7, 8]
    csv.writer(out := io.StringIO()).writerows(
        [["1", "#", "k"], *zip(numbers, words, words, strict=True)]
    )
    types = {"1": "number", "#": "text", "k": "text"}
    plainly = {"header": 1, "footer": 0, "separator": ",", "decimal": ".", "missing": []}
    chosen = read(out.getvalue(), types=types, **plainly).select(["1", "#"], "k")
    assert (chosen.X[:, 0].tolist(), chosen.y.tolist()) == (numbers, words)
    assert chosen.categories == {1: tuple(sorted(words))}
