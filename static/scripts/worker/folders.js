// The files that code is given: in a cell, in a lesson's own figure, and in the build.

/** A given file is dated this long ago, so that even an instant write shows as a change. */
const BACKDATING_MS = 2000;

/** @param {string | number} key */
export const folderOf = (key) => `/home/pyodide/${key}`;

/**
 * A file in a subfolder can also be opened by its name alone.
 * @param {any} fs Emscripten's @param {string} folder
 * @param {{name: string, bytes: ArrayBuffer | Uint8Array}[]} files
 */
export function writeFiles(fs, folder, files) {
  fs.mkdirTree(folder);
  for (const { name, bytes } of files) write(fs, `${folder}/${name}`, new Uint8Array(bytes));
  for (const { name } of files) copy(fs, `${folder}/${name}`, `${folder}/${name.split("/").pop()}`);
}

/** Unless the name is taken. @param {any} fs @param {string} from @param {string} to */
export function copy(fs, from, to) {
  if (!fs.analyzePath(to).exists) write(fs, to, fs.readFile(from));
}

/** @param {any} fs @param {string} path @param {Uint8Array} bytes */
function write(fs, path, bytes) {
  const then = Date.now() - BACKDATING_MS;
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, bytes, { canOwn: true });
  fs.utime(path, then, then);
}
