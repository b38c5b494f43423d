import os
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers

from support.scikit_learns import oldest_scikit_learn

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# No test reaches beyond the registries. test_packages.py tries the other sources on loopback.
os.environ["BOUNDARYLAB_PACKAGES"] = "pip"


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    """A browser test is `thorough` unless it is a `journey`. pyproject.toml describes both."""
    for item in items:
        if item.path.parent.name == "browser" and not item.get_closest_marker("journey"):
            item.add_marker("thorough")
    # The slow files go first, so that two workers share the quick ones and finish together.
    items.sort(key=lambda item: item.path.parent.name != "browser")


@pytest.fixture(scope="session", autouse=True)
def same_examples_in_every_run():
    """Hypothesis also draws the constants that it finds in whichever of our modules are imported.

    Even a seeded test's examples would then depend on what ran before it, on the same worker.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of published data sets, which their licences keep out of this repository."""
    if not REFERENCE_DATA.is_dir():
        stop = pytest.fail if os.environ.get("BOUNDARYLAB_REQUIRE_DATA") else pytest.skip
        stop("the reference data is not in ../shared/data")
    return REFERENCE_DATA


@pytest.fixture(scope="session")
def old_sklearn():
    """The environment in which a new process of this Python imports scikit-learn 1.5."""
    _, environment = oldest_scikit_learn()
    return environment
