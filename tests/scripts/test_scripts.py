"""Runs the tests beside this file under Node, which needs no browser and no built site."""

import shutil
import subprocess
from pathlib import Path

import pytest

from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import STATIC, program

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy, above which Node finds the packages."""
    folder = tmp_path_factory.mktemp("scripts")
    for part in (STATIC / "scripts", HERE, HERE.parent / "samples"):
        shutil.copytree(part, folder / part.parent.name / part.name)
    shutil.copy(STATIC / "package.json", folder)
    (folder / "node_modules").symlink_to(downloads.dev_node_modules(), target_is_directory=True)
    return folder


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("*.test.js")))
def test_under_node(project, name):
    command = [program("node"), "--test", "--test-reporter=spec", f"tests/scripts/{name}"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
