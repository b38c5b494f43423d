/** Copy and Share. */
import { SITE } from "../assets.js";
import { MAX_LINK_LENGTH } from "../packing.js";
import { make } from "../dom.js";
import { ifLong } from "../figure/long-links.js";
import { withinLimit } from "./limits.js";
import { fragmentFor } from "./link.js";

/**
 * Call it within the click: WebKit refuses the clipboard after an await, but takes a promise.
 * @param {string | Promise<string>} text
 * @returns {Promise<boolean>} Frames and plain http pages may have no clipboard.
 */
export async function copied(text) {
  try {
    if (typeof text === "string") await navigator.clipboard.writeText(text);
    else if (!("ClipboardItem" in window)) await navigator.clipboard.writeText(await text);
    else {
      const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    }
    return true;
  } catch {
    return false;
  }
}

/**
 * Copy a link to the code, with its files if they fit.
 * @param {Promise<{code: string, files: Promise<File[]>, remark: string}>} cell
 * @returns {Promise<(Node | string)[]>} What to tell the reader.
 */
export async function share(cell) {
  const made = cell.then(({ code, files }) => linkTo(code, files));
  const done = await copied(made.then(({ address }) => address));
  const { address, ofFiles } = await made;
  const link = make("a", { href: address, target: "_blank" }, "link");
  const remark = [(await cell).remark, ofFiles, ifLong(address)].filter(Boolean).join(" ");
  return done
    ? ["A ", link, ` to this code is copied. ${remark}`]
    : ["Copy the address of this ", link, `. ${remark}`];
}

/** @param {string} code @param {Promise<File[]>} fetching */
async function linkTo(code, fetching) {
  let ofFiles = "";
  const files = await fetching.catch(({ message }) => void (ofFiles = message));
  let fragment = await fragmentFor({ code, files: [] });
  if (files?.length) {
    const names = new Intl.ListFormat("en").format(files.map(({ name }) => name));
    const whole = await fragmentFor({ code, files });
    if (whole.length <= MAX_LINK_LENGTH && withinLimit(files)) {
      [fragment, ofFiles] = [whole, `Whoever has it can also read ${names}.`];
    } else ofFiles = `A link has no room for ${names}, which you will have to send with it.`;
  }
  return { address: `${SITE}embed/cell.html#${fragment}`, ofFiles };
}
