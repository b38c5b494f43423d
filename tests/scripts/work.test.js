// Merging, identity, verdicts and what a file carries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fillDisk, freshBrowser, ROOT } from "./browser.js";
import { choiceOf, markedAgain, verdictOf } from "../../static/scripts/coursework/verdicts.js";
import { forFile, MyWork } from "../../static/scripts/coursework/work.js";
import { leaveUnsaved, leftUnsaved } from "../../static/scripts/storage/closing.js";
import { cellId, upToDate } from "../../static/scripts/storage/identity.js";
import { LiveRecord } from "../../static/scripts/storage/live.js";
import { merged, newRecord } from "../../static/scripts/storage/records.js";
import { Store } from "../../static/scripts/storage/store.js";

const page = `${ROOT}lessons/one`;
const RELU = "def relu(z):\n    return z";

function cell(text, { name, context = "", ...rest } = {}) {
  const place = { name, text, context, rank: 0, frame: "", query: "" };
  return { page, id: cellId(place), place, ...rest };
}
const code = (thing, value, time = 1) =>
  newRecord({ ...thing, kind: "code" }, { starter: thing.place.text, ...value }, time);
const file = ({ page, id }) => newRecord({ kind: "file", page, id, name: "a.csv" }, { base64: "" });
const piece = (id, settings) =>
  newRecord({ kind: "playground", page: `${ROOT}playground`, id }, { settings, changed: true });
const inUse = (records) =>
  records.filter(({ moved }) => !moved).map(({ kind, page, id }) => [kind, page, id]);

function device() {
  freshBrowser();
  const store = new Store("work", ROOT);
  return { store, work: new MyWork(store, ROOT) };
}

test("a pass outlasts later code that failed, which is kept", () => {
  const [passed, failed] = [
    code(cell(RELU), { code: "a", passed: "a" }, 1),
    code(cell(RELU), { code: "b", failed: true }, 2),
  ];
  for (const { value, earlier } of [merged(passed, failed), merged(failed, passed)]) {
    assert.deepEqual(
      [value.code, value.passed, earlier.map((each) => each.value.code)],
      ["a", "a", ["b"]],
    );
  }
});

test("the first answer is the earliest on any device", () => {
  const answer = (text, time) => {
    const reply = { text, right: text === "right", time };
    return newRecord({ kind: "answer", page, id: "q" }, { latest: reply, first: reply }, time);
  };
  const { latest, first } = merged(answer("right", 2), answer("wrong", 1)).value;
  assert.deepEqual([latest.text, first.text], ["right", "wrong"]);
});

test("code, its pass and its files follow a cell together", () => {
  const old = cell(RELU, { context: "Picture" });
  const records = [code(old, { code: "mine", passed: "mine" }), file(old)];
  const elsewhere = { page: `${ROOT}lessons/two`, was: { pages: [page], mark: "def relu" } };
  for (const now of [
    cell(`# Make negatives zero.\n${RELU}`, { context: "Picture" }),
    cell(RELU, { context: "Figure 1. Picture" }),
    cell(RELU, { name: "relu" }),
    cell("all_new = 1", { name: "other", ...elsewhere }),
  ]) {
    const things = [cell("print(1)"), now];
    const after = upToDate(records, things);
    assert.deepEqual(inUse(after), [
      ["code", now.page, now.id],
      ["file", now.page, now.id],
    ]);
    assert.equal(after.find(({ moved }) => !moved).value.passed, "mine");
    assert.deepEqual(upToDate(after, things), after);
  }
});

test("an answer goes to no unlike cell, nor to one that has its own, and returns with its cell", () => {
  const [old, twin] = [cell(RELU), cell(RELU, { context: "Again" })];
  const [mine, its] = [code(old, { code: "mine" }), code(twin, { code: "its own" })];
  assert.deepEqual(upToDate([mine], [cell("print(1)")]), [mine]);
  assert.deepEqual(upToDate([mine, its], [twin]), [mine, its]);
  const back = upToDate(upToDate([mine], [twin]), [old, twin]);
  assert.deepEqual(inUse(back), [
    ["code", page, old.id],
    ["code", page, twin.id],
  ]);
});

