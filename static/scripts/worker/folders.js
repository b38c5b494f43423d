// The files that the code of a lesson's own figure can open, in the figures' worker and the build.

/**
 * As in a cell, a file in a subfolder can also be opened by its name alone.
 * @param {any} fs Emscripten's @param {string} key @param {{name: string, bytes: Uint8Array}[]} files
 * @returns {string} the folder
 */
export function writeFolder(fs, key, files) {
  const folder = `/home/pyodide/${key}`;
  fs.mkdirTree(folder);
  for (const { name, bytes } of files) {
    fs.mkdirTree(`${folder}/${name}`.replace(/[^/]*$/, ""));
    const alone = name.endsWith(".py") ? name : name.replace(/.*\//, "");
    for (const path of new Set([name, alone])) fs.writeFile(`${folder}/${path}`, bytes);
  }
  return folder;
}
