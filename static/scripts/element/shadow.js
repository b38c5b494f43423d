/**
 * Where a figure's display goes. The site's own pages come with the picture already there.
 * @param {HTMLElement} host
 */
export function figureRoot(host) {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  // Only a page that the browser loads itself has this taken out of its template.
  const picture = host.querySelector(":scope > template[shadowrootmode]");
  if (picture instanceof HTMLTemplateElement) shadow.append(picture.content);
  picture?.remove();
  if (!shadow.querySelector(".root")) {
    shadow.innerHTML = `<style>${STYLES}</style><div class="root"><div class="body"></div></div>`;
  }
  return /** @type {HTMLElement} */ (shadow.querySelector(".root"));
}
