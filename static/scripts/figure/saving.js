const DOWNLOAD_STARTS_WITHIN_MS = 60_000;

/** Hand the reader a file. @param {string} name @param {BlobPart} content */
export function saveFile(name, content, type = "") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_STARTS_WITHIN_MS);
}
