// Keeps one whole release for use offline.
//
// A page names its assets by their hashes, so it can never get those of another release. Pages
// therefore come from the network when there is one, and assets from the cache when it has them.

const worker = /** @type {any} */ (globalThis);
const SITE = worker.registration.scope;
const ASSET_CACHE = `boundarylab assets ${SITE}`; // assets.js fills this one too
const PAGE_CACHES = `boundarylab pages ${SITE} `;
const PAGE_CACHE = PAGE_CACHES + RELEASE.id;
const ASSET_LIST = `${SITE}asset-list`;
const PATIENCE_MS = 4000;

/** @param {string} path */
const address = (path) => new URL(path, SITE).href;

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepRelease()));
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(dropOldReleases()),
);
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  const path = request.url.slice(SITE.length).split(/[?#]/)[0] || "index.html";
  if (path.startsWith("assets/")) event.respondWith(asset(request));
  else if (RELEASE.pages.includes(decodeURI(path))) event.respondWith(page(request, path));
});

async function keepRelease() {
  const assets = await caches.open(ASSET_CACHE);
  for (const path of RELEASE.assets) {
    if (!(await assets.match(address(path)))) {
      await assets
        .add(new Request(address(path), { cache: "force-cache" }))
        .catch(() => assets.add(new Request(address(path), { cache: "reload" })));
    }
  }
  const pages = await caches.open(PAGE_CACHE);
  await pages.addAll(
    RELEASE.pages.map((path) => new Request(address(path), { cache: "no-cache" })),
  );
  await refuseOtherReleases(pages);
  await pages.put(ASSET_LIST, Response.json(RELEASE.assets));
  await worker.skipWaiting();
}

/**
 * While a release is being uploaded, a host may still give pages of the one before. Failing here
 * leaves the old copy in use, and the next visit tries again.
 * @param {Cache} pages
 */
async function refuseOtherReleases(pages) {
  const main = RELEASE.assets.find((path) => path.startsWith("assets/main-")) ?? "";
  for (const path of RELEASE.pages.filter((name) => name.endsWith(".html"))) {
    const html = await (await pages.match(address(path), { ignoreVary: true }))?.text();
    if (!html?.includes(main)) throw new Error(`${path} is of another release.`);
  }
}

/** The last release's assets stay for one more round, since a page of it may still be open. */
async function dropOldReleases() {
  const wanted = new Set(RELEASE.assets.map(address));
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

/** @param {Request} request */
async function asset(request) {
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
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([
    fresh.then(
      (response) => (response.status < 500 ? response : copy),
      () => copy,
    ),
    late,
  ]);
}
