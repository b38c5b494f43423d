"""A table is read rightly or its reader is told: no row goes and no value changes in silence."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest

from boundarylab import (
    SVC,
    LogisticRegression,
    StandardScaler,
    TableError,
    TableWarning,
    load_table,
    make_pipeline,
    read_table,
    train_test_split,
)
from support.workbooks import workbook

pytestmark = pytest.mark.filterwarnings("error")  # so a test that expects no warning gets none


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, **options)


def questions(table):
    return {doubt.argument: list(doubt.answers.values()) for doubt in table.doubts}


def labels(table, feature="x", label="k"):
    return table.xy(feature, label)[1].tolist()


TRAIN = "x,soil,k\n" + "1,clay,a\n2,loam,b\n3,sand,a\n3,clay,a\n1,loam,b\n2,sand,a\n" * 5
FEATURES = ["x", "soil"]


@pytest.mark.parametrize("others", ["2,sand,a\n", "2,sand,a\n2,silt,a\n"])
@pytest.mark.parametrize("model", [SVC(), make_pipeline(StandardScaler(), LogisticRegression())])
def test_a_model_refuses_the_codes_of_another_file(model, others):
    train, test = read(TRAIN), read("x,soil,k\n2,loam,b\n" + others)
    X, _, y, _ = train_test_split(*train.xy(FEATURES, "k"), random_state=0)
    with pytest.raises(ValueError, match="like=train_table"):
        model.fit(X, y).predict(test.xy(FEATURES, "k")[0][:2, :])
    rows = train.select(FEATURES, "k")
    pipeline = make_pipeline(rows.encoder(), SVC()).fit(rows.X, rows.y)
    with pytest.raises(ValueError, match="“soil” holds loam, sand"):
        pipeline.predict(test.select(FEATURES, "k").X)


@pytest.mark.parametrize(
    "scaled",
    [
        lambda X: (X - X.mean(0)) / (1 + X.std(0)),
        lambda X: np.log1p(X.copy().astype(np.float32)),
        lambda X: np.subtract(X, 1, out=X),
        lambda X: StandardScaler().fit_transform(X),
    ],
)
def test_features_that_were_scaled_by_hand_keep_their_codes(scaled):
    X, y = read(TRAIN).xy(FEATURES, "k")
    model = SVC().fit(scaled(X), y)
    assert len(model.predict(scaled(read(TRAIN).xy(FEATURES, "k")[0]))) == 30
    with pytest.raises(ValueError, match="like=train_table"):
        model.predict(scaled(read(TRAIN.replace("clay", "silt")).xy(FEATURES, "k")[0]))


def test_a_file_read_like_another_gives_the_same_row_the_same_answer():
    train = read(TRAIN)
    test = read("soil;x\nloam;2\nsand;3\n", like=train)
    X, y = train.xy(FEATURES, "k")
    assert test.xy(FEATURES, "k")[0].tolist() == X[1:3].tolist() == [[2, 1, 0], [3, 0, 1]]
    assert test.feature_names(FEATURES, "k") == ["x", "soil_loam", "soil_sand"]
    assert SVC(C=100).fit(X, y).predict(test.xy(FEATURES, "k")[0]).tolist() == ["b", "a"]
    assert test.select(FEATURES, "k").X.tolist() == [[2, 1], [3, 2]]
    with pytest.warns(TableWarning, match="“soil” that the first table lacks .line 3"):
        assert len(read("x,soil\n1,clay\n2,silt", like=train).select(FEATURES, "k").X) == 1


def test_like_passes_on_the_reading_and_the_types():
    train = read("x;kids;k\n1.5;0;1.1\n2.5;3+;1.10\n-9;1;1.1", missing=[-9], footer=1)
    test = read("x;kids;k\n1.250;0;1.1\n-9;0;1.1\n4;0;1.1", like=train)
    with pytest.warns(TableWarning, match="1 with no value for “x”"):
        X, y = test.xy(["x", "kids"], "k")
    assert (X.tolist(), y.tolist()) == ([[1.25, 0], [4, 0]], ["1.1", "1.1"])
    with pytest.raises(TableError, match="like must be a table"):
        read(TRAIN, like="train.csv")


def test_features_from_a_table_behave_as_an_array():
    X, _ = read(TRAIN).xy(FEATURES, "k")
    assert repr(X[:1]) == "array([[1., 0., 0.]])"
    assert {type(part) for part in (X @ [1, 2, 3], X[0], X[:, :2], X[:, ::-1], X.mean(0))} == {
        np.ndarray
    }
    assert type(X.sum()) is type(X[0, 0]) is np.float64


@pytest.mark.parametrize("values", [["0", "1", "2", "3+"], ["2", "3", "4", "5more"]])
def test_levels_that_are_mostly_numbers_are_text_unless_a_type_is_given(values):
    text = "kids,k\n" + "".join(f"{v},{k}\n" for k in "aab" for v in values)
    assert questions(read(text))["types"] == [{"kids": "text"}, {"kids": "number"}]
    with pytest.warns(TableWarning, match="What does it hold"):
        assert read(text).select("kids", "k").categories == {0: tuple(values)}
    assert len(labels(read(text, types={"kids": "text"}), "kids")) == 12
    with pytest.warns(TableWarning, match="3 rows left out"):
        assert len(labels(read(text, types={"kids": "number"}), "kids")) == 9


def test_a_type_for_no_column_is_refused():
    with pytest.raises(TableError, match="no column “siol”"):
        read(TRAIN, types={"siol": "text"})


def test_rows_that_are_left_out_are_told_of():
    with pytest.warns(TableWarning, match=r"2 rows left out: .* \(lines 5, 273\)"):
        load_table("penguins").xy("body_mass_g", "species")
    table = read("x,k\n1.5,a\nabout 2,b\n2.5,a\n4,Total")
    with pytest.warns(TableWarning, match=r"a total \(line 5\)\.\n.*than a number \(line 3\)"):
        assert np.isnan(table["x"]).tolist() == [False, True, False, True]


def test_na_beside_longer_codes_is_a_question():
    text = "x,k\n1,EU\n2,NA\n3,APAC\n4,EU"
    with pytest.warns(TableWarning, match="What is NA in column “k”"):
        assert labels(read(text)) == ["EU", "APAC", "EU"]
    assert labels(read(text, missing=[])) == ["EU", "NA", "APAC", "EU"]


@pytest.mark.parametrize(
    ("text", "mark"),
    [("price,area,y\n250.000 €,80,a\n950 €,20,b", ","), ("price;y\n$250,000;a\n$950;b", ".")],
)
def test_money_that_could_be_thousands_is_a_question(text, mark):
    assert "decimal" in questions(read(text))
    with pytest.raises(TableError, match="could be 250 or 250000"):
        read(text).xy("price", "y")
    assert read(text, decimal=mark)["price"].tolist() == [250_000, 950]


@pytest.mark.parametrize(
    "names",
    [["1.1", "1.10"], ["1-", "2-"], ["01", "1"], ["$5", "$10"], [str(2**53 + 1), str(2**53)]],
)
def test_labels_that_no_number_could_stand_for_stay_as_written(names):
    assert labels(read("x,k\n" + "".join(f"{n},{names[n % 2]}\n" for n in range(4)))) == names * 2


@pytest.mark.parametrize("slip", ["Oak", "oak.", "ｏａｋ"])
def test_two_spellings_of_a_value_are_a_question(slip):
    text = f"x,k\n1,oak\n2,{slip}\n3,elm\n4,oak"
    with pytest.warns(TableWarning, match="Are they different values"):
        assert labels(read(text)) == ["oak", slip, "elm", "oak"]
    assert labels(read(text, types={"k": "text"})) == ["oak", slip, "elm", "oak"]


def test_a_cell_cannot_name_the_encoding():
    assert labels(read("x,k\n1,encoding=cp1252\n2,é")) == ["encoding=cp1252", "é"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["año", "£5 note", "5 € coin", "°C", "São", "µm", "blå"])
def test_a_spreadsheets_text_is_spelled_as_it_was(word, encoding):
    assert read(f"x,k\n1,{word}\n2,b".encode(encoding)).row(2)["k"] == word


def test_statistics_below_numbered_classes_are_left_out():
    with pytest.warns(TableWarning, match="2 with a total"):
        assert labels(read("k,x\n1,2.5\n2,3.5\n1,4.5\nMean,3.5\nSD,1")) == [1, 2, 1]
    with pytest.warns(TableWarning, match="What is line 4, “SD, 1”"):
        assert labels(read("k,x\nND,2.5\nND,3.5\nSD,1")) == ["ND", "ND", "SD"]


@pytest.mark.parametrize(
    ("last", "footers"),
    [("Median,5,0.5", [0, 1]), ("SD,5,0.5", [0, 1]), ("Max,5,0\nMin,6,1", [2, 0])],
)
def test_last_rows_that_may_be_statistics_are_a_question(last, footers):
    text = "id,x,k\n" + "".join(f"p{n},{n},{n % 2}\n" for n in range(20)) + last
    assert questions(read(text))["footer"] == footers
    assert len(labels(read(text, footer=0))) == 20 + max(footers)
    with pytest.warns(TableWarning, match="with a total"):
        assert labels(read(text, footer=max(footers))) == [0, 1] * 10


def column_of(cells, separator=",", **options):
    rows = (f"{cell}{separator}{'ab'[n % 2]}\n" for n, cell in enumerate(cells.split()))
    return read(f"x{separator}k\n" + "".join(rows), **options)


@pytest.mark.parametrize("cells", ["0.12 30% 0.5 45%", "1 1- 2 2- 3", "$5 ¥3000 €7", "$5 5%"])
def test_numbers_that_are_not_written_one_way_are_text_and_a_question(cells):
    assert questions(column_of(cells))["types"] == [{"x": "text"}, {"x": "number"}]
    with pytest.warns(TableWarning, match="which as numbers are"):
        assert column_of(cells)["x"].tolist() == cells.split()
    assert column_of(cells, types={"x": "number"}).doubts == []


def test_another_notation_is_found_in_any_row_and_in_a_second_file():
    with pytest.raises(TableError, match="mixes “1” and “30%”"):
        column_of(" ".join(map(str, range(1001))) + " 30%").xy("x", "k")
    assert "types" in questions(column_of("0.3 0.4", like=column_of("30% 40%")))
    assert column_of("2 2-", like=column_of("1 2 2-")).doubts == []


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("0 30% 45%", [0, 30, 45]),
        ("$5 7 -2", [5, 7, -2]),
        ("1.250 0.950 12.000", [1.25, 0.95, 12]),
        ("1.250 2.300 0 12.000", [1.25, 2.3, 0, 12]),
        ("1.251 5 12.345", [1.251, 5, 12.345]),
    ],
)
def test_numbers_that_are_written_one_way_ask_nothing(cells, values):
    assert column_of(cells, "\t")["x"].tolist() == values


@pytest.mark.parametrize(("separator", "group", "mark"), ["\t.,", ",.,", ";.,", ";,."])
@pytest.mark.parametrize("values", [[1250, 950, 12000, 2300], [1251, 950], [1250, 95]])
def test_what_looks_like_thousands_is_a_question(values, separator, group, mark):
    cells = " ".join(f"{value:,}" for value in values).replace(",", group)
    assert "decimal" in questions(column_of(cells, separator))
    assert column_of(cells, separator, decimal=mark)["x"].tolist() == values


def test_a_second_file_that_seems_to_have_another_decimal_mark_is_a_question():
    train, text = read("z;m;class\n01;1,5;a\n02;2,5;b"), "m,z\n1.250,02\n2.500,01"
    with pytest.raises(TableError, match=r"could be 1\.25 or 1250"):
        read(text, like=train)["m"]
    assert read(text, like=train, decimal=".")["m"].tolist() == [1.25, 2.5]
    assert read("m\tz\n1,250\t02", like=train)["m"].tolist() == [1.25]


def test_na_among_labels_that_only_look_like_numbers_is_a_question():
    text = "x,k\n1,1.1\n2,1.10\n3,NA\n4,1.1"
    with pytest.warns(TableWarning, match="What is NA in column “k”"):
        assert labels(read(text)) == ["1.1", "1.10", "1.1"]
    _, as_a_name = questions(read(text))["missing"]
    assert labels(read(text, missing=as_a_name)) == ["1.1", "1.10", "NA", "1.1"]
    assert column_of("1.10 2.50 NA 3.25").doubts == []


@pytest.mark.parametrize("error", ["#SPILL!", "#NV", "#¿NOMBRE?", "Err:502"])
def test_a_spreadsheets_error_is_missing(error):
    with pytest.warns(TableWarning, match="no value for “k”"):
        assert labels(read(f"x,k\n1,#1\n2,{error}\n3,#red")) == ["#1", "#red"]


ARFF = """@relation plants
@attribute x numeric
@attribute pot {1,2,3}
@attribute k {'St John\\'s wort',null,"a, b"}
@data
1.250,1,'St John\\'s wort' % a comment
2.5\t2\tnull
3.5, 3, "a, b"
4.5,?,null
"""


def test_arff_is_read_as_it_declares():
    table = read(ARFF)
    assert (table.doubts, table.numeric_columns, table.guess()) == ([], ["x"], (["x"], "k"))
    assert labels(table) == ["St John's wort", "null", "a, b", "null"]
    assert table["x"].tolist() == [1.25, 2.5, 3.5, 4.5]
    assert table["pot"].tolist() == ["1", "2", "3", ""]
    assert read(ARFF, types={"pot": "number"}).numeric_columns == ["x", "pot"]


def test_oranges_format_is_read_as_it_declares():
    table = read(
        "id\tk\tx\tsoil\nc\td\tc\tclay sand\nmeta\tclass\t\t\n9\t1\t1.5\tclay\n4\t2\t2\tsand"
    )
    assert (len(table), table.doubts, table.guess()) == (2, [], (["x"], "k"))
    assert labels(table) == ["1", "2"]
    assert len(read("a\tb\nc\td\nc\tm\nd\tm\nc\td")) == 4


def edited(rows, edit):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    edit(book["Data"])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_label_merged_down_belongs_to_each_row():
    rows = [["k", "x"], ["oak", 1], [None, 2], [None, 3], ["elm", 4]]
    content = edited(rows, lambda sheet: sheet.merge_cells("A2:A4"))
    assert labels(read(content)) == ["oak", "oak", "oak", "elm"]


def test_a_workbooks_percentages_have_one_scale():
    def as_percentages(sheet):
        sheet["A2"].number_format = sheet["A3"].number_format = "0%"

    rows = [["x", "k"], [0.12, "a"], [0.5, "b"], ["30%", "a"]]
    assert read(edited(rows, as_percentages))["x"].tolist() == [0.12, 0.5, 0.3]


def test_a_workbook_that_cannot_be_read_names_the_cause():
    with pytest.raises(TableError, match="B2 and others hold formulas with no saved value"):
        read(workbook(Data=[["x", "k"], [1, "=A2>1"], [2, "=A3>1"]]))
    usual = b"schemas.openxmlformats.org/officeDocument/2006"
    source, strict = zipfile.ZipFile(io.BytesIO(workbook(Data=[["x"]]))), io.BytesIO()
    with zipfile.ZipFile(strict, "w") as out:
        for name in source.namelist():
            content = source.read(name)
            out.writestr(name, content.replace(usual, b"purl.oclc.org/ooxml/officeDocument"))
    with pytest.raises(TableError, match="Strict Open XML"):
        read(strict.getvalue())


def test_a_table_of_text_alone_is_read_and_fitted():
    rows = "30-39,0-4,no\n40-49,5-9,yes\n50-59,0-4,yes\n30-39,5-9,no\n" * 3
    table = read("age,size,class\n" + rows)
    assert (table.doubts, table.guess()) == ([], (["age", "size"], "class"))
    X, y = table.xy(*table.guess())
    assert (X.shape, SVC(C=100).fit(X, y).score(X, y)) == ((12, 3), 1)
    assert (len(read(rows)), read(rows).columns[0]) == (12, "column 1")


def test_a_first_column_may_lack_its_name():
    table = read("MASS,LENGTH\nOAK,1.5,2.5\nELM,2.5,3.5\nOAK,1.25,3.0\n")
    assert table.guess() == (["MASS", "LENGTH"], "column 1")


@pytest.mark.parametrize(
    ("header", "row", "meant"),
    [
        ("default,student,balance,income", "{a},{b},{n}.5,{n}7.5", "default"),
        ("x,y,site,group", "{n}.5,{n}7.5,{rare},{one_or_two}", "group"),
    ],
)
def test_a_doubtful_label_is_a_question(header, row, meant):
    rows = [
        row.format(n=n, a="NY"[n % 5 == 0], b="NY"[n % 2], rare="AB"[n == 3], one_or_two=1 + n % 2)
        for n in range(30)
    ]
    table = read("\n".join([header, *rows]))
    assert meant in questions(table)["label"]
    with pytest.warns(TableWarning, match="Which column is to be predicted"):
        table.guess()


def test_long_codes_that_sometimes_repeat_are_not_plotted():
    rows = [
        f"{1000025 + 2917 * (n - n % 7 // 6)},{n % 13},{n % 17},{2 + n % 2 * 2}" for n in range(40)
    ]
    assert read("\n".join(rows)).guess() == (["column 2", "column 3"], "column 4")
