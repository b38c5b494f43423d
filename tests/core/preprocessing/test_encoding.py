import numpy as np
import pytest
from sklearn.preprocessing import OneHotEncoder

from boundarylab import clone, read_table
from boundarylab.core.preprocessing.encoding import DummyEncoder

TREES = b"mass,soil,age,kind\n1,sand,5,a\n2,clay,6,b\n3,,7,a\n4,peat,8,b\n5,sand,9,a\n"
FEATURES = ["mass", "soil", "age"]


def test_a_text_column_is_selected_as_codes_and_categories():
    chosen = read_table(TREES).select(FEATURES, "kind")
    assert chosen.X.tolist() == [[1, 2, 5], [2, 0, 6], [4, 1, 8], [5, 2, 9]]
    assert chosen.categories == {1: ("clay", "peat", "sand")}
    assert chosen.summary() == "1 row left out: 1 with no value for “soil” (line 4)."


def test_xy_puts_dummy_columns_in_the_place_of_text():
    table = read_table(TREES)
    X, _ = table.xy(FEATURES, "kind")
    assert X.tolist() == [[1, 0, 1, 5], [2, 0, 0, 6], [4, 1, 0, 8], [5, 0, 1, 9]]
    assert table.feature_names(FEATURES, "kind") == ["mass", "soil_peat", "soil_sand", "age"]


@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_only_the_rows_of_the_fit_count_as_in_scikit_learn():
    names, train, test = np.array(list("abcde")), [[3], [1], [4], [1]], [[0], [1], [2], [3], [4]]
    ours = clone(DummyEncoder({0: tuple(names)})).fit(train)
    theirs = OneHotEncoder(drop="first", handle_unknown="ignore").fit(names[train])
    assert ours.transform(test).tolist() == theirs.transform(names[test]).toarray().tolist()
    assert list(ours.get_feature_names_out(["c"])) == list(theirs.get_feature_names_out(["c"]))


@pytest.mark.parametrize(
    ("categories", "X", "cause"),
    [
        ({0: [f"n{i}" for i in range(51)]}, [[i] for i in range(51)], "51 categories"),
        ({0: ["a", "b"]}, [[0], [0.5]], "whole numbers from 0 to 1"),
        ({2: ["a", "b"]}, [[0], [1]], "names column 2, but X has 1"),
    ],
)
def test_what_cannot_be_encoded_names_its_cause(categories, X, cause):
    with pytest.raises(ValueError, match=cause):
        DummyEncoder(categories).fit(X)
