// What the releases stored, and each format's sample, opens whole.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fillDisk, freshBrowser, ROOT, sampleText } from "./browser.js";
import { openDB } from "idb";
import { fromFile, WORK } from "../../static/scripts/coursework/file.js";
import { MyWork } from "../../static/scripts/coursework/work.js";
import { readDocument } from "../../static/scripts/documents.js";
import { oldWork } from "../../static/scripts/storage/migrations-browser.js";
import { Moves } from "../../static/scripts/storage/moved.js";
import { Store } from "../../static/scripts/storage/store.js";

const SECOND = JSON.parse(sampleText("be7f8a1/browser.json"));
const fileOf = async (text) => fromFile(await readDocument(new Blob([text]), WORK), ROOT);
const tab = (root = ROOT) =>
  new MyWork(new Store("work", root, () => oldWork(root, `${root}work`)), root);

async function leaveBehind({ localStorage, databases = [] }) {
  freshBrowser(localStorage);
  for (const { name, store, records } of databases) {
    const database = await openDB(name, 1, { upgrade: (fresh) => fresh.createObjectStore(store) });
    for (const [key, value] of records) {
      await database.put(
        store,
        value?.bytes ? { ...value, bytes: new Uint8Array(value.bytes).buffer } : value,
        key,
      );
    }
  }
}

async function leftBehind() {
  const counts = SECOND.databases.map(async ({ name, store }) => (await openDB(name)).count(store));
  return [Object.keys(localStorage).length, ...(await Promise.all(counts))];
}

function summaryOf({ kind, name, value, earlier }) {
  const { latest, first, code, passed, base64, met, helped, score, settings } = value;
  if (kind === "answer")
    return `${latest.text} ${latest.right}, first ${first?.text} ${first?.right}`;
  if (kind === "code")
    return [code, ...earlier.map((each) => each.value.code), passed && "passed"]
      .filter(Boolean)
      .join(" | ");
  if (kind === "goal") return `met ${met}, helped ${helped} ${score}`.trim();
  return kind === "file"
    ? `${name} ${atob(base64)}`
    : (settings.answer ?? `${settings.version} ${settings.table.slice(0, 6)}`);
}
const summaries = (records) => records.map(summaryOf).filter(Boolean).sort();

const ALL = [
  "1/5 true, first 0.9 false",
  "2 height",
  "Half a sent null, first undefined undefined",
  "Yes: it is seldom wrong. false, first Yes: it is seldom wrong. false",
  'edited = "after it passed" | passed',
  "kernel",
  "link = 1",
  "met false, helped false 0 of 1 right",
  "met true, helped true",
  "mine = 2 | mine = 1",
  "mine.csv 1,2",
  "notes.txt notes",
];

test("all that be7f8a1 stored is moved into the store, by two tabs at once", async () => {
  await leaveBehind(SECOND);
  for (const { student, records } of await Promise.all([tab().list([]), tab().list([])])) {
    assert.deepEqual([student, summaries(records)], ["Student A", ALL]);
  }
  assert.deepEqual(await leftBehind(), [0, 0, 0, 0]);
  assert.deepEqual(summaries((await tab().list([])).records), ALL);
});

test("work of every kind follows its anchor to another lesson, and joins what is there", async () => {
  const anchors = { baseline: "one", tumours: "two", "question-costly-miss": "two" };
  const moves = new Moves(ROOT, { decisions: anchors, margins: { quiz: "two" } });
  const movedTab = () =>
    new MyWork(new Store("work", ROOT, () => oldWork(ROOT, ""), moves.migrate), ROOT);
  const kindsOn = (records, name) =>
    records.filter(({ page }) => page === `${ROOT}lessons/${name}`).map(({ kind }) => kind);
  await leaveBehind(SECOND);
  const { records: before } = await tab().list([]);
  const answer = before.find(({ id }) => id === "question-costly-miss");
  const wrong = { ...answer.value, latest: { text: "7", right: false } };
  await tab().add([{ ...moves.follow(answer), value: wrong }], []);

  const makeRoom = fillDisk();
  assert.equal((await movedTab().list([])).records.length, before.length + 1);
  makeRoom();
  for (const { records } of await Promise.all([movedTab().list([]), movedTab().list([])])) {
    assert.deepEqual(summaries(records), ALL);
    assert.deepEqual(
      ["one", "two", "margins"].map((name) => kindsOn(records, name).sort()),
      [["code"], ["answer", "goal", "goal", "step"], []],
    );
    assert.equal(records.find(({ id }) => id === answer.id).earlier[0].value.latest.text, "7");
  }
});

test("its file has the same, but for the file on a cell that was not edited", async () => {
  const { records } = await fileOf(sampleText("be7f8a1/work.json"));
  assert.deepEqual(
    summaries(records),
    ALL.filter((each) => !each.startsWith("mine.csv")),
  );
});

test("with no room to move it, old work stays, can be saved, and can be deleted", async () => {
  await leaveBehind(SECOND);
  const [before, makeRoom, work] = [await leftBehind(), fillDisk(), tab()];
  assert.deepEqual(summaries((await work.list([])).records), ALL);
  assert.deepEqual(await leftBehind(), before);
  await work.delete();
  makeRoom();
  assert.deepEqual((await tab().list([])).records, []);
  assert.equal(
    (await (await openDB("work")).getAll("records")).filter(({ kind }) => kind === "slides").length,
    1,
  );
});

test("another copy's work and a damaged entry are left alone", async () => {
  const damaged = {
    [`boundarylab.mark.v1:${ROOT}lessons/one#task-a`]: '{"kind":"task"}',
    "boundarylab.cell.v2:{": "",
    other: "1",
  };
  await leaveBehind({ ...SECOND, localStorage: { ...SECOND.localStorage, ...damaged } });
  const { records } = await tab("/other/").list([]);
  assert.deepEqual(new Set(records.map(({ page }) => page)), new Set([`${ROOT}course`]));
  assert.deepEqual(summaries((await tab().list([])).records), ALL);
  assert.deepEqual({ ...localStorage }, damaged);
});

test("all that 077b5b8 stored is moved too", async () => {
  const codes = JSON.parse(sampleText("cells-v1.json").replaceAll("{site}", ROOT));
  const playground = {
    ...JSON.parse(sampleText("playground-v1.indexeddb.json")),
    store: "playground",
  };
  await leaveBehind({ localStorage: codes, databases: [playground] });
  const { records } = await tab().list([]);
  const valuesOf = (kind) => records.filter((each) => each.kind === kind).map(({ value }) => value);
  assert.deepEqual(
    valuesOf("code")
      .map(({ code }) => code)
      .sort(),
    Object.values(codes).sort(),
  );
  const pieces = valuesOf("playground").map(({ settings }) => [
    settings.version,
    settings.dataset,
    settings.table?.slice(0, 4),
  ]);
  assert.deepEqual(pieces, [
    [1, "penguins", undefined],
    [1, "blank", undefined],
    [1, "file", "höhe"],
  ]);
});

test("a file with a part missing or of the wrong type is refused", async () => {
  const work = JSON.parse(sampleText("work-v2.json"));
  assert.equal((await fileOf(JSON.stringify(work))).records.length, work.records.length);
  for (const record of work.records) {
    for (const damage of [
      { value: {} },
      { id: 1 },
      { earlier: [{}] },
      { kind: "student" },
      { place: { text: 1 } },
    ]) {
      await assert.rejects(
        fileOf(JSON.stringify({ ...work, records: [{ ...record, ...damage }] })),
        /damaged/,
      );
    }
  }
});
