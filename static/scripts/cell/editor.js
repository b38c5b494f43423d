/** CodeMirror, set up for short Python. Its colours are in cell.css. */
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  selectAll,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  MatchDecorator,
} from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";

import { make } from "../dom.js";

/** @type {import("@codemirror/state").StateEffectType<number>} A line's number, or 0 for none. */
const failAt = StateEffect.define();
const failingLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(failAt))?.value;
    if (line === undefined) return docChanged ? Decoration.none : marks;
    if (!Number.isInteger(line) || line < 1 || line > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "failing" }).range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** On a phone lines wrap, and must not seem to leave their block. */
const indents = new MatchDecorator({
  regexp: /^ +/g,
  decorate(add, from, to) {
    add(
      from,
      from,
      Decoration.line({ attributes: { style: `--indent:${Math.min(to - from, 16)}` } }),
    );
  },
});

export class Editor {
  /** @type {EditorView | undefined} */ #made;
  #options;
  #history = new Compartment();

  /**
   * @param {ShadowRoot} root
   * @param {{run: () => void, leave: () => void, change: (typed: boolean) => void}} actions
   */
  constructor(root, { run, leave, change }) {
    /** @type {(key: string, act: () => void) => import("@codemirror/view").KeyBinding} */
    const bind = (key, act) => ({ key, run: () => (act(), true) });
    this.#options = {
      root,
      extensions: [
        keymap.of([
          ...["Shift-Enter", "Ctrl-Enter", "Mod-Enter"].map((key) => bind(key, run)),
          bind("Escape", leave),
          { key: "Tab", run: indentMore, shift: indentLess },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        // A file that is dropped on a cell is attached, and its text is not pasted.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        pythonLanguage,
        syntaxHighlighting(classHighlighter),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        this.#history.of(history()),
        lineNumbers(),
        highlightSpecialChars(),
        failingLine,
        EditorView.lineWrapping,
        EditorView.decorations.of((view) => indents.createDeco(view)),
        EditorView.contentAttributes.of({
          "aria-label": "Python code",
          "aria-describedby": "keys",
        }),
        EditorView.updateListener.of(({ docChanged, geometryChanged, transactions }) => {
          // Until an editor has been in view, CodeMirror only guesses where its lines are.
          if (geometryChanged && !transactions.length) this.element.dataset.measured = "";
          if (docChanged) change(!transactions.some((each) => each.isUserEvent("replace")));
        }),
      ],
    };
  }

  /** Making it lays the page out, which should wait until the page's figure has been asked for. */
  get #view() {
    return (this.#made ??= new EditorView(this.#options));
  }

  get element() {
    return this.#view.dom;
  }

  get code() {
    return this.#view.state.doc.toString();
  }

  /**
   * @param {string} code
   * @param {{undoable: boolean}} how
   */
  replace(code, { undoable }) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: code },
      userEvent: "replace",
      annotations: isolateHistory.of("full"),
    });
    // Undo must not bring back work that has been deleted.
    for (const kept of undoable ? [] : [[], history()]) {
      this.#view.dispatch({ effects: this.#history.reconfigure(kept) });
    }
  }

  undo() {
    undo(this.#view);
    this.#view.focus();
  }

  /** @param {number} line 0 takes the mark away, as any edit does. */
  markFailing(line) {
    this.#view.dispatch({ effects: failAt.of(line) });
  }

  destroy() {
    this.#made?.destroy();
  }

  focus() {
    this.#view.focus();
  }

  selectAll() {
    selectAll(this.#view);
    this.#view.focus();
  }
}

/**
 * Code to read, in the editor's colours.
 * @param {string} code
 */
export function highlighted(code) {
  const block = make("pre");
  highlightCode(
    code,
    pythonLanguage.parser.parse(code),
    classHighlighter,
    (text, classes) => block.append(make("span", { class: classes }, text)),
    () => block.append("\n"),
  );
  return block;
}
