"""The command line, the wheel, and what a build does when things go wrong."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
import zlib
from pathlib import Path
from urllib.request import urlopen

import pytest

from boundarylab import cli
from boundarylab.site.builder import built_site
from boundarylab.site.publish import MANIFEST, publish
from boundarylab.site.server import site_server
from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import (
    SECONDS_KEPT,
    VERSIONS_KEPT,
    BuildError,
    cached,
    digest,
    files_in,
    write_files,
)
from support.hosting import hosted

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="module")
def site():
    return files_in(built_site())


@pytest.fixture
def last_good_site(tmp_path, monkeypatch):
    """A published site, and an empty cache, so that the next build must download."""
    publish({"index.html": b"good"}, tmp_path / "out")
    monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path / "cache"))
    yield tmp_path / "out"
    assert (tmp_path / "out" / "index.html").read_bytes() == b"good"


@pytest.mark.thorough
def test_an_installed_wheel_builds_the_same_site(site, tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in ("app", "core", "static"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("node_*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", installed, wheel], check=True)
    # Not through the cache of whole sites, which would answer without building.
    script = (
        "import pathlib, boundarylab; from boundarylab.site import builder;"
        "from boundarylab.toolchain import tools;"
        f"assert boundarylab.__file__.startswith({str(installed)!r});"
        "assets, licences = builder._assets_and_licences();"
        "base = builder.Base(assets, builder._course(solutions=True), licences);"
        "tools.write_files(pathlib.Path('out'), base.whole_site(base.named_files()))"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    rebuilt = files_in(tmp_path / "out")
    assert sorted(rebuilt) == sorted(site)
    assert [name for name in site if rebuilt[name] != site[name]] == []


def test_serve_prints_an_address_that_works(site, tmp_path):
    command = [Path(sys.executable).with_name("boundarylab"), "serve", "--port=0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert urlopen(address + "playground.html").read() == site["playground.html"]
        finally:
            server.terminate()


def test_the_site_has_bytecode_notices_and_only_relative_links(site):
    (base,) = built_site().glob("assets/base-*.bin")
    names = zipfile.ZipFile(io.BytesIO(zlib.decompress(base.read_bytes()))).namelist()
    assert "numpy/__init__.pyc" in names
    assert not any(name.endswith(".py") or "numpy/random" in name for name in names)
    for credited in ("Pyodide", "numpy", "bokeh", "panel", "katex", "@codemirror/view", "Horst"):
        assert credited in site["licences.txt"].decode()
    for name in (name for name in site if name.endswith(".html")):
        loaded = re.sub(rb'<a href="https:', b"", site[name])  # a lesson's further reading
        assert not re.search(rb'(src|href)="(/|https?:)', loaded), name


def test_a_rebuild_deletes_only_what_a_build_wrote(tmp_path):
    publish({"index.html": b"1", "assets/old.js": b"1"}, tmp_path)
    (tmp_path / "assets" / "mine.txt").write_text("mine")
    publish({"index.html": b"2"}, tmp_path)
    assert set(files_in(tmp_path)) == {"index.html", "assets/mine.txt", MANIFEST}


def test_the_cache_drops_an_old_build_but_none_that_may_be_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path))
    old = cached("site", "old", "", lambda _: None)
    os.utime(old, (0, time.time() - 2 * SECONDS_KEPT))
    recent = [cached("site", str(key), "", lambda _: None) for key in range(VERSIONS_KEPT + 2)]
    assert set(old.parent.glob("[!.]*")) == set(recent)


def test_what_is_cached_is_given_while_another_build_holds_the_shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path))
    ready, given = cached("site", "ready", "", lambda _: None), []
    cached("site", "slow", "", lambda _: given.append(cached("site", "ready", "", None)))
    assert given == [ready]


def test_a_build_overwrites_no_file_of_the_users(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BuildError, match=r"already has index\.html"):
        publish({"embed.js": b"", "index.html": b"ours"}, tmp_path)
    assert files_in(tmp_path) == {"index.html": b"mine"}


def test_files_are_staged_with_the_rights_of_the_sites_folder(tmp_path, monkeypatch):
    """On Windows, a file keeps the rights of the folder that it was made in."""
    rights = []

    def write_and_look(folder, files):
        write_files(folder, files)
        rights.append(folder.stat().st_mode)

    monkeypatch.setattr("boundarylab.site.publish.write_files", write_and_look)
    publish({"index.html": b"1"}, tmp_path / "out")
    assert rights == [(tmp_path / "out").stat().st_mode]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"index.html", MANIFEST}


def test_the_site_has_only_common_extensions(site):
    """IIS refuses a file whose extension it has no type for."""
    common = {".html", ".js", ".css", ".json", ".svg", ".txt", ".woff2", ".zip", ".bin", ".wasm"}
    assert {Path(name).suffix for name in site.keys() - {".nojekyll"}} <= common


@pytest.mark.parametrize(("platform", "reuses"), [("linux", True), ("win32", False)])
def test_a_busy_port_is_refused(tmp_path, monkeypatch, platform, reuses):
    """On Windows, a socket that reuses addresses can take a port that is in use."""
    monkeypatch.setattr(sys, "platform", platform)
    with site_server(tmp_path, 0) as first:
        assert bool(first.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == reuses
        with pytest.raises(BuildError, match="Choose another with --port"):
            site_server(tmp_path, first.server_port)


@pytest.mark.thorough
def test_a_venv_without_pip_is_named_and_then_mended(tmp_path):
    shutil.copy(ROOT / "build.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("not TOML")  # pip stops at this, with no network

    def build(**environment):
        command = [sys.executable, tmp_path / "build.py", "build"]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    # As on Debian without python3-venv, the folder gets a Python and no pip.
    (tmp_path / "debian").mkdir()
    (tmp_path / "debian" / "sitecustomize.py").write_text(
        "import venv\nvenv.EnvBuilder._setup_pip = lambda *_: exit('ensurepip is not available')"
    )
    assert "install python3-venv" in build(PYTHONPATH=str(tmp_path / "debian")).stderr
    assert "pip could not install the project" in build().stderr
    assert list(tmp_path.glob(".venv/*/pip*"))


def test_no_npm_is_named(last_good_site, monkeypatch, capsys, tmp_path):
    (tmp_path / "node").symlink_to(shutil.which("node"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli.main(["build", "--out", str(last_good_site)]) == 1
    assert "npm was not found" in capsys.readouterr().err


def test_no_network_is_named(last_good_site, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    assert cli.main(["build", "--out", str(last_good_site)]) == 1
    assert "network connection" in capsys.readouterr().err


def test_a_bad_hash_is_named(last_good_site, monkeypatch, tmp_path):
    pins = tmp_path / "wheels.txt"
    pins.write_text(f"mdurl==0.1.2 --hash=sha256:{'0' * 64}\n")
    monkeypatch.setattr(downloads, "WHEEL_PINS", pins)
    with pytest.raises(BuildError, match="does not match its pinned hash"):
        downloads.wasm_packages()
    assert list((tmp_path / "cache" / "wheels").glob("[!.]*")) == []


@pytest.mark.parametrize(("is_up", "cause"), [(True, "does not offer"), (False, "network")])
def test_a_missing_version_is_told_from_no_network(last_good_site, monkeypatch, is_up, cause):
    with hosted() as registry:
        registry.down = not is_up
        for name in ("PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_PROXY"):
            monkeypatch.delenv(name, raising=False)
        settings = {"PIP_INDEX_URL": registry.url, "PIP_CONFIG_FILE": os.devnull}
        for name, value in (settings | {"PIP_RETRIES": "1", "no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        with pytest.raises(BuildError) as failure:
            downloads.wasm_packages()
    assert cause in str(failure.value).splitlines()[0]


def test_each_asset_is_named_by_the_hash_that_a_browser_checks(site):
    assets = {name for name in site if name.startswith("assets/")}
    assert {name for name in assets if f"-{digest(site[name])}." in name} == assets


def test_the_pins_name_no_registry_and_match_the_dependencies():
    assert '"resolved"' not in (ROOT / "static" / "package-lock.json").read_text()
    for pin in re.findall(r'"((?:bokeh|panel)==[\d.]+)"', (ROOT / "pyproject.toml").read_text()):
        assert f"{pin} --hash" in downloads.WHEEL_PINS.read_text()
