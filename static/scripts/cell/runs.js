/**
 * A cell's runs, and its place among the cells that share its variables.
 *
 * To run a cell is to run its session from the top. Python says how many cells can be left out.
 */
import { button, make } from "../dom.js";
import { currentPage } from "../navigation/page.js";
import { digest, workDigest } from "../storage/identity.js";
import { byName } from "./files.js";
import { LiveFigure } from "./live.js";
import * as session from "./session.js";

/**
 * @typedef {object} Cell What a run needs of its <boundary-cell>.
 * @property {HTMLElement} element
 * @property {import("./editor.js").Editor} editor
 * @property {import("./output.js").Output} output
 * @property {import("./files.js").Files} files
 * @property {import("./autosave.js").Autosave} autosave
 * @property {() => Promise<import("./source.js").Source>} source Resolves once the cell has opened.
 * @property {(status: "running" | "idle", ...message: (Node | string)[]) => void} setStatus
 * @property {() => void} announce
 */

const STAGES = {
  waiting: "Waiting for another cell.",
  waking: "Waking Python…",
  running: "Running…",
};
const EDITED = "Out of date: the code or its files have changed since this ran.";
const OVERTAKEN = "Out of date: a cell above has changed, or has run again.";

/** @type {WeakMap<Element, Runs>} */
const runsOf = new WeakMap();
/** @type {Set<Runs>} Those of the cells that are on the page. */
const connected = new Set();
let isRedrawDue = false;

export class Runs {
  /** Above the editor: which cell this is, and which it follows. */
  heading = make("p", { class: "place", hidden: "" });
  /** Above output that is out of date. */
  caveat = make("p", { class: "caveat", hidden: "" });
  #verdict = make("span");
  #cell;
  /** Python outlives a page. Neither another page nor a later visit may find this one's variables. */
  #place = currentPage.place;
  #id = Math.random();
  /** @type {session.Run | null} The one that the reader asked of this cell. */
  #asked = null;
  /** @type {session.Run | null} The one that is at this cell now, perhaps for a cell below. */
  #current = null;
  /** @type {string[] | null} The state of each cell down to this one, when its output was made. */
  #basis = null;
  #isOvertaken = false;
  /** A state in which the reader let later cells run in spite of this one's error. */
  #excused = "";

  /** @param {Cell} cell */
  constructor(cell) {
    this.#cell = cell;
    runsOf.set(cell.element, this);
  }

