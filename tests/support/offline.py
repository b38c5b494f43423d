"""Scripts that ask a page about its offline copy."""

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
