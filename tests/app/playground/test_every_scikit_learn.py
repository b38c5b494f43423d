"""Exported scripts under each other release of scikit-learn that we support."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.printouts import assert_scripts_agree, random_case, run_scripts
from support.scikit_learns import RELEASES, scikit_learn

pytestmark = pytest.mark.thorough

SEEDS = range(40)


@pytest.fixture(scope="module")
def runs():
    """Each release's run, under way."""
    cases = [random_case(seed) for seed in SEEDS]

    def run(release):
        return cases, run_scripts(cases, *scikit_learn(release))

    with ThreadPoolExecutor(2) as pool:
        yield {release: pool.submit(run, release) for release in RELEASES}


@pytest.mark.parametrize("release", RELEASES)
def test_scripts_print_what_the_screen_shows_with_no_warning(release, runs):
    cases, printouts = runs[release].result()
    assert all(output.startswith(f"scikit-learn {release}\n") for output, _ in printouts)
    assert_scripts_agree(cases, printouts)
