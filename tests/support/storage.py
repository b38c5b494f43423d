"""What a browser has stored: today's records, and what a release left behind."""

import json
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
# Its transaction waits for those that the page has begun.
_RECORDS = """() => new Promise((done) => (indexedDB.open("boundarylab.work").onsuccess = (e) => {
    const all = e.target.result.transaction("records").objectStore("records").getAll();
    all.onsuccess = () => done(all.result.filter((record) => record.kind));
    e.target.result.close();
}))"""
_FILL = """async ({ localStorage: entries, databases }) => {
    Object.assign(localStorage, entries);
    for (const { name, version, store, records } of databases) {
        const request = indexedDB.open(name, version);
        request.onupgradeneeded = () => {
            const made = request.result.createObjectStore(store);
            for (const [key, value] of records) {
                if (value?.bytes) value.bytes = new Uint8Array(value.bytes).buffer;
                made.put(value, key);
            }
        };
        await new Promise((done) => (request.onsuccess = () => done(request.result.close())));
    }
}"""


def sample(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def stored(page, *kinds):
    return [each for each in page.evaluate(_RECORDS) if not kinds or each["kind"] in kinds]


def leave_behind(page, host, entries=(), databases=()):
    """Fill localStorage and the databases as an earlier release did."""
    page.goto(host.page(""))
    page.evaluate(_FILL, {"localStorage": dict(entries), "databases": list(databases)})


def set_quota(page, host, size):
    """Before any write, since Chromium remembers for a while how much room it had."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": size})
