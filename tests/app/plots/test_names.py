import pytest

from boundarylab.plots.names import told_apart

START = "Patients who were admitted to the ward in the"


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["cat", "dog"], ["cat", "dog"]),
        ([f"{START} spring", f"{START} autumn", "cat"], ["…spring", "…autumn", "cat"]),
        (["x" * 30 + "1", "x" * 30 + "2"], ["…xxxxx1", "…xxxxx2"]),
        (["Adelie Penguin (Pygoscelis)", "cat"], ["Adelie Penguin …", "cat"]),
    ],
)
def test_a_long_name_keeps_what_tells_it_apart(names, short):
    assert told_apart(names) == short


def test_short_names_always_differ():
    names = [f"{START} {season} of the year before last, {k}" for season in "ab" for k in "12"]
    assert len(set(told_apart(names))) == len(names)
