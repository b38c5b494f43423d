import assert from "node:assert/strict";
import test from "node:test";
import { needs } from "../../static/scripts/worker/needs.js";

/** The archives' short names, without those that come with every package. */
async function needed(codes, files = {}) {
  const given = Object.entries(files).map(([name, text]) => ({ name, text: async () => text }));
  const names = await needs([codes].flat(), given);
  const short = names.map((name) => name.replace(/^package-|\.\w+$/g, ""));
  return short.filter((name) => !/^(support|rest)/.test(name)).sort().join(" ");
}

const CASES = {
  "import numpy as np": "",
  "# import sklearn\nprint('from pandas import x', \"import scipy\")": "",
  '"""As in\nimport seaborn\n"""\npandas = 3; from zoo import sklearn': "",
  "from . import pandas\nimport sklearn_extra, my.scipy": "",
  "print('#'); import os, scipy.stats as st": "scipy",
  "import numpy, \\\r\n  pandas": "pandas",
  "try: raise A from b\nexcept A: import pylab": "matplotlib",
  "def f():\n\tfrom sklearn.svm import (\nSVC)": "scipy sklearn",
  "import importlib\nimportlib.import_module('sklearn.svm')": "scipy sklearn",
  "exec('import pandas')": "pandas",
  "import seaborn": "matplotlib pandas scipy seaborn",
  "import sklearn\nload_iris(as_frame=True)": "pandas scipy sklearn",
  "import sklearn\nload_iris(as_frame=False)  # plot_tree": "scipy sklearn",
  "import sklearn\nload_iris(as_frame=True).frame.plot()": "matplotlib pandas scipy sklearn",
  "import sklearn\nscaler.set_output(transform='pandas')": "pandas scipy sklearn",
  "from sklearn.inspection import DecisionBoundaryDisplay": "matplotlib scipy sklearn",
  "import pandas\ndf.hist(density=True)": "matplotlib pandas",
  "import pandas\ndf.plot.kde()": "matplotlib pandas scipy",
  "import pandas\ndf.corr('kendall')": "pandas scipy",
  "import pandas\npandas.read_excel(name)": "openpyxl pandas",
  "import pandas, inspect\ninspect.getsource(f)": "pandas pandas-source",
  "from boundarylab import plot\nplot(model); round(x, 2)": "",
  "from boundarylab import *\nread_table(name)": "charset_normalizer openpyxl",
  "import boundarylab as b\nb.load_digits()": "digits",
  "from boundarylab import load_table\nload_table('penguins')": "",
  "from boundarylab import load_table\nload_table( 'breast_cancer' )": "breast_cancer",
  "import boundarylab as b\nb.load_table('dig' + rest)": "breast_cancer digits",
};
for (const [code, wanted] of Object.entries(CASES)) {
  test(JSON.stringify(code), async () => assert.equal(await needed(code), wanted));
}

test("an earlier cell's import counts for a later one's words", async () => {
  assert.equal(await needed(["import pandas", "df.plot()"]), "matplotlib pandas");
});

test("a file counts if the code can reach it", async () => {
  const files = { "a.py": "import b, a", "b/c.py": "import scipy", "unused.py": "import pandas" };
  assert.equal(await needed("import a", files), "scipy");
  assert.equal(await needed("import pandas", { "pandas.py": "" }), "");
  assert.equal(await needed("", { "model.pkl": "\x8c\x14sklearn.svm._classes" }), "scipy sklearn");
});
