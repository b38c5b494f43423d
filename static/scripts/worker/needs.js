// Which archives some code may need. A Python that is running cannot wait for a download, so this
// is read from the code beforehand. app/toolchain/python/packages.py and bundle.py make the archives.

/** @typedef {{name: string, text: () => Promise<string>}} GivenFile */

/** Each is in package-KEY.bin. @type {Record<string, {title: string, modules: string[]}>} */
export const PACKAGES = {
  sklearn: { title: "scikit-learn", modules: ["sklearn"] },
  seaborn: { title: "seaborn", modules: ["seaborn"] },
  pandas: { title: "pandas", modules: ["pandas"] },
  matplotlib: { title: "Matplotlib", modules: ["matplotlib", "mpl_toolkits", "pylab", "PIL"] },
  scipy: { title: "SciPy", modules: ["scipy"] },
  support: { title: "", modules: ["joblib", "threadpoolctl", "dateutil"] },
};

const ALWAYS = /^/;
/** The name of the table is worked out as the code runs. */
const ANY_TABLE = /\bTABLES\b|load_table\s*\((?!\s*["']\w+["']\s*\))/;
/**
 * Code that uses this module, and has these words outside its comments, also needs these modules
 * or archives. A library's words are those that make it import another late.
 * @type {[module: string, words: RegExp, ...needed: string[]][]}
 */
const TRIGGERS = [
  ["boundarylab", /explore|interact/, "param.bin"],
  ["boundarylab", /read_table/, "openpyxl", "charset_normalizer"],
  ["boundarylab", /digits/, "digits.zip"],
  ["boundarylab", /breast_cancer/, "breast_cancer.zip"],
  ["boundarylab", ANY_TABLE, "digits.zip", "breast_cancer.zip"],
  ["openpyxl", ALWAYS, "openpyxl.zip"],
  ["charset_normalizer", ALWAYS, "charset_normalizer.zip"],
  ["seaborn", ALWAYS, "pandas", "matplotlib", "scipy"],
  ["sklearn", ALWAYS, "scipy"],
  ["sklearn", /as_frame(?!\s*=\s*False)|set_output|transform_output/, "pandas"],
  ["sklearn", /Display\b|plot_tree|load_sample_image/, "matplotlib"],
  ["pandas", /(\.|["'])(plot|hist|boxplot)\b|\bplotting\b|_gradient\b|\bcmap\b/, "matplotlib"],
  [
    "pandas",
    /kendall|spearman|interpolate|\bkde\b|[."']density\b|win_type|[sS]parse\b(?!_)/,
    "scipy",
  ],
  ["pandas", /excel/i, "openpyxl"],
  ["scipy", /dendrogram|_plot_2d|\.plot\(/, "matplotlib"],
];

const COMMENT_OR_STRING =
  /#.*|"""[^]*?"""|'''[^]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/g;
const IMPORT = /\bfrom[ \t]+([\w.]+)[ \t]+import\b|\bimport[ \t]([^\n;]*)/g;
/** With one of these, a string can name a module. */
const BY_NAME = /\b(import_module|__import__|find_spec|run_module|run_path|exec|eval)\b/;
const PICKLE = /\.(pkl|pickle|joblib)$/i;

/** @param {string} key of `PACKAGES` */
export const archiveOf = (key) => `package-${key}.bin`;

/**
 * @param {string[]} codes all that will run, such as a cell's code and its check
 * @param {GivenFile[]} files which it can import or unpickle
 * @returns {Promise<string[]>} the archives' names
 */
export async function needs(codes, files = []) {
  /** @type {Set<string>} */ const used = new Set();
  let words = "";
  /** @param {string} code */
  function read(code) {
    const joined = code.replace(/\\\r?\n/g, " ");
    const said = joined.replace(COMMENT_OR_STRING, (part) => (part[0] === "#" ? "" : part));
    const bare = joined.replace(COMMENT_OR_STRING, " ");
    for (const [, from, list] of bare.matchAll(IMPORT)) {
      for (const name of (from ?? list).split(",")) used.add(name.trim().split(/\W/)[0]);
    }
    if (BY_NAME.test(said)) for (const word of said.split(/\W+/)) used.add(word);
    words += `${said}\n`;
  }

  codes.forEach(read);
  const unread = new Set(files.filter(({ name }) => name.endsWith(".py")));
  // A loop over a set also meets what is added to it meanwhile.
  for (const name of used) {
    for (const file of [...unread].filter((each) => each.name.split(/[/.]/).includes(name))) {
      unread.delete(file);
      read(await file.text());
    }
  }
  for (const file of files.filter(({ name }) => PICKLE.test(name))) {
    for (const [name] of (await file.text()).matchAll(/sklearn|pandas|scipy/g)) used.add(name);
  }
  const archives = new Set();
  for (const name of used) {
    if (name.includes(".")) archives.add(name);
    for (const [module, pattern, ...needed] of TRIGGERS) {
      if (module === name && pattern.test(words)) needed.forEach((each) => used.add(each));
    }
    const key = packageOf(name);
    if (!key || files.some((file) => file.name === `${name}.py`)) continue;
    for (const each of [key, "support"]) archives.add(archiveOf(each)).add("rest.zip");
    if (/getsource|findsource/.test(words)) archives.add(archiveOf(`${key}-source`));
  }
  return [...archives];
}

/** @param {string} module @returns {string | undefined} a key of `PACKAGES` */
export function packageOf(module) {
  return Object.keys(PACKAGES).find((key) => PACKAGES[key].modules.includes(module));
}
