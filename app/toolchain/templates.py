"""The templates in static/templates."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from boundarylab.toolchain.tools import STATIC


def templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(STATIC / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
