// How a page learns that a shared worker has crashed, which sends no message. The worker holds a
// lock, and the browser takes that back. There are such locks only on HTTPS and on localhost.

/** Firefox keeps neither a page for Back nor its worker, if that worker holds a lock. */
const MAY_LOCK = !!navigator.locks && !navigator.userAgent.includes("Firefox/");

/** @returns {Promise<string | undefined>} the name of a lock that is now held, if there can be one */
export function holdLifeline() {
  const name = `boundarylab.lifeline ${Math.random()}`;
  return new Promise((resolve) => {
    if (!MAY_LOCK) return resolve(undefined);
    const holdForEver = () => new Promise(() => resolve(name));
    navigator.locks.request(name, holdForEver).catch(() => resolve(undefined));
  });
}

/** @param {string | undefined} name */
export async function isCut(name) {
  if (!name) return false;
  const locks = await navigator.locks.query().catch(() => null);
  return !!locks?.held?.every((lock) => lock.name !== name);
}
