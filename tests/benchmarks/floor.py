"""Serves and opens the floor, the baseline for the time from an input to its paint."""

from contextlib import contextmanager
from pathlib import Path

import panel

from benchmarks.plain_bundle import plain_archives
from boundarylab.site.bokeh_script import BUNDLES
from boundarylab.toolchain import downloads
from boundarylab.toolchain.assets import Assets
from support.browsers import watched_page
from support.hosting import hosted

HERE = Path(__file__).parent
PAGE = """<div id="app"></div><script>
const worker = new Worker("floor-worker.js", { type: "module" });
let doc, applying = false;
worker.onmessage = async ({ data }) => {
  if (data.docs) {
    const [item] = JSON.parse(data.items);
    item.roots = Object.fromEntries(item.root_ids.map((id) => [id, "app"]));
    await Bokeh.embed.embed_items(JSON.parse(data.docs), [item]);
    doc = Bokeh.documents[0];
    doc.on_change((event) => {
      if (!applying) worker.postMessage({ patch: doc.create_json_patch([event]) });
    });
    worker.postMessage({});
  } else if (data.linked) {
    window.slider = [...doc.all_models].find((model) => model.type.endsWith("Slider"));
  } else {
    applying = true;
    doc.apply_json_patch(data.patch, data.buffers);
    applying = false;
  }
};
</script>"""


@contextmanager
def floor_page(browser, init_script):
    assets = Assets()
    assets.add_scripts({"worker": str(HERE / "floor-worker.js")}, splitting=False)
    scripts = {Path(name).name: (downloads.wasm_packages() / name).read_bytes() for name in BUNDLES}
    with hosted() as host, watched_page(browser, [host.origin]) as page:
        host.pages = plain_archives() | scripts | {
            "python.wasm": (downloads.node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes(),
            "floor-worker.js": assets.files[assets.path("worker.js")],
            "floor_app.py": (HERE / "floor_app.py").read_bytes(),
        }  # fmt: skip
        page.route("https://**", _from_installed_panel)
        page.add_init_script(init_script)
        page.goto(host.page("".join(f'<script src="{name}"></script>' for name in scripts) + PAGE))
        page.wait_for_function("window.slider", timeout=180_000)
        yield page


def _from_installed_panel(route):
    """Stock Panel asks a CDN for its styles."""
    name = route.request.url.partition("/dist/")[2].partition("?")[0]
    route.fulfill(path=Path(panel.__file__).parent / "dist" / name)
