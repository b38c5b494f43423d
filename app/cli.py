"""The `boundarylab` command."""

import argparse
import sys
import threading
import webbrowser
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from boundarylab.site.builder import Base, built_site
from boundarylab.site.edition import edition, require_lessons
from boundarylab.site.preview import Preview, PreviewHandler
from boundarylab.site.publish import publish
from boundarylab.site.server import DEFAULT_PORT, SiteServer, site_server
from boundarylab.toolchain.tools import BuildError, files_in, say


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "build":
            _build(options.lessons, options.out, options.solutions)
        else:
            _serve(options)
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
        command.add_argument(
            "--no-solutions",
            dest="solutions",
            action="store_false",
            help="leave solutions and answers out of every lesson",
        )
    return parser


def _build(lessons: Path | None, out: Path, solutions: bool) -> None:
    if lessons is None:
        publish(files_in(built_site(solutions=solutions)), out)
    else:
        require_lessons(lessons, out)
        base = Base.kept(solutions=solutions)
        built = edition(base, lessons, solutions=solutions)
        publish(base.whole_site(built.named), out)
        print(built.listing, flush=True)
        for warning in built.warnings:
            say(warning)
    print(f"The site is in {out}" + ("" if solutions else ", without solutions"))


def _serve(options: argparse.Namespace) -> None:
    if options.lessons is None:
        with site_server(built_site(solutions=options.solutions), options.port) as server:
            _announce(server, open_browser=not options.no_browser)
            server.serve_forever()
        return
    require_lessons(options.lessons)
    base = Base.kept(solutions=options.solutions)
    preview = Preview(base, options.lessons, solutions=options.solutions)
    with site_server(partial(PreviewHandler, preview=preview), options.port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            _announce(server, open_browser=not options.no_browser)
            say(f"Save a file in {options.lessons}, and the open page follows.")
            preview.watch()
        finally:
            server.shutdown()


def _announce(server: SiteServer, *, open_browser: bool) -> None:
    address = f"http://127.0.0.1:{server.server_port}/"
    print(f"Boundary Lab is at {address}  (Ctrl+C stops it)", flush=True)
    if open_browser:
        webbrowser.open(address)
