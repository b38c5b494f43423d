// Places Bokeh's plots in a figure. It uses private parts of BokehJS, whose version is pinned.

export class Canvases {
  /** @type {any[]} */ #views = [];
  #root;
  #model;
  #view;
  #dark = false;

  /**
   * @param {HTMLElement} root @param {any} model Panel's proxy @param {any} view Panel's view
   * @param {AbortSignal} signal A view can outlive its figure, and must not hold on to the page.
   */
  constructor(root, model, view, signal) {
    this.#root = root;
    this.#model = model;
    this.#view = view;
    this.#placeNew();
    this.followTheme();
    // Python makes a plot when a view first has it.
    const showNew = () => this.#showNew();
    view.on_child_render("plots", showNew);
    signal.addEventListener("abort", () => view.remove_on_child_render("plots", showNew));
    addEventListener("beforeprint", () => this.#paintForPrint(), { signal });
    addEventListener("afterprint", () => this.followTheme(), { signal });
    visualViewport?.addEventListener("resize", () => this.#followZoom(), { signal });
  }

  #showNew() {
    this.#placeNew();
    this.#view.update_layout();
    this.#view.render_children();
  }

  get #isBehind() {
    return this.#views.length < this.#model.plots.length;
  }

  #placeNew() {
    const places = this.#root.querySelectorAll(".canvas");
    for (const element of this.#model.get_child("plots").slice(this.#views.length)) {
      if (!element) return; // its view is still being made
      const index = this.#views.length;
      if (!places[index]) return; // a slow first drawing has sent no HTML yet
      const view = (this.#views[index] = this.#view.get_child_view(this.#model.plots[index]));
      places[index].querySelector(":scope > div")?.remove();
      places[index].append(element);
      const canvas = view.canvas_view;
      // Bokeh turns smoothing off for each image, which would show the grid of the shading.
      Object.defineProperty(canvas.primary.ctx, "imageSmoothingEnabled", { set() {} });
      // It also clears from half a pixel in, which leaves old paint along the top and the left.
      for (const layer of [canvas.primary, canvas.overlays]) {
        layer.clear = () =>
          layer.ctx.clearRect(-1, -1, layer.bbox.width + 2, layer.bbox.height + 2);
      }
    }
  }

  /** @param {boolean} [dark] by default, whether the figure's text is light */
  followTheme(dark = Number(getComputedStyle(this.#root).color.match(/\d+/)?.[0]) > 128) {
    if (dark === this.#dark) return;
    this.#dark = dark;
    const [mapper] = this.#model.plots[0].tags;
    mapper.setv({ palette: mapper.tags[Number(dark)] }, { sync: false });
  }

  #followZoom() {
    for (const view of this.#views) if (view.canvas_view.resize()) view.request_repaint();
  }

  /** Paper is white, and a page is printed before Bokeh would next paint. */
  async #paintForPrint() {
    this.followTheme(false);
    for (const view of this.#views) {
      await Promise.all(view.computed_renderer_views.map((/** @type {any} */ r) => r.set_data?.()));
      view.invalidate_painters("everything");
      view.repaint();
    }
  }

  /** Resolves when the latest data is on the canvases. */
  async painted() {
    // Bokeh takes in new data through promises, and only then asks for a paint.
    await new Promise((resume) => setTimeout(resume));
    if (this.#isBehind) await this.#view.update_children();
    if (this.#isBehind) this.#showNew();
    // A frame holds only an empty element for each layer. Every paint rewrites their style sheets,
    // which would have the page laid out again for each plot.
    for (const view of this.#views) view.frame_view.el.remove();
    // A hidden or busy page is given no frame to paint in, and must not keep `set` waiting.
    const late = new Promise((resume) => setTimeout(resume, 500, true));
    const ready = Promise.all(this.#views.map((view) => view.ready)).then(() => false);
    if (await Promise.race([ready, late])) for (const view of this.#views) view.repaint();
  }
}
