import re
from pathlib import Path

import pytest

import boundarylab

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize(
    ("page", "printed"), [("python.md", "(200, 2)"), ("data-files.md", "1 row left out")]
)
def test_the_examples_run(page, printed, capsys):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    exec("\n".join(examples), {})
    assert printed in capsys.readouterr().out


def test_every_public_name_is_in_the_reference():
    reference = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in boundarylab.__all__ if f"`{name}" not in reference] == []
