"""Asks a page about its offline copy."""

from support.browsers import eventually

KEPT = """async () => {
    const kept = {};
    for (const name of await caches.keys()) {
        kept[name] = (await (await caches.open(name)).keys()).map((request) => request.url);
    }
    return kept;
}"""
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    let worker; // one that fails to install may be gone by the time that `update` resolves
    registration.onupdatefound = () => (worker = registration.installing);
    await registration.update();
    worker ??= registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
        await new Promise((resume) => (worker.onstatechange = resume));
    }
    return worker.state;
}"""
IN_CHARGE = "navigator.serviceWorker.controller?.state === 'activated'"


def updated(page):
    """Look for a new service worker, and give the state in which it ends.

    One that has installed takes over when the old one stops. A request at that very moment starts
    the old one again, and Chromium lets none fall idle while Playwright is attached to it.
    """
    session, states = page.context.new_cdp_session(page), {}

    def note(event):
        states.update({each["versionId"]: each["status"] for each in event["versions"]})

    def outcome():
        for version in [version for version, state in states.items() if state == "activated"]:
            if "installed" in states.values():
                session.send("ServiceWorker.stopWorker", {"versionId": version})
        return page.evaluate("window.outcome")

    session.on("ServiceWorker.workerVersionUpdated", note)
    session.send("ServiceWorker.enable")
    page.evaluate(f"window.outcome = null; void ({UPDATE})().then((state) => (outcome = state))")
    return eventually(outcome)
