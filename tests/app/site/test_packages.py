"""Where the build gets the scientific wheels, and what they do in the build's Python."""

import hashlib
import re

import pytest

from boundarylab.site.builder import Base, built_site
from boundarylab.site.edition import edition
from boundarylab.site.exercises import trials
from boundarylab.toolchain import packages
from boundarylab.toolchain.python import packages as shipped
from boundarylab.toolchain.python.bundle import zipped
from boundarylab.toolchain.python.late_scipy import with_late_scipy
from boundarylab.toolchain.tools import BuildError, files_in
from support.authoring import HEAD, write
from support.hosting import hosted

NAME, WHEEL = "tiny-1.0-py3-none-any.whl", b"the right bytes"
USES = """
import inspect, io, os, pickle, time, warnings
began = time.time()
import matplotlib.pyplot as plt, pandas as pd, seaborn as sns
from sklearn import datasets, model_selection, pipeline, preprocessing, svm, utils

frame = datasets.load_digits(as_frame=True).frame
X, y = datasets.load_iris(return_X_y=True)
model = pipeline.make_pipeline(preprocessing.PowerTransformer(), svm.SVC())
search = model_selection.GridSearchCV(model, {"svc__C": [0.001, 1]}, n_jobs=-1).fit(X, y)
sns.kdeplot(X[:, 0])
plt.savefig(pdf := io.BytesIO(), format="pdf")
with warnings.catch_warnings(record=True) as warned:
    pd.to_datetime(["1 2 3", "4 5 6"])
"""
FINDS = """
expect("digits", frame.shape, (1797, 65))
expect("search", pickle.loads(pickle.dumps(search)).best_params_["svc__C"], 1)
require(len(utils.all_estimators()) > 200, "estimators")
require("Regularization" in svm.SVC.__doc__ and "Group" in pd.DataFrame.groupby.__doc__, "help")
import boundarylab as b
require(all(each.__doc__ for each in (b.SVC, b.plot, b.explore, b.Handle)), "our help")
require(inspect.getsource(svm.SVC).startswith("class SVC("), "source")
require(svm.__file__.endswith(".pyc"), "bytecode")
require(pdf.getvalue().startswith(b"%PDF"), "PDF")
require("<table" in frame.head().style.to_html(), "style")
expect("zone", pd.Timestamp("2020-07-01", tz="UTC").tz_convert("Asia/Tokyo").hour, 9)
expect("warning's place", warned[0].filename, "<cell>")
require(os.path.getmtime(f"{plt.matplotlib.__path__[0]}/fontlist.json") < began, "font cache")
"""


@pytest.fixture
def sources(tmp_path, monkeypatch):
    """One pinned wheel, an empty cache, and stand-ins for the distribution and for pip."""
    pins = write(tmp_path, {"pins": f"{NAME} --hash=sha256:{hashlib.sha256(WHEEL).hexdigest()}"})

    def pip_download(pin, folder, *_):
        host.pip.append(pin)
        if not host.pip_works:
            raise BuildError("pip could not download it")
        write(folder, {"carrier.whl": zipped({packages.CARRIED_IN + NAME: WHEEL})})

    with hosted() as host:
        host.pages, host.pip, host.pip_works = {NAME: WHEEL}, [], True
        monkeypatch.setattr(packages, "PINS", pins / "pins")
        monkeypatch.setattr(packages, "DISTRIBUTION", host.url)
        monkeypatch.setattr(packages, "pip_download", pip_download)
        monkeypatch.setattr(packages, "_wheels", packages._wheels.__wrapped__)
        monkeypatch.setenv("BOUNDARYLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv(packages.VARIABLE)
        yield host


def test_the_distribution_comes_first_and_is_asked_once(sources):
    for _ in range(2):
        assert files_in(packages.wheels()) == {NAME: WHEEL}
    assert (sources.served, sources.pip) == ([(NAME, len(WHEEL))], [])


@pytest.mark.parametrize("fault", ["down", "missing", "damaged"])
def test_pip_stands_in_for_it_and_the_build_says_so(sources, fault, capsys):
    setattr(sources, fault, {NAME})
    assert files_in(packages.wheels()) == {NAME: WHEEL}
    assert sources.pip == [packages.CARRIER]
    assert "through pip instead" in capsys.readouterr().err


def test_with_neither_the_build_warns_and_tries_again_next_time(sources, capsys):
    sources.down, sources.pip_works = True, False
    assert packages.wheels() is None
    assert "Warning: no source had the wheels" in capsys.readouterr().err
    sources.down = False
    assert packages.wheels()


@pytest.mark.parametrize("kind", ["folder", "address"])
def test_a_named_source_is_the_only_one_and_is_checked(sources, kind, tmp_path, monkeypatch):
    folder = tmp_path / "my wheels"
    sources.folder, sources.pages = folder, {}
    monkeypatch.setenv(packages.VARIABLE, str(folder) if kind == "folder" else sources.url[:-1])
    with pytest.raises(BuildError, match=f"{NAME} could not be had"):
        packages.wheels()
    write(folder, {NAME: b"other bytes"})
    with pytest.raises(BuildError, match="does not match its pinned hash"):
        packages.wheels()
    write(folder, {NAME: WHEEL})
    assert (files_in(packages.wheels()), sources.pip) == ({NAME: WHEEL}, [])


def test_with_none_an_import_is_explained_and_a_lesson_that_has_one_stops(tmp_path, monkeypatch):
    base = Base.kept()
    monkeypatch.setenv(packages.VARIABLE, "none")
    assert shipped.archives() == {}
    trial = trials.Trial("from sklearn.svm import SVC", "")
    assert "This site was built without scikit-learn" in trials.results([trial])[trial].text

    cells = "```cell\n# import seaborn\n```\n\n```cell files=mine.py\nimport mine\n```\n"
    write(tmp_path, {"week-1.md": HEAD + cells, "mine.py": "import pandas"})
    with pytest.raises(BuildError, match=r"1 mistake\.\n.*week-1\.md:9: This code needs pandas"):
        edition(base, tmp_path)


def test_the_site_has_their_licences_and_no_file_that_a_host_would_refuse():
    notices = (built_site() / "licences.txt").read_text(encoding="utf-8")
    for wheel in packages.wheels().glob("*.whl"):
        name, version, *_ = wheel.name.split("-")
        heading = f"{name.replace('_', '-')} {version}"
        assert re.search(rf"\n{heading}\n=+\n\n\S*(LICEN|COPYING)\S*:\n", notices), heading
    assert "DejaVu" in notices
    assert max(file.stat().st_size for file in built_site().rglob("*")) < 25e6


def test_late_scipy_keeps_lines_and_leaves_what_it_cannot_follow():
    def edited(*lines):
        return with_late_scipy("\n".join(lines).encode()).decode().splitlines()

    assert edited("from scipy import linalg, stats as st", "'é st', st.f(st.g)") == [
        "import scipy; from scipy import linalg",
        "'é st', scipy.stats.f(scipy.stats.g)",
    ]
    for rest in ("def f(mode): return mode", "unused = 1"):
        assert edited("from scipy.stats import mode", rest)[0] == "from scipy.stats import mode"


@pytest.mark.thorough
def test_the_libraries_find_their_data_help_and_source(monkeypatch):
    monkeypatch.setattr(trials, "TIME_LIMIT", 200)
    unforeseen = trials.Trial("__import__('pan' + 'das')", "")
    whole = trials.Trial(USES, FINDS)
    found = trials.results([unforeseen, whole])
    assert "Add the line: import pandas" in found[unforeseen].text
    assert found[whole].verdict == "passed", found[whole].text