test("work that was done under an edited starter stays when the edit is undone, and redone", () => {
  const [old, edited] = [cell(RELU), cell(`# Mend it.\n${RELU}`)];
  let records = upToDate([code(old, { code: "begun" }, 1), file(old)], [edited]).map((each) =>
    each.kind === "code" && !each.moved ? code(edited, { code: "done", passed: "done" }, 2) : each,
  );
  for (const now of [old, edited, old]) {
    records = upToDate(records, [now]);
    assert.deepEqual(inUse(records).sort(), [
      ["code", page, now.id],
      ["file", page, now.id],
    ]);
    assert.equal(records.find(({ kind, moved }) => kind === "code" && !moved).value.passed, "done");
  }
});

test("a solution that was seen on another device before a pass is remembered", () => {
  const passed = code(cell(RELU), { code: "a", passed: "a" }, 2);
  const shown = [1, 3].map((time) => {
    const looked = code(cell(RELU), { code: RELU, solutionShown: true }, time);
    return [merged(passed, looked), merged(looked, passed)].map(({ value }) => value.solutionShown);
  });
  assert.deepEqual(shown.flat(), [true, true, undefined, undefined]);
});

test("an answer that an old key called right does not beat a later one", async () => {
  const [{ store, work }, item] = [device(), { page, id: "q", kind: "number", key: [0.25, 0.25] }];
  const answer = (text, right, time) => {
    const reply = { text, right, time };
    return newRecord({ kind: "answer", page, id: "q" }, { latest: reply, first: reply }, time);
  };
  const [early, late] = [answer("0.4", true, 1), answer("0.25", false, 2)];
  await store.merge([late]);
  await work.add([early], [item]);
  assert.equal((await work.list([item])).records[0].value.latest.text, "0.25");
  assert.equal(merged(...markedAgain([early, late], [item])).value.latest.text, "0.25");
});

test("a task follows its goal, and no other", () => {
  const task = (id, text) => ({ page, id: `${id} ${text}`, place: { text, context: "Lower it." } });
  const met = newRecord({ ...task("task-figure-1", "C < 0.1"), kind: "goal" }, { met: true });
  const after = upToDate([met], [task("task:line", "C < 0.1 b > 1"), task("task:line", "C < 0.1")]);
  assert.deepEqual(inUse(after), [["goal", page, "task:line C < 0.1"]]);
});

test("a file from before a cell was edited merges with work from after", async () => {
  const [{ store, work }, old, now] = [device(), cell(RELU), cell(`# Mend it.\n${RELU}`)];
  await store.merge([code(now, { code: "later" }, 2)]);
  await work.add([code(old, { code: "solved", passed: "solved" }, 1)], [now]);
  const { records } = await work.list([now]);
  assert.deepEqual(
    records.map(({ value, earlier }) => [value.code, earlier[0].value.code]),
    [["solved", "later"]],
  );
});

test("a choice is known by its id, or else its place, and is judged by today's key", () => {
  const question = (ids, key) => ({
    kind: "choice",
    key,
    choices: [...ids].map((id) => ({ id, text: "2/5" })),
  });
  const latest = { text: "2/5", choice: { id: "b", place: 1, others: "a," }, right: false };
  const verdicts = [
    question("ab", ["a"]),
    question("ab", ["b"]),
    question("ba", ["b"]),
    question("aB", ["B"]),
    question("ab", []),
  ];
  assert.deepEqual(
    verdicts.map((item) => verdictOf(item, { latest, first: latest }).right),
    [false, true, true, true, null],
  );
  for (const changed of ["acd", "BA", "Ba"])
    assert.equal(choiceOf(question(changed, []), latest), undefined);
  assert.equal(choiceOf(question("ab", []), { text: "2/5" }), undefined);
});

test("a number is judged by today's key, and a later try is told from a first", () => {
  const value = { latest: { text: "1/5", right: false }, first: { text: "0.9", right: false } };
  assert.deepEqual(verdictOf({ kind: "number", key: [0.19, 0.21] }, value), {
    done: true,
    right: true,
    help: "on a later try",
  });
  assert.equal(verdictOf({ kind: "number" }, value).right, false);
});

