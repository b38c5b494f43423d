// What Python cannot do from a worker: save a file, use the clipboard, open a page.

import { ifLong } from "./long-links.js";
import { saveFile } from "./saving.js";

/** @import {Notice} from "./banner.js" */
/** @import {Effect} from "./types.js" */

const PNG_SCALE = 2;

/**
 * @param {Effect} effect
 * @param {string | null} site the address of the site's root; a notebook has none
 * @returns {Promise<Notice | undefined>}
 */
export async function perform({ kind, content, name }, site) {
  if (kind === "download") return void saveFile(name, content);
  if (kind === "png") return void saveFile(name, await rasterize(content), "image/png");
  if (kind === "copy") return copy(content, "Copied.");
  if (!site) return { text: "Links need the site. Save a file instead.", problem: true };
  const address = new URL(content, site).href;
  if (kind === "copy-link") {
    const caution = ifLong(address);
    return { ...(await copy(address, `Link copied. ${caution}`.trim())), stays: !!caution };
  }
  const tab = window.open(address, "_blank");
  if (!tab) return { text: "The new tab was blocked. Open this address:", copyable: address };
}

/** @param {string} text @param {string} confirmation */
async function copy(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    return { text: confirmation };
  } catch {
    return { text: "The clipboard is not open to this page. Copy from here:", copyable: text };
  }
}

/** @param {string} svg */
async function rasterize(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
