// A tab claims the work that it shows, so that no other tab writes over it or deletes it.
// The browser drops a claim with its tab. It offers such locks only on HTTPS and on localhost.

const PREFIX = "boundarylab.work ";
let letGo = () => {};
/** @type {Promise<unknown>} */ let dropped = Promise.resolve();

/**
 * Give up the last claim, and make this one. False if another tab may have the work open.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function claim(id) {
  const last = release();
  const released = new Promise((resolve) => (letGo = () => resolve(null)));
  return new Promise((answer) => {
    if (!navigator.locks) return answer(false);
    /** @param {Lock | null} lock */
    const hold = (lock) => (answer(lock !== null), released);
    dropped = last
      .then(() => navigator.locks.request(PREFIX + id, { ifAvailable: true }, hold))
      .catch(() => answer(false));
  });
}

/** Resolves once the browser has dropped the claim. */
export function release() {
  letGo();
  return dropped;
}

/** The work that is open in any tab, this one included. */
export async function claimedIds() {
  const held = (await navigator.locks?.query())?.held ?? [];
  return held.map(({ name = "" }) => name.replace(PREFIX, ""));
}
