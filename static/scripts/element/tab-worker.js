// A tab has one shared worker, which serves its frames and outlives each of its pages. The tab
// keeps that worker's name in its own storage, so other tabs have another Python, and cannot be
// held up or brought down by this one.

export const IS_FRAME = window !== parent;

/**
 * Connect to it, or start it. After `leave`, the tab's next page gets it only if it is sound.
 * @param {string} site @param {string} address of its script
 */
export function joinTabsWorker(site, address) {
  const key = `boundarylab.python ${site}`;
  const name = sessionStorage.getItem(key) ?? String(Math.random());
  /** @param {boolean} isKept */
  function keepName(isKept) {
    try {
      if (isKept) sessionStorage.setItem(key, name);
      else sessionStorage.removeItem(key);
    } catch {
      // The storage is full, so the next page starts a Python of its own.
    }
  }
  // A copy of a tab gets a copy of its storage, so the name lies there only for frames to share,
  // and between one page and the next.
  keepName(IS_FRAME);
  const options = { type: /** @type {const} */ ("module"), name, extendedLifetime: true };
  /** @param {boolean} isSound */
  const leave = (isSound) => {
    if (!isSound || !IS_FRAME) keepName(isSound);
  };
  return { worker: new SharedWorker(address, options), leave };
}
