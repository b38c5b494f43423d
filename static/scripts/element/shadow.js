/** Where a figure's display goes. @param {HTMLElement} host */
export function figureRoot(host) {
  const shadow = pictureOf(host) ?? host.attachShadow({ mode: "open" });
  if (!shadow.querySelector(".root")) {
    shadow.innerHTML = `<style>${STYLES}</style><div class="root"><div class="body"></div></div>`;
  }
  return /** @type {HTMLElement} */ (shadow.querySelector(".root"));
}

/**
 * The site's own pages come with a figure's picture. It is still in its template if the page was
 * swapped in, or the browser is old.
 * @param {Element} host
 */
export function pictureOf(host) {
  const template = host.querySelector(":scope > template[shadowrootmode]");
  if (template instanceof HTMLTemplateElement) {
    (host.shadowRoot ?? host.attachShadow({ mode: "open" })).append(template.content);
    template.remove();
  }
  return host.shadowRoot;
}
