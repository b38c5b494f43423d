"""The `boundarylab` command."""

import argparse
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from boundarylab.site.builder import built_site
from boundarylab.site.publish import publish
from boundarylab.site.server import DEFAULT_PORT, site_server
from boundarylab.site.tools import BuildError, files_in


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        site = built_site(options.lessons)
        if options.command == "build":
            publish(files_in(site), options.out)
            print(f"The site is in {options.out}")
        else:
            _serve(site, options.port, open_browser=not options.no_browser)
    except BuildError as error:
        print(f"boundarylab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="boundarylab", description="Build or serve the site.")
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="write the static site to a folder")
    build.add_argument(
        "--out", type=Path, default=Path("site"), metavar="DIR", help="default: site"
    )
    serve = commands.add_parser("serve", help="build if needed, and serve on this computer")
    serve.add_argument("--port", type=int, metavar="N", help=f"default: {DEFAULT_PORT}, if free")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    for command in (build, serve):
        command.add_argument(
            "--lessons", type=Path, metavar="DIR", help="add your Markdown lessons"
        )
    return parser


def _serve(site: Path, port: int | None, *, open_browser: bool) -> None:
    with site_server(site, port) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Boundary Lab is at {address}  (Ctrl+C stops it)", flush=True)
        if open_browser:
            webbrowser.open(address)
        server.serve_forever()
