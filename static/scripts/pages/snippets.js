// The three ways to hand out an arranged figure.

/**
 * @param {{site: string, widget: string, title: string, settings: Record<string, unknown>,
 *   hide: string, theme: string, height: number}} figure
 */
export function snippets({ site, widget, title, settings, hide, theme, height }) {
  const options = Object.entries({ hide, theme }).filter(([, value]) => value);
  const fields = [...Object.entries(settings), ...options].map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${name}=${encodeURIComponent(text).replaceAll("%2C", ",")}`;
  });
  const link = `${site}embed/${widget}.html${fields.length ? "#" : ""}${fields.join("&")}`;
  const given = Object.keys(settings).length ? ` settings='${escape(JSON.stringify(settings))}'` : "";
  const attributes = options.map(([name, value]) => ` ${name}="${value}"`).join("");
  return {
    "snippet-link": link,
    "snippet-frame":
      `<iframe src="${escape(link)}" title="${title}" width="100%" height="${height}" ` +
      `style="border: 0" allow="clipboard-write"></iframe>`,
    "snippet-element":
      `<script src="${site}embed.js"></script>\n` +
      `<boundary-lab widget="${widget}"${given}${attributes}></boundary-lab>`,
  };
}

/** For an attribute in single quotes, or one without double quotes in it. @param {string} text */
function escape(text) {
  return text.replaceAll("&", "&amp;").replaceAll("'", "&#39;").replaceAll("<", "&lt;");
}
