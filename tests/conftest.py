import os
from pathlib import Path

import pytest

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def reference():
    """The folder of published data sets, which their licences keep out of this repository."""
    if not REFERENCE_DATA.is_dir():
        stop = pytest.fail if os.environ.get("BOUNDARYLAB_REQUIRE_DATA") else pytest.skip
        stop("the reference data is not in ../shared/data")
    return REFERENCE_DATA