test("on a full disk an answer says so, is in the file, and is stored once there is room", async () => {
  const { store, work } = device();
  const live = new LiveRecord(store, { ...cell(RELU), kind: "code" });
  await live.follow();
  const makeRoom = fillDisk();
  await live.save({ code: "a", starter: RELU });
  assert.match(live.failure, /storage is full/);
  assert.equal((await work.list([])).records[0].value.code, "a");
  makeRoom();
  await live.save({ code: "ab", starter: RELU });
  const [{ value, earlier }] = await store.read([["code"]]);
  assert.deepEqual([live.failure, value.code, earlier, store.unsaved.size], ["", "ab", [], 0]);
});

test("work can be deleted from a full disk", async () => {
  const { store, work } = device();
  await store.merge([code(cell(RELU), { code: "a" })]);
  const makeRoom = fillDisk();
  await work.delete();
  makeRoom();
  assert.deepEqual(await store.read([["code"]]), []);
});

test("a closing page's last edit reaches the next, unless all work is deleted first", async () => {
  for (const isDeleted of [false, true]) {
    const [{ work }, store] = [device(), new Store("work", ROOT)];
    const live = new LiveRecord(store, { ...cell(RELU), kind: "code" });
    await live.save({ code: "a", starter: RELU });
    store.write = () => new Promise(() => {}); // The page is gone before this ends.
    live.save({ code: "ab", starter: RELU });
    leaveUnsaved(store);
    if (isDeleted) await work.delete();
    const found = await new Store("work", ROOT, leftUnsaved).read([["code"]]);
    assert.deepEqual(
      found.map(({ value, earlier }) => [value.code, earlier]),
      isDeleted ? [] : [["ab", []]],
    );
    assert.deepEqual(Object.keys(localStorage), []);
  }
});

test("two versions of a piece in the playground both stay, once each", async () => {
  const { work } = device();
  const [own, other] = [piece("1", { C: 1, table: "a" }), piece("1", { C: 2, table: "b" })];
  for (const each of [own, other, other, own, piece("2", own.value.settings)])
    await work.add([each], []);
  const { records } = await work.list([]);
  assert.deepEqual(
    records.map(({ value: { settings } }) => [settings.C, settings.table]),
    [
      [1, "a"],
      [2, "b"],
    ],
  );
});

test("points on built-in data travel without their piece's table, and outlast its deletion", async () => {
  const moons = { added: [[0, 1, 0]], edits: [], seed: 3 };
  const table = {
    dataset: "file",
    table: "PRIVATE",
    table_name: "PRIVATE",
    x: "PRIVATE",
    edits: [["PRIVATE"]],
  };
  const own = piece("1", {
    version: 3,
    ...table,
    set_aside: { iris: { added: [] }, moons },
    drawing: [[1, 2, 0]],
  });
  const [{ value }] = forFile([own], []);
  const left = {
    version: 3,
    dataset: "blank",
    added: [[1, 2, 0]],
    set_aside: { iris: { added: [] }, moons },
    drawing: [],
  };
  assert.deepEqual(value.settings, left);
  assert.deepEqual(forFile([piece("2", table)], []), []);
  const { store, work } = device();
  await work.add([own], []);
  assert.deepEqual(await work.add(forFile([own], []), []), []);
  await work.deleteTable((await work.list([])).records);
  assert.deepEqual(
    (await store.read([["playground"], ["table"]])).map((each) => each.value.settings),
    [left],
  );
});

test("deleting one site's work spares another's, and the teacher's slides", async () => {
  const { store, work } = device();
  const [own, course, others] = [page, "/course", "/old/lessons/one"].map((page) =>
    code({ ...cell(RELU), page }, { code: "a" }),
  );
  await store.merge([
    own,
    course,
    newRecord({ kind: "slides", page: `${ROOT}teach`, id: "draft" }, {}),
  ]);
  await new Store("work", "/old/").merge([others]);
  await work.delete();
  assert.deepEqual(
    (await store.read([["code"], ["slides"]])).map(({ page }) => page),
    [others.page, `${ROOT}teach`],
  );
});
