"""The key that --no-solutions writes beside the site."""

import json

import pytest

from boundarylab.site.key import key_path, write_key
from boundarylab.toolchain.tools import MANIFEST, BuildError
from support.authoring import lesson_of, write
from support.cells import run, text_of

TEXT = """::: question Which?
@choice id=which
- [{}] No
- [{}] Yes
:::

::: question How many?
@number {} within=1 id=count
:::

<boundary-cell>1</boundary-cell>
"""


def test_the_key_has_what_is_right_and_the_page_is_the_same_whatever_that_is(tmp_path):
    one, other = (lesson_of(tmp_path, TEXT.format(*key), solutions=False) for key in ("x 5", " x7"))
    assert one.body == other.body
    assert "<boundary-cell data-hide-wanted>" in one.body
    assert "data-hide-wanted" not in lesson_of(tmp_path, TEXT.format(*"x 5")).body
    write_key([other], tmp_path / "key.json")
    key = json.loads((tmp_path / "key.json").read_text())
    ((yes,), count) = key["lessons"]["lessons/week-1"].values()
    assert (key["format"], key["version"], count) == ("boundarylab-key", 1, [6, 8])
    assert f'value="{yes}"><span>Yes' in one.body


def test_the_key_goes_into_no_site_and_over_no_other_file(tmp_path):
    site = tmp_path / "site"
    write_key([], key_path(site, None))
    assert key_path(site, None) == tmp_path / "site-key.json"
    write(tmp_path, {f"outer/{MANIFEST}": "[]", "notes.json": "{}"})
    for out, chosen, cause in [
        (site, site / "lessons" / "key.json", "would be published"),
        (site, tmp_path / "elsewhere" / ".." / "site" / "key.json", "would be published"),
        (tmp_path / "outer" / "inner", None, "would be published"),
        (site, tmp_path / "notes.json", "is not a key"),
    ]:
        with pytest.raises(BuildError, match=cause):
            key_path(out, chosen)


@pytest.mark.parametrize("got", ["1", "0.62500001", "[1]", "None"])
def test_a_failed_check_then_keeps_the_wanted_value_to_itself(got):
    check = 'expect("x", x, 0.625, tolerance=1e-9)'
    shown, hidden = (text_of(run(f"x = {got}", check, hide), "failed") for hide in (False, True))
    assert "Wanted: 0.625" in shown
    assert hidden.startswith("Tried:  x\nGot:")
    assert ("Wanted" in hidden, "differ" in hidden) == (False, False)
