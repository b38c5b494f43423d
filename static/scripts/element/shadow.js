/**
 * Where a figure's display goes. The site's own pages come with the picture already there.
 * @param {HTMLElement} host
 */
export function figureRoot(host) {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  if (!shadow.querySelector(".root")) {
    shadow.innerHTML = `<style>${STYLES}</style><div class="root"><div class="body"></div></div>`;
  }
  return /** @type {HTMLElement} */ (shadow.querySelector(".root"));
}
