"""The scripts whose names outlast every release: other pages' way in, and the service worker."""

from functools import cache

from boundarylab.toolchain.assets import classic_script
from boundarylab.toolchain.tools import Files, digest


@cache
def loader() -> str:
    return classic_script("embed/loader.js", any_browser=True)


def entry_points(main: str) -> Files:
    """`main` is the path of this release's main script, which only latest.js names."""
    return {"embed.js": loader().encode(), "latest.js": f'import "./{main}";\n'.encode()}


def service_worker(main: str, named: Files, assets: Files) -> bytes:
    """It is told its release. `named` files have no hash in their names; pages name `main`."""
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
