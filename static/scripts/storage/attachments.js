/** Keeps the files that a reader attached, in IndexedDB. Each call rejects if there is no room. */

const [DATABASE, VERSION, STORE] = ["boundarylab.cell", 1, "files"];

/**
 * @param {string} cell
 * @returns {Promise<File[]>}
 */
export async function keptFiles(cell) {
  const everyName = IDBKeyRange.bound([cell], [cell, []]);
  const kept = await transact("readonly", (store) => store.getAll(everyName));
  return kept.map(({ name, bytes }) => new File([bytes], name));
}

/**
 * As bytes, since WebKit's private windows store no File.
 * @param {string} cell
 * @param {File} file
 */
export async function keepFile(cell, file) {
  const value = { name: file.name, bytes: await file.arrayBuffer() };
  await transact("readwrite", (store) => store.put(value, [cell, file.name]));
}

/** @type {(cell: string, name: string) => Promise<unknown>} */
export const forgetFile = (cell, name) =>
  transact("readwrite", (store) => store.delete([cell, name]));

/**
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} ask
 * @returns {Promise<Result>}
 */
function transact(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close(); // It waits for the transaction.
    };
  });
}
