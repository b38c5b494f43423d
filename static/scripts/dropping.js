// Files that are picked, or dropped on a part of the page. A folder gives all that is in it.

/** @typedef {{file: File, path: string}} Found */

/** What systems leave in folders. */
const LITTER = /(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;

/**
 * @param {HTMLElement} zone takes drops, and holds the inputs that pick files
 * @param {(found: Found[]) => void} take
 */
export function takeFiles(zone, take) {
  const hand = (/** @type {Found[]} */ found) =>
    take(found.filter(({ path }) => !LITTER.test(path)));
  zone.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files?.length)) return;
    hand([...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    target.value = ""; // so that the same file can be picked again
  });
  zone.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  zone.addEventListener("drop", async (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (!items.length) return;
    event.preventDefault();
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : file ? [{ file, path: file.name }] : [];
    });
    hand((await Promise.all(found)).flat());
  });
}

/** @param {any} entry of the file system @returns {Promise<Found[]>} */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    // One that cannot be read is passed on empty, so that it is named with the other failures.
    const file = await new Promise((give) => entry.file(give, () => give(new File([], path))));
    return [{ file, path }];
  }
  const reader = entry.createReader();
  /** @type {unknown[]} */ const entries = [];
  for (;;) {
    const batch = await new Promise((give) => reader.readEntries(give, () => give([])));
    if (!batch.length) return (await Promise.all(entries.map(filesIn))).flat();
    entries.push(...batch);
  }
}
