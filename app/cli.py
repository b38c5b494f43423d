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
from boundarylab.site.key import key_path, write_key
from boundarylab.site.preview import Preview, PreviewHandler
from boundarylab.site.publish import publish
from boundarylab.site.server import DEFAULT_PORT, SiteServer, site_server
from boundarylab.toolchain.tools import BuildError, files_in, say


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.command == "build":
            _build(options.lessons, options.out, options.solutions, options.key)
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
    build.add_argument(
        "--key",
        type=Path,
        metavar="FILE",
        help="where --no-solutions writes the key; default: beside the site, as site-key.json",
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


def _build(folder: Path | None, out: Path, solutions: bool, chosen_key: Path | None) -> None:
    if solutions and chosen_key:
        raise BuildError("--key goes with --no-solutions. Otherwise the key is in the pages.")
    if folder is not None:
        require_lessons(folder, out)
    key = None if solutions else key_path(out, chosen_key)
    if folder is None:
        publish(files_in(built_site(solutions=solutions)), out)
        lessons = Base.kept(solutions=solutions).course if key else []
    else:
        base = Base.kept(solutions=solutions)
        built = edition(base, folder, solutions=solutions)
        publish(base.whole_site(built.named), out)
        lessons = built.lessons
        print(built.listing, flush=True)
        for warning in built.warnings:
            say(warning)
    print(f"The site is in {out}" + ("" if solutions else ", without solutions"))
    if key:
        write_key(lessons, key)
        print(f"The key is in {key}. Give it to Collect, and do not publish or commit it.")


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
