// Keeps one whole release for use offline, but for the packages, which assets.js adds when it has
// fetched them.
//
// A page names its assets by their hashes, so it can never get those of another release. Pages
// therefore come from the network when there is one, and assets from the cache when it has them.

import {
  assetCacheOf,
  download,
  isPackage,
  keptCopy,
  leaveRoomForWork,
  makeRoom,
} from "../downloads.js";

const worker = /** @type {any} */ (globalThis);
const SITE = worker.registration.scope;
const ASSET_CACHE = assetCacheOf(SITE); // assets.js fills this one too
const PAGE_CACHES = `boundarylab pages ${SITE} `;
const PAGE_CACHE = PAGE_CACHES + RELEASE.id;
const ASSET_LIST = `${SITE}asset-list`;
const ASSET_PATHS = Object.keys(RELEASE.assets);
const ALWAYS_KEPT = ASSET_PATHS.filter((path) => !isPackage(path));
const PATIENCE_MS = 4000;

/** Whether something else has taken the site's place on the host. */
let replaced = false;
/** @type {Promise<unknown> | null} */ let mending = null;

/** @param {string} path */
const address = (path) => SITE + path.split("/").map(encodeURIComponent).join("/");

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
// Any site on this origin can delete our caches, so each page asks for this once it is idle.
worker.addEventListener("message", (/** @type {any} */ event) => {
  mending ??= keepWhatIsMissing()
    .catch(() => {}) // the next page asks again
    .finally(() => (mending = null));
  event.waitUntil(mending);
});
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(dropOldReleases()),
);
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  if (request.mode === "navigate") event.waitUntil(leaveIfReplaced());
  const asked = decodeURIComponent(request.url.slice(SITE.length).split(/[?#]/)[0]);
  // Many hosts let an address leave out ".html".
  const path = [asked, `${asked || "index"}.html`].find(
    (name) => RELEASE.pages.includes(name) || RELEASE.files.includes(name),
  );
  if (path) event.respondWith(page(request, path));
  else if (Object.hasOwn(RELEASE.assets, asked)) event.respondWith(asset(request, asked));
  else if (asked.startsWith("assets/")) event.respondWith(assetOfAnotherRelease(request));
});

async function install() {
  const assets = await caches.open(ASSET_CACHE);
  for (const path of ALWAYS_KEPT) await keptCopy(assets, address(path)); // drops a damaged one
  await keepWhatIsMissing();
  await worker.skipWaiting();
}

async function keepWhatIsMissing() {
  const assets = await caches.open(ASSET_CACHE);
  const kept = new Set((await assets.keys()).map(({ url }) => url));
  const missing = ALWAYS_KEPT.filter((path) => !kept.has(address(path)));
  const hasPages = !!(await caches.match(ASSET_LIST, { cacheName: PAGE_CACHE }));
  if (hasPages && !missing.length) return;
  const size = missing.reduce((sum, path) => sum + RELEASE.assets[path], 0);
  try {
    if (!(await makeRoom(assets, size + (hasPages ? 0 : RELEASE.pagesSize)))) {
      throw new Error("This browser has no room for an offline copy.");
    }
    for (const url of missing.map(address)) await assets.put(url, (await download(url)).response);
    if (hasPages) return;
    const pages = await caches.open(PAGE_CACHE);
    await Promise.all([...RELEASE.pages, ...RELEASE.files].map((path) => keepPage(pages, path)));
    await pages.put(ASSET_LIST, new Response(JSON.stringify(ASSET_PATHS)));
  } finally {
    await leaveRoomForWork(assets);
  }
}

/**
 * While a release is being uploaded, a host may still give pages of the one before. Failing here
 * leaves the old copy in use, and the next visit tries again. But a lesson's file that the host
 * will not serve does not work online either, and is no reason to keep nothing.
 * @param {Cache} pages
 * @param {string} path
 */
async function keepPage(pages, path) {
  const response = await fetch(address(path), { cache: "no-cache" });
  if (RELEASE.pages.includes(path)) {
    const text = await response.clone().text();
    if (!text.includes(RELEASE.main)) throw new Error(`${path} is not of this release.`);
  }
  if (response.status >= 500) throw new Error(`The host failed to give ${path}.`);
  if (response.ok) await pages.put(address(path), response);
}

/**
 * A browser keeps a service worker whose script has gone. This one would then answer for whatever
 * is served here next, as happens on a port of localhost.
 */
async function leaveIfReplaced() {
  const answer = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  if (!answer) return;
  // Some servers answer every address with a page. A redirect may only be asking for a login.
  const isOther = answer.ok && !answer.redirected && !(await answer.text()).includes("boundarylab");
  if (answer.status !== 404 && !isOther) return;
  replaced = true;
  await worker.registration.unregister();
  for (const name of await caches.keys()) {
    if (name === ASSET_CACHE || name.startsWith(PAGE_CACHES)) await caches.delete(name);
  }
}

/** The last release's assets stay for one more round, since a page of it may still be open. */
async function dropOldReleases() {
  const wanted = new Set(ASSET_PATHS.map(address));
  for (const name of await caches.keys()) {
    if (!name.startsWith(PAGE_CACHES) || name === PAGE_CACHE) continue;
    const list = await caches.match(ASSET_LIST, { cacheName: name });
    for (const path of (await list?.json()) ?? []) wanted.add(address(path));
    await caches.delete(name);
  }
  const assets = await caches.open(ASSET_CACHE);
  for (const request of await assets.keys()) {
    if (!wanted.has(request.url)) await assets.delete(request);
  }
  await worker.clients.claim();
}

/** @param {Request} request @param {string} path */
async function asset(request, path) {
  if (replaced) return fetch(request);
  const kept = await keptCopy(await caches.open(ASSET_CACHE), address(path));
  if (kept) return kept.response;
  // A script or a font has nobody else to check it. What assets.js asks for must come in pieces.
  return request.destination ? (await download(address(path))).response : fetch(request);
}

/** @param {Request} request */
async function assetOfAnotherRelease(request) {
  const kept = await caches.match(request.url, { cacheName: ASSET_CACHE, ignoreVary: true });
  return kept ?? fetch(request);
}

/** @param {Request} request @param {string} path */
async function page(request, path) {
  const kept = await caches.match(address(path), { cacheName: PAGE_CACHE, ignoreVary: true });
  // Checked with the host, since a stale page from the browser's cache may name deleted assets.
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  // A browser refuses a redirected response here, which hosts that drop ".html" would leave us.
  const copy = new Response(kept.body, kept);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const answer = await Promise.race([fresh.catch(() => null), late]);
  return replaced || (answer && answer.status < 500) ? fresh : copy;
}
