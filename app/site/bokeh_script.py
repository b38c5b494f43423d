"""BokehJS and Panel's script, cut down to the modules that our figures can reach.

Their bundles hold one function a module, which asks for others by number or by name. Loading all of
them would take most of a second in each page and frame.
"""

import json
import re

from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import BuildError

BUNDLES = (
    "bokeh/server/static/js/bokeh.min.js",
    "bokeh/server/static/js/bokeh-widgets.min.js",  # Panel's script needs these two
    "bokeh/server/static/js/bokeh-tables.min.js",
    "panel/dist/panel.min.js",
)
# The models that a document of ours can hold: see app/plots/canvas.py.
MODELS = (
    "models/glyphs/image_rgba",
    "models/glyphs/multi_line",
    "models/glyphs/patches",
    "models/glyphs/scatter",
    "models/mappers/linear_color_mapper",
    "models/plots/plot",
    "models/ranges/range1d",
    "models/reactive_esm",
    "models/renderers/glyph_renderer",
    "models/scales/linear_scale",
    "models/selections/interaction_policy",
    "models/selections/selection",
    "models/filters/all_indices",
    "models/sources/cds_view",
    "models/sources/column_data_source",
    "models/tools/toolbar",
    "models/transforms/customjs_transform",
)
# Only tooltips use this, and it would leave `sprintf` among a course page's globals.
UNWANTED = "core/util/templating"

_ENTRY = """function _(require,_,exports){
const {default_resolver, register_models} = require("base");
exports.default_resolver = default_resolver;
exports.version = require("version").version;
exports.logger = require("core/logging").logger;
exports.Document = require("document/index").Document;
exports.documents = require("document/index").documents;
exports.notices = require("models/ui/notifications").notifications_el.getRootNode().host;
exports.add_document_standalone = require("embed/standalone").add_document_standalone;
%s}"""
_TABLE = re.compile(r'(.*?\n)\([\[{]\n(.*)\n[\]}], "?\w+"?, (\{[^}]*\})', re.DOTALL)
_MODULE_START = re.compile(r'(?:^|,\n)(?:"?(\w+)"?: )?(?=function _\()')


def private_bokeh() -> bytes:
    """A module. Bokeh's loader attaches to `this`, which here is not `window`."""
    loader, modules, aliases = _read_bundles()
    for name in (*MODELS, UNWANTED):
        if aliases.get(name, name) not in modules:
            raise BuildError(
                f"BokehJS and Panel have no module {name}: bokeh_script.py must follow."
            )
    modules[aliases[UNWANTED]] = "function _(){}"
    modules["entry"] = _ENTRY % "".join(f'register_models(require("{name}"));' for name in MODELS)
    kept = _reachable("entry", modules, aliases)
    table = ",\n".join(f'"{key}": {modules[key]}' for key in sorted(kept))
    names = json.dumps({name: key for name, key in aliases.items() if key in kept})
    script = f'{loader}({{\n{table}\n}}, "entry", {names}, {{}});}});'
    # A plot that sees `visualViewport` listens to it for ever. canvases.js listens in its place.
    wrapped = f"const scope = {{}}, visualViewport = null;\n(function(){{{script}}}).call(scope);\n"
    return f"{wrapped}export default scope.Bokeh;\n".encode()


def _read_bundles() -> tuple[str, dict[str, str], dict[str, str]]:
    """Bokeh's loader, the code of every module by its key, and those keys by name."""
    loaders: list[str] = []
    modules: dict[str, str] = {}
    aliases: dict[str, str] = {}
    for bundle in BUNDLES:
        script = (downloads.wasm_packages() / bundle).read_text(encoding="utf-8")
        if not (layout := _TABLE.match(script)):
            raise BuildError(f"{bundle} is laid out in a new way, and bokeh_script.py must follow.")
        loader, table, names = layout.groups()
        pieces = _MODULE_START.split(table)[1:]
        for position, (key, code) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
            modules[key or str(position)] = code
        aliases = {name: str(key) for name, key in json.loads(names).items()} | aliases
        loaders.append(loader)
    return loaders[0], modules, aliases


def _reachable(entry: str, modules: dict[str, str], aliases: dict[str, str]) -> set[str]:
    # A call such as t(0) may be of another function. Nothing asks for Bokeh's own entry points.
    never = {aliases["main"], aliases["index"]}
    found, waiting = set(), [entry]
    while waiting:
        key = waiting.pop()
        if key in modules and key not in found and key not in never:
            found.add(key)
            require = re.split(r"[(,)]", modules[key], maxsplit=2)[1]
            calls = rf'(?<![\w.$]){re.escape(require)}\("?(?:@bokehjs/)?([\w/.-]+)"?\)'
            for name in re.findall(calls, modules[key]) if require else ():
                waiting.append(aliases.get(name) or aliases.get(f"{name}/index", name))
    return found
