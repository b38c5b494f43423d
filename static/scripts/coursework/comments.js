// A teacher's comments: kept in this browser, written under an answer, and saved for each student.

import { written } from "../documents.js";
import { button, counted, make } from "../dom.js";
import { say } from "../notice.js";
import { saveFile } from "../figure/saving.js";
import { whyNotKept } from "../storage/failures.js";
import { successorOf } from "../storage/identity.js";
import { fromRoot } from "../storage/pages.js";
import { keyOf, keyText, newRecord } from "../storage/records.js";
import { ROOT, store } from "../storage/site.js";
import { answerDigest, FEEDBACK } from "./feedback.js";
import { remark } from "./reading.js";
import { answerIn, entriesIn, entryIn } from "./sheet.js";
import { choiceOf } from "./verdicts.js";
import { fileStem } from "./words.js";

/** @import {Student} from "./gradebook.js" */
/** @import {Item} from "./outline.js" */
/** @import {WorkRecord} from "../storage/records.js" */

const MOST_OFFERED = 6;
const LONGEST_COMMENT = 5000;

/** @type {(student: Student, item: Item) => import("../storage/records.js").Address} */
const addressOf = (student, item) => ({ ...item, kind: "comment", name: student.id });
/** @type {(student: Student, item: Item) => WorkRecord | undefined} */
const answerOf = ({ sheet }, item) => entryIn(sheet, item)?.record;

export class Comments {
  /** @type {Map<string, WorkRecord>} */ #byKey = new Map();
  #offers = make("p", { class: "offers" });

  /** Those that were written before, in any tab. */
  async read() {
    const stored = await store.read([["comment"]]).catch(() => []);
    const unsaved = [...this.#byKey.values()].filter((record) => store.unsaved.has(record));
    this.#byKey = new Map([...stored, ...unsaved].map((record) => [keyText(record), record]));
  }

  /** A comment follows its cell or task through an edit, as the answer does. @param {Item[]} things */
  async follow(things) {
    const moved = (/** @type {WorkRecord[]} */ found) =>
      found.map((record) => {
        const successor = successorOf(record, things);
        if (!successor) return record;
        const { page, id, place } = successor;
        const after = { ...record, page, id, place };
        return found.some((each) => keyText(each) === keyText(after)) ? record : after;
      });
    await store.write([["comment"]], moved).catch(() => {}); // They then stay where they are.
    await this.read();
  }

  get count() {
    return this.#byKey.size;
  }

  /** @param {Student} student @param {Item} item @returns {string} */
  textOf = (student, item) => this.#recordOf(student, item)?.value.text ?? "";

  async deleteAll() {
    for (const record of this.#byKey.values()) store.unsaved.delete(record);
    this.#byKey.clear();
    await store.write([["comment"]], () => []).catch((error) => say(whyNotKept(error)));
  }

  /** @param {Student} student @param {Item} item @param {Student[]} students the whole class */
  fieldFor(student, item, students) {
    const label = `Comment for ${student.name}`;
    const field = make("textarea", {
      rows: "1",
      maxlength: `${LONGEST_COMMENT}`,
      placeholder: label,
      "aria-label": label,
      "data-key": keyText(addressOf(student, item)),
    });
    field.value = this.textOf(student, item);
    field.onfocus = () => this.#offer(field, student, item, students);
    field.oninput = () => {
      this.#write(student, item, field.value);
      this.#offer(field, student, item, students);
    };
    const before = this.#recordOf(student, item)?.value.answer;
    const isStale = before && before !== answerDigest(answerOf(student, item));
    return isStale ? [field, remark("You wrote this about an earlier answer.")] : [field];
  }

  /** One file for each student who has any, in a zip if they are several. Gives their number. @param {Student[]} students */
  async save(students) {
    /** @type {Record<string, Uint8Array>} */ const files = {};
    const taken = new Set(); // in small letters, which some disks do not tell from capitals
    for (const student of students) {
      const comments = this.#commentsFor(student);
      if (!comments.length) continue;
      let name = `${fileStem(student.name) || "student"}-feedback`;
      while (taken.has(name.toLowerCase())) name += "+";
      taken.add(name.toLowerCase());
      const file = written(FEEDBACK, { student: student.name, comments });
      files[`${name}.json`] = new Uint8Array(await file.arrayBuffer());
    }
    const [[name, only] = [], ...more] = Object.entries(files);
    const content = /** @type {BlobPart} */ (
      more.length ? (await import("../zip.js")).zipSync(files) : only
    );
    if (name) saveFile(more.length ? "feedback.zip" : name, content, "application/octet-stream");
    return taken.size;
  }

  /** @param {Student} student */
  #commentsFor(student) {
    return entriesIn(student.sheet).flatMap(({ item }) => {
      const [{ page, id, label }, own] = [item, this.#recordOf(student, item)];
      return own ? [{ page: fromRoot(ROOT, page), id, label, ...own.value, time: own.time }] : [];
    });
  }

  /** @param {Student} student @param {Item} item */
  #recordOf(student, item) {
    return this.#byKey.get(keyText(addressOf(student, item)));
  }

  /** @param {Student} student @param {Item} item @param {string} text none deletes it */
  #write(student, item, text) {
    const value = { text: text.trim(), answer: answerDigest(answerOf(student, item)) };
    const record = newRecord(addressOf(student, item), value);
    store.unsaved.delete(this.#recordOf(student, item) ?? record);
    if (value.text) {
      this.#byKey.set(keyText(record), record);
      store.unsaved.set(record, [{ ...record, replaces: "any" }]);
    } else this.#byKey.delete(keyText(record));
    store
      .write([keyOf(record)], () => (value.text ? [record] : []))
      .then(
        () => store.unsaved.delete(record),
        (error) =>
          (this.#offers.textContent = `${whyNotKept(error)} Save the feedback before then.`),
      );
  }

  /**
   * Under an empty field, the comments that others got. Under a full one, a way to pass it on.
   * @param {HTMLTextAreaElement} field @param {Student} student @param {Item} item @param {Student[]} students
   */
  #offer(field, student, item, students) {
    /** @type {(others: Student[], text: string) => void} */
    const give = (others, text) => {
      for (const other of others) {
        this.#write(other, item, text);
        const shown = document.querySelector(
          `[data-key="${CSS.escape(keyText(addressOf(other, item)))}"]`,
        );
        if (shown instanceof HTMLTextAreaElement) shown.value = text;
      }
      field.focus();
      this.#offer(field, student, item, students);
    };
    const saidBy = (/** @type {Student} */ each) => {
      const record = answerOf(each, item);
      return (record?.value.latest && choiceOf(item, record.value.latest)?.id) ?? answerIn(record);
    };
    /** @type {Map<string, number>} */ const uses = new Map();
    for (const text of students.map((each) => this.textOf(each, item)))
      if (text) uses.set(text, (uses.get(text) ?? 0) + 1);
    const commonest = [...uses].sort((a, b) => b[1] - a[1]).slice(0, MOST_OFFERED);
    const alike = students.filter(
      (each) =>
        answerOf(each, item) && !this.textOf(each, item) && saidBy(each) === saidBy(student),
    );
    const passOn = button(`Give it to ${counted(alike.length, "other")} with this answer`, () =>
      give(alike, field.value),
    );
    const reuse = commonest.map(([text]) =>
      button(text, () => give([student], text), { title: text }),
    );
    this.#offers.replaceChildren(...(!field.value.trim() ? reuse : alike.length ? [passOn] : []));
    field.after(this.#offers);
  }
}
