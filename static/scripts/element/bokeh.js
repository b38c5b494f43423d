// Shows a Panel component from the worker. All use of Panel's private scripts is here.

import { assetAddress } from "../assets.js";

/** @typedef {{json: string, buffers: Record<string, Uint8Array>}} Packet */
/** @typedef {{model: any, view: any}} Component */

/** @type {Promise<any> | null} */ let loading = null;
let attempts = 0;

/** Our own copy of BokehJS, which neither sees nor touches any other on the page. */
export function loadBokeh() {
  // A browser remembers that an import failed, so a retry needs a new address.
  loading ??= import(assetAddress("bokeh.js") + (attempts ? `#${attempts}` : "")).then(
    ({ default: Bokeh }) => adapt(Bokeh),
    () => {
      [loading, attempts] = [null, attempts + 1];
      throw new Error("The script that draws the plots could not be loaded.");
    },
  );
  return loading;
}

/** @type {WeakMap<object, (component: Component) => void>} by document */
const whenRendered = new WeakMap();

/** Panel would compile a component's script and run it through two globals. Ours is here already. @param {any} Bokeh */
function adapt(Bokeh) {
  Bokeh.logger.set_level("warn");
  const { default_resolver } = Bokeh.require("@bokehjs/base");
  const ReactiveESM = default_resolver.get("panel.models.esm.ReactiveESM");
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
 * @param {(component: Component) => void} onRender
 */
export async function showDocument(packet, holder, onRender) {
  const Bokeh = await loadBokeh();
  const { Document } = Bokeh.require("@bokehjs/document");
  const document = Document.from_json(JSON.parse(packet.json), undefined, buffersOf(packet));
  whenRendered.set(document, onRender);
  const { add_document_standalone } = Bokeh.require("@bokehjs/embed/standalone");
  const views = await add_document_standalone(document, holder);
  return {
    /** @param {Packet} patch */
    apply: (patch) =>
      document.apply_json_patch({ events: JSON.parse(patch.json) }, buffersOf(patch)),
    remove: () => views.clear(),
  };
}

/** @param {Packet} packet */
function buffersOf({ buffers }) {
  return new Map(Object.entries(buffers).map(([id, bytes]) => [id, bytes.buffer]));
}
