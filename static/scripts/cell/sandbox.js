/**
 * One Python, kept away from the page: a worker made from a data: URL, inside a sandboxed frame.
 *
 * Both have opaque origins, so there is no storage. The worker inherits the frame's policy, so
 * there is no network either, and no request can carry the learner's cookies.
 */
import { fetchAsset, SHARED_ARCHIVES } from "../assets.js";
import { HAS_PACKAGES, Supplier } from "../worker/supplier.js";
import { withinLimit } from "./limits.js";

/**
 * @typedef {object} OutputPart One piece of a run's output.
 * @property {string} kind
 * @property {string} text
 * @property {number} [line] The learner's line that it is about.
 * @property {Uint8Array<ArrayBuffer>} [bytes] A file's content.
 * @property {Sandbox} [python] Where a live figure runs. Its `line` is then its key there.
 */

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src data:";
// The script is evaluated, since WebKit lets such a worker import no blob: URL.
const WORKER = `onmessage = ({ data, ports }) => {
  onmessage = null;
  new Function("PORT", '"use strict";' + new TextDecoder().decode(data))(ports[0]);
}`;
const FRAME = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>
onmessage = ({ source, data, ports }) => {
  if (source !== parent || !ports.length) return;
  onmessage = null;
  self.worker = new Worker("data:text/javascript,${encodeURIComponent(WORKER)}", { type: "module" });
  worker.postMessage(data, [...ports]);
};
</script>`;

const LOAD_SECONDS = 20;
// Code can get round the caps in app/cell/output.py, so these back them up.
// Sizes are twice as large, because one of Python's characters can be two of JavaScript's.
const MAX = { printed: 110_000, reports: 12, reportSize: 21_000, plots: 50, plotSize: 3_000_000 };
const REPORTS = ["value", "note", "advice", "error", "passed", "failed", "mark"];
const ENDINGS = new Map([
  ["broken", "Python crashed. The next Run has a clean one."],
  [
    "overflowed",
    "RecursionError: the calls went deeper than this browser allows.\n" +
      "A function keeps calling itself. Does it have a case in which it stops? If so, use a loop.",
  ],
]);
const UNRULY = "The code sent the page more than output, so its Python was ended.";

/** @returns {(piece: OutputPart) => boolean} Whether one more piece is within what a run may send. */
function allowance() {
  let [printed, reports, plots, replots] = [0, 0, 0, 0];
  /** @type {{size: number}[]} */
  const files = [];
  return ({ kind, text, bytes }) => {
    if (kind === "stdout" || kind === "stderr") return (printed += text.length || 1) <= MAX.printed;
    const fits = text.length <= MAX.plotSize;
    if (kind === "plot" || kind === "figure") return ++plots <= MAX.plots && fits;
    if (kind === "replot") return ++replots <= plots && fits;
    if (text.length > MAX.reportSize) return false;
    if (kind === "file" && bytes instanceof Uint8Array) {
      files.push({ size: bytes.length });
      return withinLimit(files);
    }
    return REPORTS.includes(kind) && ++reports <= MAX.reports;
  };
}

export class Sandbox {
  /** Whether it has run any code. */
  used = false;
  #life = new AbortController();
  life = this.#life.signal;
  #frame = document.createElement("iframe");
  #channel = new MessageChannel();
  /** @type {{hear: (piece: OutputPart) => void, fail: (error: Error) => void} | null} */
  #waiting = null;
  /** Its `supply` gives Python what some code needs, and need not wait for `ready`. */
  supplier = new Supplier((name, bytes) => this.#give(name, bytes), ["rest.zip"]);

  /** @param {boolean} warm Import NumPy too, as nobody is waiting yet. */
  constructor(warm) {
    this.#channel.port1.onmessage = ({ data }) => {
      const sound = typeof data?.kind === "string" && typeof data.text === "string";
      if (sound && this.#waiting) this.#waiting.hear(data);
      else this.end(UNRULY);
    };
    /** Resolves when it can run code. */
    this.ready = this.#start(warm);
    this.ready.catch(() => this.end());
  }

  get ended() {
    return this.life.aborted;
  }

  /**
   * Take a session back to where the cells with these keys have run, or the first few of them.
   * @param {string} session
   * @param {string[]} keys
   * @returns {Promise<number>} How many have.
   */
  async resume(session, keys) {
    this.#channel.port1.postMessage({ session, keys });
    const { line } = await this.#reply(["done"]);
    return keys.findIndex((_, index) => index + 1 === line) + 1;
  }

  /**
   * Resolves when the code has run, and rejects if Python ends first.
   * @param {import("./workspaces.js").Task & {files: File[]}} task
   * @param {(piece: OutputPart) => void} show
   * @returns {Promise<boolean>} Whether the next cell of its session can follow.
   */
  async run({ files, ...task }, show) {
    this.used = true;
    const allows = allowance();
    const contents = await Promise.all(files.map((file) => file.arrayBuffer()));
    const given = files.map(({ name }, index) => ({ name, bytes: contents[index] }));
    this.#channel.port1.postMessage({ ...task, files: given }, contents);
    const { kind, line } = await this.#reply(["done", "spent"], (piece) =>
      allows(piece) ? show({ ...piece, python: this }) : this.#endFor(piece),
    );
    if (kind === "spent") this.end();
    return kind === "done" && line === 1;
  }

  /**
   * @param {number} figure
   * @param {string} inputs
   * @returns {Promise<string>} The figure's state after them.
   */
  async play(figure, inputs) {
    this.#channel.port1.postMessage({ figure, inputs });
    const { text } = await this.#reply(["state"]);
    if (text.length <= MAX.plotSize) return text;
    this.end();
    throw new Error(UNRULY);
  }

  /** Free a figure that has left the page. @param {number} figure */
  drop(figure) {
    this.#channel.port1.postMessage({ figure });
  }

  /** @param {string} archive @param {ArrayBuffer} bytes */
  #give(archive, bytes) {
    this.#channel.port1.postMessage({ archive, bytes }, [bytes]);
  }

  /** Removing the frame ends its worker, whatever that is doing. */
  end(reason = "") {
    this.#life.abort();
    this.#channel.port1.close();
    this.#frame.remove();
    this.#waiting?.fail(new Error(reason));
    this.#waiting = null;
  }

  /** Python has crashed, or has sent what it may not. @param {OutputPart} piece */
  #endFor = ({ kind }) => this.end(ENDINGS.get(kind) ?? UNRULY);

  /** @param {boolean} warm */
  async #start(warm) {
    const files = ["python.wasm", ...SHARED_ARCHIVES, "app-cell.bin"].map((name) =>
      fetchAsset(name),
    );
    const [, wasm, ...archives] = await Promise.all([this.#load(), ...files]);
    const runtime = { wasm, archives, warm, hasPackages: HAS_PACKAGES };
    this.#channel.port1.postMessage(runtime, [wasm, ...archives]);
    // Python starts while the modules that only some code imports are still on their way.
    const rest = fetchAsset("rest.zip").then((bytes) => this.#give("rest.zip", bytes));
    await Promise.all([rest, this.#reply(["ready"], ({ text }) => this.end(text))]);
  }

  async #load() {
    const frame = this.#frame;
    frame.setAttribute("sandbox", "allow-scripts");
    frame.style.setProperty("display", "none", "important");
    frame.title = "Python for code cells";
    frame.srcdoc = FRAME;
    const opened = new Promise((resolve) => frame.addEventListener("load", resolve));
    document.documentElement.append(frame); // A page may replace all that its body holds.
    const [script] = await Promise.all([fetchAsset("cell-worker.js"), opened]);
    frame.contentWindow?.postMessage(script, "*", [this.#channel.port2]);
    // A page's own security policy can block the frame's script, and nothing reports that.
    const blocked = () => this.end("this page or browser does not allow its worker.");
    const timer = setTimeout(blocked, LOAD_SECONDS * 1000);
    await this.#reply(["loaded"]).finally(() => clearTimeout(timer));
  }

  /**
   * The next piece of one of these kinds. Rejects if Python ends first.
   * @param {string[]} wanted
   * @param {(piece: OutputPart) => void} hearOther
   * @returns {Promise<OutputPart>}
   */
  #reply(wanted, hearOther = this.#endFor) {
    return new Promise((resolve, fail) => {
      if (this.ended) return fail(new Error("Stopped."));
      const hear = (/** @type {OutputPart} */ piece) => {
        if (!wanted.includes(piece.kind)) return hearOther(piece);
        this.#waiting = null;
        resolve(piece);
      };
      this.#waiting = { hear, fail };
    });
  }
}
