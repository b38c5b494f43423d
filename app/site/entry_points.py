"""The scripts by which other people's pages come in. Their names outlast every release."""

from functools import cache

from boundarylab.toolchain.assets import classic_script
from boundarylab.toolchain.tools import Files


@cache
def loader() -> str:
    return classic_script("embed/loader.js", any_browser=True)


def entry_points(main: str) -> Files:
    """`main` is the path of this release's main script, which only latest.js names."""
    return {"embed.js": loader().encode(), "latest.js": f'import "./{main}";\n'.encode()}
