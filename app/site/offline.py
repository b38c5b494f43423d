"""The service worker, which is told what makes up its release."""

from boundarylab.toolchain.assets import classic_script
from boundarylab.toolchain.tools import Files, digest


def service_worker(main: str, named: Files, assets: Files) -> bytes:
    """`named` are the files without a hash in their names. A page among them names `main`."""
    pages = {path for path, content in named.items() if main.encode() in content}
    release = {
        "id": digest(*named, *named.values()),
        "main": main,
        "pages": sorted(pages),
        "files": sorted(named.keys() - pages),
        "assets": {path: len(assets[path]) for path in sorted(assets)},
        "pagesSize": sum(map(len, named.values())),
    }
    return classic_script("offline/service-worker.js", RELEASE=release).encode()
