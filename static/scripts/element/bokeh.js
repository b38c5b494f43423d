// Shows a Panel component from the worker. All use of Panel's private scripts is here.

import { importAsset } from "../assets.js";

/** @typedef {{json: string, buffers: Record<string, Uint8Array>}} Packet */
/** @typedef {{model: any, view: any}} Component */

/** @type {Promise<any> | null} */ let loading = null;

/** Our own copy of BokehJS, which neither sees nor touches any other on the page. */
export function loadBokeh() {
  loading ??= importAsset("bokeh.js", "draws the plots").then(({ default: Bokeh }) => adapt(Bokeh));
  loading.catch(() => (loading = null));
  return loading;
}

/** @type {WeakMap<object, (component: Component) => void>} by document */
const whenRendered = new WeakMap();

/** Panel would compile a component's script and run it through two globals. Ours is here already. @param {any} Bokeh */
function adapt(Bokeh) {
  Bokeh.logger.set_level("warn");
  const ReactiveESM = Bokeh.default_resolver.get("panel.models.esm.ReactiveESM");
  ReactiveESM.prototype.recompile = function () {
    const render = () => {
      const view = this.document.views_manager.get(this);
      whenRendered.get(this.document)?.({ model: view.model_proxy, view });
      view.after_rendered();
    };
    this.compiled = "";
    this.compiled_module = Promise.resolve({});
    this.render_module = Promise.resolve({ default: { render } });
  };
  return Bokeh;
}

/**
 * @param {Packet} packet a whole document
 * @param {HTMLElement} holder for the component's own element, which stays empty
 * @param {(patch: string) => Promise<Packet | undefined>} exchange gives Python's answer to a patch
 * @param {(component: Component) => void} onRender
 * @returns {Promise<() => void>} what removes it
 */
export async function showDocument(packet, holder, exchange, onRender) {
  const { Document, documents, notices, add_document_standalone } = await loadBokeh();
  const document = Document.from_json(JSON.parse(packet.json), undefined, buffersOf(packet));
  notices.remove(); // BokehJS has put it in the page's body, which it would keep for ever.
  let shown = true;
  whenRendered.set(document, onRender);
  // Only messages go to Python, which has no use for such properties as a plot's size in pixels.
  document.on_change(async (/** @type {any} */ event) => {
    if (event.msg_data?.event_name !== "data_event") return;
    const patch = await exchange(JSON.stringify(document.create_json_patch([event])));
    if (patch && shown) {
      document.apply_json_patch({ events: JSON.parse(patch.json) }, buffersOf(patch));
    }
  });
  const views = await add_document_standalone(document, holder);
  return () => {
    shown = false;
    views.clear();
    document.clear();
    documents.splice(documents.indexOf(document), 1);
  };
}

/** @param {Packet} packet */
function buffersOf({ buffers }) {
  return new Map(Object.entries(buffers).map(([id, bytes]) => [id, bytes.buffer]));
}