  get isBusy() {
    return Boolean(this.#asked ?? this.#current);
  }

  /** @param {boolean} isOnPage */
  connect(isOnPage) {
    if (isOnPage) connected.add(this);
    else connected.delete(this);
    this.changed();
  }

  /** Call it after anything that may put some cell's output out of date. */
  changed() {
    if (isRedrawDue) return;
    isRedrawDue = true;
    queueMicrotask(() => {
      isRedrawDue = false;
      for (const runs of connected) runs.#redraw();
    });
  }

  start() {
    if (this.isBusy) return;
    const { output, setStatus } = this.#cell;
    this.#clear();
    /** @type {session.Run} */
    const run = {
      session: this.#session && `${this.#place} ${this.#session}`,
      steps: Promise.all(this.#chain().map((runs) => runs.#step(this, () => run))),
      progress: (stage) => {
        const interrupt = button("Interrupt it", () => session.stop());
        setStatus("running", STAGES[stage], ...(stage === "waiting" ? [" ", interrupt] : []));
      },
      loading: loadingMeter((...message) => setStatus("running", ...message)),
      show: (piece) => output.show(piece),
      finish: () => {
        this.#asked = null;
        if (this.#cell.element.getAttribute("status") === "running") this.#rest("");
      },
    };
    run.steps.catch(() => {}); // The session reports it, when the run has its turn.
    session.start((this.#asked = run));
  }

  stop() {
    for (const run of [this.#asked, this.#current]) if (run) session.stop(run);
    for (const figure of this.#cell.output.figures) figure.stop();
  }

  /** Its output is gone. */
  forget() {
    this.#basis = null;
    this.changed();
  }

  /** The code and files of the cells down to this one, as one cell that runs by itself. */
  async standalone() {
    const chain = this.#chain();
    await Promise.all(chain.map((runs) => runs.#cell.source()));
    const parts = chain.map((runs) => {
      const { code } = runs.#cell.editor;
      return chain.length > 1 ? `# %% Cell ${runs.#number}\n${code.trimEnd()}` : code;
    });
    const lists = Promise.all(chain.map((runs) => runs.#cell.files.all()));
    const files = lists.then((all) => [...byName(all.flat()).values()]);
    const remark = chain.length > 1 ? "It begins with the cells above that this one needs." : "";
    return { code: parts.join("\n\n"), files, remark };
  }

  /** Every cell of the page, and the prose between them. */
  async notebook() {
    const parts = this.#page().map(async (runs) => {
      const { element, editor, files, source } = runs.#cell;
      await source();
      const [session, mayFail] = [runs.#session, runs.#mayFail];
      return { element, session, mayFail, code: editor.code, files: await files.all() };
    });
    const [{ notebookOf }, all] = await Promise.all([import("./notebook.js"), Promise.all(parts)]);
    return notebookOf(all);
  }

  get #mayFail() {
    const isAllowed = this.#cell.element.getAttribute("errors") === "allowed";
    return isAllowed || this.#excused === this.#state;
  }

  get #session() {
    return this.#cell.element.getAttribute("session") ?? "";
  }

  get #number() {
    return this.#page().indexOf(this) + 1;
  }

  get #state() {
    return JSON.stringify([this.#cell.editor.code, this.#cell.files.stamp]);
  }

  /** @returns {Runs[]} */
  #page() {
    const { element } = this.#cell;
    const root = /** @type {ParentNode} */ (element.getRootNode());
    const cells = new Set([...root.querySelectorAll(element.localName), element]);
    return [...cells].flatMap((cell) => runsOf.get(cell) ?? []);
  }

  #members() {
    const name = this.#session;
    return name ? this.#page().filter((runs) => runs.#session === name) : [this];
  }

  /** The cells of its session, down to this one. */
  #chain() {
    const members = this.#members();
    return members.slice(0, members.indexOf(this) + 1);
  }

  /**
   * This cell's part in a run. Its check is only for a run that was asked of it.
   * @param {Runs} asker
   * @param {() => session.Run} run
   * @returns {Promise<session.Step>}
   */
  async #step(asker, run) {
    const { element, editor, output, autosave, files, setStatus } = this.#cell;
    const [source, given] = [await this.#cell.source(), await files.all()];
    const [{ code }, state, number] = [editor, this.#state, this.#number];
    const isAsked = asker === this;
    const name = this.#session ? `<cell ${number}>` : "<cell>";
    const mayFail = this.#mayFail;
    const check = isAsked ? source.check : "";
    const hideWanted = element.hasAttribute("data-hide-wanted");
    const key = digest([this.#id, name, state, mayFail]);
    let verdict = isAsked ? "" : `Ran for cell ${asker.#number}.`;
    if (!isAsked && source.check) verdict += " Press Run to check it.";
    let [failure, keepInPlace] = ["", () => {}];
    /** @type {object | undefined} */
    let after;
    return {
      task: { page: this.#place, key, name, code, mayFail, check, hideWanted },
      files: given,
      state,
      work: [autosave.id, workDigest(code === source.starter ? "" : code, files.attached)],
      begin: (steps) => {
        this.#current = run();
        if (!isAsked) keepInPlace = anchored(asker.#cell.element, element);
        this.#clear();
        this.#basis = steps.map((step) => step.state);
        if (this.#session) after = Object.fromEntries(steps.map((step) => step.work));
        for (const later of this.#members().slice(steps.length)) later.#isOvertaken = true;
        setStatus("running", STAGES.running);
        if (!isAsked) asker.#cell.setStatus("running", `Running cell ${number} first…`);
        else this.#noteExcused();
      },
      show: (piece) => {
        if (piece.kind === "mark") return this.#markAbove(piece);
        if (piece.kind === "replot") return output.replot(Number(piece.line), piece.text);
        if (piece.kind === "figure") return this.#showFigure(piece, name, code);
        output.show(piece);
        if (piece.kind === "error" || piece.text === "Stopped.") failure = piece.text;
        if (piece.kind === "passed" || piece.kind === "failed") {
          const detail = { code, passed: piece.kind === "passed" };
          // It is said beside Run too, since long output pushes it out of sight.
          verdict = detail.passed ? "Passed the check." : "Did not pass the check. See below.";
          autosave.noteCheck(code, detail.passed, piece.text);
          element.dispatchEvent(new CustomEvent("check", { bubbles: true, detail }));
        }
        if (piece.line && editor.code === code) editor.markFailing(piece.line);
      },
      finish: (blocks) => {
        this.#current = null;
        autosave.saveOutput(code, output.parts, after);
        if (blocks && !isAsked) asker.#sayBlocked(this, failure, state);
        if (this.#asked && !isAsked) this.#asked.progress("waiting");
        else this.#rest(verdict);
        if (!failure) this.#excused = "";
        keepInPlace();
      },
    };
  }

  /** @param {session.Piece} piece @param {string} name of the cell's code @param {string} code */
  #showFigure({ python, line, text }, name, code) {
    const { output, editor, setStatus } = this.#cell;
    let marked = 0;
    /** @type {import("./live.js").Cell} */
    const cell = {
      slow: (isSlow) => {
        if (this.isBusy) return;
        setStatus(isSlow ? "running" : "idle", isSlow ? "Redrawing the figure…" : this.#verdict);
      },
      mark: (fault) => {
        const failing = fault?.file === name && editor.code === code ? fault.line : 0;
        if (failing !== marked) editor.markFailing((marked = failing));
      },
      restart: () => this.start(),
    };
    if (python) output.showFigure(new LiveFigure(python, Number(line), text, cell));
  }

  #clear() {
    const { output, editor } = this.#cell;
    // Until the new output comes, the old one's room is kept, so the page does not jump.
    output.element.style.minHeight = `${output.element.offsetHeight}px`;
    output.clear();
    editor.markFailing(0);
    [this.#basis, this.#isOvertaken] = [null, false];
    this.changed();
  }

  /** @param {string} verdict */
  #rest(verdict) {
    const { output, setStatus, announce } = this.#cell;
    output.element.style.minHeight = "";
    this.#verdict.textContent =
      verdict || (output.element.hasChildNodes() ? "" : "Done, with no output.");
    setStatus("idle", this.#verdict);
    this.changed();
    announce();
  }

  /** @param {Runs} earlier @param {string} failure Its traceback, if any. @param {string} state */
  #sayBlocked(earlier, failure, state) {
    const [{ output, autosave }, number] = [this.#cell, earlier.#number];
    [this.#basis, this.#isOvertaken] = [this.#chain().map((runs) => runs.#state), false];
    autosave.saveOutput("", []);
    const cause = /^[\w.]+(Error|Exception|Interrupt)\b.*/m.exec(failure)?.[0] ?? failure;
    const text = `This cell has not run, because cell ${number} did not reach its end.\n${cause}`;
    if (failure === "Stopped.")
      return output.show({ kind: "note", text: `Stopped in cell ${number}.` });
    output.show({ kind: "error", text: text.trim() });
    const goThere = button(`Go to cell ${number}`, () => {
      earlier.#cell.editor.focus();
      earlier.#cell.element.scrollIntoView({ block: "center" });
    });
    const goOn = button("Run anyway", () => ((earlier.#excused = state), this.start()));
    output.offer(goThere, goOn);
  }

  #noteExcused() {
    const numbers = this.#chain().flatMap((runs) =>
      runs !== this && runs.#excused === runs.#state ? runs.#number : [],
    );
    const lines = numbers.map(
      (n) => `Cell ${n} stopped with an error, so this lacks the rest of it.`,
    );
    if (lines.length) this.#cell.output.show({ kind: "note", text: lines.join("\n") });
  }

  /** An error that arose in a function from a cell above. @param {session.Piece} piece */
  #markAbove({ text, line = 0 }) {
    const chain = this.#chain();
    const place = chain.findIndex((runs) => text === `<cell ${runs.#number}>`);
    const above = chain[place];
    if (above && this.#basis?.[place] === above.#state) above.#cell.editor.markFailing(line);
  }

  #redraw() {
    const [{ element, output }, members] = [this.#cell, this.#members()];
    const place = members.indexOf(this);
    const link = place
      ? `continues from cell ${members[place - 1].#number}`
      : "later cells use its variables";
    write(this.heading, members.length > 1 ? `Cell ${this.#number}: ${link}` : "");

    const basis = output.element.hasChildNodes() ? this.#basis : null;
    const now = basis ? members.slice(0, place + 1).map((runs) => runs.#state) : [];
    const isEdited = basis && basis.at(-1) !== now.at(-1);
    const isOvertaken = basis && (this.#isOvertaken || basis.join() !== now.join());
    write(this.caveat, isEdited ? EDITED : isOvertaken ? OVERTAKEN : "");
    this.#verdict.hidden = !this.caveat.hidden;
    element.toggleAttribute("outdated", !this.caveat.hidden);
    output.element.ariaLabel = this.caveat.hidden ? "Output" : "Output, out of date";
  }
}

/** @param {(...message: (Node | string)[]) => void} say @returns {session.Run["loading"]} */
function loadingMeter(say) {
  const [bar, words] = [make("progress", { "aria-label": "Loading" }), make("span")];
  // A screen reader says what is loading once, and is not read each new amount.
  const meter = make("span", { class: "meter", "aria-live": "off" }, bar, words);
  return ({ text, amount, progress }) => {
    if (!meter.isConnected) say(text, " ", meter);
    [bar.value, words.textContent] = [progress, amount];
  };
}

/**
 * Gives a function that scrolls `below` back to where it is now, if only `above` has moved it.
 * @param {HTMLElement} below @param {HTMLElement} above
 */
function anchored(below, above) {
  const [{ top, bottom }, height] = [below.getBoundingClientRect(), above.offsetHeight];
  return () => {
    const moved = below.getBoundingClientRect().top - top;
    const wasInView = bottom > 0 && top < innerHeight;
    if (wasInView && Math.abs(moved - (above.offsetHeight - height)) < 2) {
      scrollBy({ top: moved, behavior: "instant" });
    }
  };
}

/** @param {HTMLElement} line @param {string} text */
function write(line, text) {
  if (line.textContent !== text) line.textContent = text;
  line.hidden = !text;
}
