import io
import zipfile
from datetime import date

import pytest

from boundarylab import TableError, read_table
from support.workbooks import workbook

TREES = [["mass", "kind"], [1.5, "oak"], [2.5, "elm"]]
BIRDS = [["span", "kind"], [30, "gull"], [12, "wren"]]


def test_a_sheet_reads_like_the_csv_that_it_would_be_saved_as():
    rows = [
        ["A survey; 1; 2; 3"],
        [],
        [None, "mass", "day", "kind"],
        [None, 1.234, date(2024, 2, 1), 'red, "tall"\noak'],
        [None, "2,5", date(2024, 2, 2), "кошка"],
        [None, "#DIV/0!", date(2024, 2, 3), "elm"],
        [None, 3.734, None, "Total"],
    ]
    table = read_table(workbook(Trees=rows))
    assert (table.columns, table.doubts) == (["mass", "day", "kind"], [])
    chosen = table.select("mass", "kind")
    assert (chosen.X.tolist(), chosen.y.tolist()) == (
        [[1.234], [2.5]],
        ['red, "tall" oak', "кошка"],
    )
    assert (chosen.lines.tolist(), chosen.n_left_out) == ([4, 5], 2)
    assert table["day"][0] == "2024-02-01"


def test_the_first_sheet_with_a_table_is_taken_and_the_others_are_offered():
    data = workbook(
        Empty=[], Cover=[["A survey"], ["Made in", 2024]], Trees=TREES, **{"2024": BIRDS}
    )
    table = read_table(data)
    assert (table.reading.sheet, table["mass"].tolist()) == ("Trees", [1.5, 2.5])
    assert [list(doubt.answers) for doubt in table.doubts] == [["Trees", "Cover", "2024"]]
    for sheet in ("2024", 2024, 3):
        table = read_table(data, sheet=sheet)
        assert (table["span"].tolist(), table.doubts) == ([30, 12], [])


def with_member(data, name, content):
    with zipfile.ZipFile(archive := io.BytesIO(data), "a", zipfile.ZIP_DEFLATED) as members:
        members.writestr(name, content)
    return archive.getvalue()


REFUSALS = {
    "no sheet “Fish”. There are: Trees": lambda: read_table(workbook(Trees=TREES), sheet="Fish"),
    "“Empty” is empty": lambda: read_table(workbook(Trees=TREES, Empty=[]), sheet="Empty"),
    "workbook is empty": lambda: read_table(workbook(Empty=[])),
    "damaged workbook": lambda: read_table(workbook(Trees=TREES)[:2000]),
    "zip archive of another kind": lambda: read_table(with_member(b"", "trees.csv", "x,k")),
    "Once unpacked, this workbook is larger than the limit of 30 MB": lambda: read_table(
        with_member(workbook(Trees=TREES), "xl/media/image1.bmp", bytes(30_000_000))
    ),
    "1,001 columns": lambda: read_table(workbook(Wide=[range(1001)])),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_workbook_that_cannot_be_read_names_its_cause(cause):
    with pytest.raises(TableError, match=cause):
        REFUSALS[cause]()


def test_a_codebook_is_passed_over():
    codebook = [["name", "meaning"], ["mass", "in kg"], ["kind", "the species"]]
    assert read_table(workbook(Codebook=codebook, Trees=TREES)).reading.sheet == "Trees"
