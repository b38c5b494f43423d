// A course page's end of the messages that embed/frame.js answers.

const HELLO_EVERY_MS = 200;
let lastId = 0;

/** Give each of our frames the height that it asks for. */
export function resizeFrames() {
  addEventListener("message", ({ source, data }) => {
    if (data?.subject !== "boundarylab.height") return;
    for (const frame of document.querySelectorAll("iframe:not([data-fixed-height])")) {
      if (frame instanceof HTMLIFrameElement && frame.contentWindow === source) {
        const border = frame.offsetHeight - frame.clientHeight;
        const included = getComputedStyle(frame).boxSizing === "border-box";
        frame.style.height = `${Number(data.height) + (included ? border : 0)}px`;
      }
    }
  });
  // Frames that loaded before this script have already said.
  for (const frame of document.querySelectorAll("iframe")) {
    if (!/\/embed\/[\w-]+\.html/.test(frame.src)) continue;
    frame.contentWindow?.postMessage({ subject: "boundarylab.measure" }, "*");
  }
}

/**
 * The figure or cell in a frame, with the element's own `set`, `get` and `change` event.
 * @param {HTMLIFrameElement} frame
 */
export function connect(frame) {
  /** @type {Map<unknown, {resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
  const pending = new Map();
  const figure = new EventTarget();
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data?.subject === "boundarylab.change") {
      figure.dispatchEvent(new CustomEvent("change", { detail: data.detail }));
    } else if (data?.subject === "boundarylab.reply") {
      if (data.error) pending.get(data.id)?.reject(new Error(data.error));
      else pending.get(data.id)?.resolve(data.result);
      pending.delete(data.id);
    }
  });

  /** A sandboxed frame has no origin to name. @param {object} message */
  const post = (message) => frame.contentWindow?.postMessage(message, "*");
  /** @param {string} verb @param {object} [settings] */
  const ask = (verb, settings, id = ++lastId) =>
    new Promise((resolve, reject) => {
      pending.set(id, { resolve, reject });
      post({ subject: `boundarylab.${verb}`, id, settings });
    });

  // The frame may not have loaded yet, and forgets its listener when it loads again.
  const id = ++lastId;
  const listen = () => post({ subject: "boundarylab.listen", id });
  const hello = setInterval(listen, HELLO_EVERY_MS);
  const ready = ask("listen", undefined, id).then(() => clearInterval(hello));
  frame.addEventListener("load", listen);

  return Object.assign(figure, {
    /** @param {object} settings */
    set: (settings) => ready.then(() => ask("set", settings)),
    get: () => ready.then(() => ask("get")),
  });
}
