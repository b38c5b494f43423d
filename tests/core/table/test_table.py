import re

import pytest

from boundarylab import TableError, read_table

CLEAN = "mass,length,kind\n1.5,1200.25,Adélie\n-2.25,30,Gentoo\n3,4.5,Adélie\n0.125,7,Gentoo\n"
HEADER, *ROWS = CLEAN.splitlines()
X = [[1.5, 1200.25], [-2.25, 30], [3, 4.5], [0.125, 7]]
Y = ["Adélie", "Gentoo", "Adélie", "Gentoo"]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, **options)


def lines(*rows):
    return "\n".join(rows) + "\n"


def quoted(text):
    return re.sub(r"[^,;\n]+" if ";" not in text else r"[^;\n]+", r'"\g<0>"', text)


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "quoted decimal commas": quoted(EUROPEAN).replace(";", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "NumPy's savetxt": "# " + CLEAN.replace(",", " "),
    "Excel's separator line": "sep=;\n" + EUROPEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "an accent typed apart": CLEAN.replace("é", "e\u0301", 1),
    "all quoted": quoted(CLEAN),
    "spaces around cells": CLEAN.replace(",", " , "),
    "spaces around quotes": quoted(CLEAN).replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows only": lines(HEADER, *(row + "," for row in ROWS)),
    "a title": "Penguins\n\n" + CLEAN,
    "a padded title": "Penguins 2024,,\n,,\n" + CLEAN,
    "a title with commas": "Penguins, Antarctica, final\n" + CLEAN,
    "notes above": "# exported today\nYear,2024\n" + CLEAN,
    "a margin of empty cells": lines(*("," + row for row in (HEADER, *ROWS))),
    "R's write.csv": lines('"",' + HEADER, *(f'"{i + 1}",{row}' for i, row in enumerate(ROWS))),
    "R's write.table": lines(HEADER, *(f'"{i + 1}",{row}' for i, row in enumerate(ROWS))),
    "thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "European thousands": EUROPEAN.replace("1200", "1.200"),
    "spaced thousands": EUROPEAN.replace("1200", "1\u00a0200"),
    "currency": CLEAN.replace(",30", ",€30").replace(",7", ",7 €"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "exponents": CLEAN.replace("0.125", "1.25E-1"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "one decimal comma among points": CLEAN.replace("4.5", '"4,5"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    table = read(FORMS[form])
    assert table.guess() == (["mass", "length"], "kind")
    chosen = table.select(*table.guess())
    assert (chosen.X.tolist(), chosen.y.tolist(), chosen.summary()) == (X, Y, "")


@pytest.mark.parametrize("title", ["", "Penguins\n"])
@pytest.mark.parametrize("text", [CLEAN, EUROPEAN])
def test_without_a_header_no_row_is_lost(title, text):
    table = read(title + text.split("\n", 1)[1])
    assert table.columns == ["column 1", "column 2", "column 3"]
    assert table.xy(*table.guess())[0].tolist() == X


@pytest.mark.parametrize("first", ["NA,NA,Gentoo", "oops,2,Gentoo", ",2,Gentoo"])
def test_a_faulty_first_row_is_not_taken_for_a_header(first):
    for text in (lines(first, *ROWS), lines(HEADER, first, *ROWS)):
        table = read(text)
        chosen = table.select(*table.guess())
        assert (chosen.X.tolist(), chosen.n_left_out) == (X, 1)


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "2023,2024,kind", "mass,2024,kind"])
def test_names_may_be_numbers(header):
    assert read(lines(header, *ROWS)).columns == header.split(",")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["€", "É", "°C", "½", "größe", "“q”", "≥", "粮辈缆脊", "кошка"])
def test_text_survives_its_encoding(word, encoding):
    word = word.encode(encoding, "replace").decode(encoding) + "!"
    data = lines("x,label", *["1.5,a"] * 300, f"2,{word}").encode(encoding)
    assert read(data).xy("x", "label")[1][-1] == word


def test_names_and_labels_stay_text():
    table = read(
        'x,x,"a, b",<b>$$y$$\n1,2,3,"=1+1, ""ok"""\n4,5,6,None\n7,8,9,-\n1,2,3,"two\nlines"'
    )
    assert table.columns == ["x", "x (2)", "a, b", "<b>$$y$$"]
    assert table.xy("x", "<b>$$y$$")[1].tolist() == ['=1+1, "ok"', "None", "-", "two lines"]


@pytest.mark.parametrize("below", ["(g),(mm),(name)", "mm,mm,name", "---,---:,:---"])
def test_units_or_a_rule_below_the_header_do_not_replace_it(below):
    chosen = read(lines(HEADER, below, *ROWS)).select(["mass", "length"], "kind")
    assert (chosen.X.tolist(), chosen.n_left_out) == (X, 1)


def test_a_first_row_that_happens_to_count_up_is_a_row():
    assert len(read("0,1,a\n2,3,b\n4,5,c\n")) == 3


def test_numeric_labels_are_numbers():
    y = read("x,label\n1,10\n2,2\n3,2.0\n4,-3\n").xy("x", "label")[1]
    assert (y.tolist(), y.dtype.kind) == ([10, 2, 2, -3], "i")


def test_rows_left_out_are_counted_with_their_reasons_and_lines():
    faulty = [
        "NA,1,Gentoo",
        ",,Gentoo",
        "1,about 5,Gentoo",
        "1,inf,Gentoo",
        "1,1_0,Gentoo",
        "1,2,",
        "1,2",
        "1,2,Gentoo,9",
    ]
    table = read(lines("Title", HEADER, ROWS[0], "", *faulty, *ROWS[1:], "9,9,Total"))
    chosen = table.select(["mass", "length"], "kind")
    assert (chosen.X.tolist(), chosen.lines.tolist()) == (X, [3, 13, 14, 15])
    assert {reason: at.tolist() for reason, at in chosen.left_out.items()} == {
        "no value for “mass”": [5, 6],
        "something other than a number for “length”": [7, 8, 9],
        "no value for “kind”": [10, 11],
        "too many cells": [12],
        "a total": [16],
    }
    assert chosen.summary().startswith("9 rows left out: 1 with too many cells (line 12); ")
    assert table.row(13) == {"mass": "-2.25", "length": "30", "kind": "Gentoo"}
    assert len(table.xy("mass", "kind")[0]) == 7


def test_an_ambiguous_number_is_settled_by_its_neighbours_or_refused():
    assert read("x\ty\tk\n1,234\t0.5\ta\n2,500\t1\tb").xy("x", "k")[0].tolist() == [[1234], [2500]]
    assert read("x\ty\tk\n1,234\t0,5\ta\n2,500\t1\tb").xy("x", "k")[0].tolist() == [[1.234], [2.5]]
    text = "x\tk\n1,234\ta\n2,500\tb"
    with pytest.raises(TableError, match=r"Line 2: “1,234” in column “x” could be 1\.234 or 1234"):
        read(text).xy("x", "k")
    assert read(text, decimal=",").xy("x", "k")[0].tolist() == [[1.234], [2.5]]


def test_guesses_pass_over_ids_and_constants():
    rows = (f"{900 + 7 * i},{i % 2},1,{i * 0.37:.2f},name {i},{i * i}" for i in range(40))
    table = read(lines("PassengerId,Survived,one,fare,name,age", *rows))
    assert table.guess() == (["fare", "age"], "Survived")
    assert read("x,sex,ill\n5,f,0\n6,m,1\n7,m,1\n").guess() == (["x"], "ill")
    rows = (f"{900 + 7 * i},{1001 + i},{i * 0.37:.2f},{i * i},{'ab'[i % 2]}" for i in range(40))
    assert read(lines("Kunden-Nr,ticket,fare,age,k", *rows)).guess() == (["fare", "age"], "k")
    assert read("x,k\n5,a\n6,b\n").guess() == (["x"], "k")


MANY = lines("x,y,name", *(f"{i},{i / 2},n{i}" for i in range(300)))
REFUSALS = {
    "workbook": lambda: read(b"PK\x03\x04rest"),
    r"\.xls": lambda: read(b"\xd0\xcf\x11\xe0rest"),
    "a picture": lambda: read(b"\x89PNG\r\n\x1a\n\0\0"),
    "JSON": lambda: read('[{"x": 1, "y": 2}]'),
    "empty": lambda: read(" \n,,\n"),
    "no rows": lambda: read(HEADER),
    "only one column": lambda: read("x\n1\n2\n"),
    "Remove any units": lambda: read(
        "a,b\n" + "".join(f"{n} kg,{n % 2}\n" for n in range(60))
    ).guess(),
    "Line 3 opens a quotation mark": lambda: read(CLEAN.replace("Gentoo", '"Gentoo', 1)),
    "Line 6 opens": lambda: read(CLEAN + '1,2,"Gentoo\n3,4\n'),
    "3 names, but the rows have 4": lambda: read("x,y,k\n1,5,2,a\n2,5,3,b\n"),
    "300 different values": lambda: read(MANY).xy("x", "name"),
    "No column can be the label": lambda: read(MANY).guess(),
    "no column “weight”. There are: mass": lambda: read(CLEAN).xy("weight", "kind"),
    "“name” holds text with 300 different": lambda: read(MANY).xy("name", "x"),
    "No row is complete": lambda: read("x,y,k\n1,2,\n2,3,\n").xy("x", "k"),
    "longer than 100": lambda: read(CLEAN + "1,2," + "z" * 101).xy("mass", "kind"),
    "100,000 rows": lambda: read("x,k\n" + "1,a\n" * 100_001),
    "the limit is 1,000": lambda: read("1," * 1001),
    "30 MB": lambda: read(bytes(30_000_001)),
    "taken as a path": lambda: read_table(CLEAN),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_what_cannot_be_used_names_its_cause(cause):
    with pytest.raises(TableError, match=cause):
        REFUSALS[cause]()


def test_the_largest_table_is_read_whole_from_a_path(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text(lines("x;k", *(f"{i},5;{i % 3}" for i in range(100_000))))
    features, labels = read_table(path).xy(["x"], "k")
    assert (len(features), features[-1, 0], labels[-1]) == (100_000, 99_999.5, 0)
