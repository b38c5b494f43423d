// Stands in for the service worker under `serve --lessons`, where a kept copy could only be stale.
// It takes the place of one that an earlier `serve` left on this port, and then leaves.

const standIn = /** @type {any} */ (globalThis);
standIn.addEventListener("install", () => standIn.skipWaiting());
standIn.addEventListener("activate", () => standIn.registration.unregister());
