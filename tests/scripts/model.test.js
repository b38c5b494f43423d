// Random edits, saves, opens and deletes over two devices with two tabs each, against a plain model.
// Each edit writes a text of its own, so the model is only the texts that must and may be stored.

import assert from "node:assert/strict";
import { test } from "node:test";
import { channels, freshBrowser, ROOT } from "./browser.js";
import { fromFile, toFile, WORK } from "../../static/scripts/coursework/file.js";
import { forFile, MyWork } from "../../static/scripts/coursework/work.js";
import { readDocument, written } from "../../static/scripts/documents.js";
import { LiveRecord } from "../../static/scripts/storage/live.js";
import { keyOf, putBack } from "../../static/scripts/storage/records.js";
import { Store } from "../../static/scripts/storage/store.js";

const [SEEDS, STEPS] = [25, 80];
const page = `${ROOT}lessons/one`;
/** For each thing: how a page edits it, and its text and worth as a reader would judge them. */
const THINGS = [
  {
    address: { kind: "code", page, id: "cell-a" },
    edit: (old, text, passes) => ({
      ...old,
      code: text || "starter",
      starter: "starter",
      ...(passes && { passed: text }),
    }),
    text: ({ code }) => (code === "starter" ? "" : code),
    passes: ({ passed }) => !!passed,
  },
  {
    address: { kind: "answer", page, id: "question-a" },
    edit(old, text, right) {
      const latest = { text, right, time: Date.now() };
      return { kind: "number", label: "", latest, first: old?.first ?? latest };
    },
    text: ({ latest }) => latest.text,
    passes: ({ latest }) => latest.right,
  },
];

const thingOf = ({ id }) => THINGS.find(({ address }) => address.id === id);
const textsIn = (records) =>
  records
    .flatMap((record) =>
      [record, ...record.earlier].map(({ value }) => thingOf(record).text(value)),
    )
    .filter(Boolean);

async function openTab(device) {
  const store = new Store(device.name, ROOT);
  const tab = {
    store,
    records: THINGS.map(({ address }) => new LiveRecord(store, address)),
    isBehind: false,
  };
  store.addEventListener("deleted", () => (tab.isBehind = false));
  await settle(tab);
  tab.channel = channels.at(-1);
  return tab;
}

/** Twice, since reading may set something aside. */
async function settle({ records }) {
  for (const record of [...records, ...records]) await record.follow();
}

async function play(seed, context) {
  let [state, clock, edits] = [seed, 1e6, 0];
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (list) => list[Math.floor(random() * list.length)];
  context.mock.method(Date, "now", () => (clock += pick([-40, 0, 7, 60]))); // Clocks disagree.
  freshBrowser();
  const [devices, files] = [[], []];
  for (const name of ["laptop", "phone"]) {
    const store = new Store(name, ROOT);
    const device = { name, store, work: new MyWork(store, ROOT), must: new Set(), may: new Set() };
    devices.push(Object.assign(device, { tabs: [await openTab(device), await openTab(device)] }));
  }
  const stored = async ({ work }) => (await work.list([])).records;

  function edit(device, tab = pick(device.tabs), index = pick([0, 1])) {
    const [record, thing] = [tab.records[index], THINGS[index]];
    const text = random() < 0.2 ? "" : `text ${edits++}`;
    // A reader may write over what they see. What they write on deleted work is deleted too.
    if (!tab.isBehind) {
      if (record.value) device.must.delete(thing.text(record.value));
      if (text) for (const set of [device.must, device.may]) set.add(text);
    }
    return record.save(thing.edit(record.value, text, !!text && random() < 0.3));
  }

  const actions = {
    edit,
    type: (device, tab = pick(device.tabs)) =>
      Promise.all([0, 0, 0].map(() => edit(device, tab, 0))),
    race: (device, index = pick([0, 1])) =>
      Promise.all(device.tabs.map((tab) => edit(device, tab, index))),
    async hear(device, tab = pick(device.tabs)) {
      await tab.channel.deliver();
      await settle(tab);
    },
    async reload(device) {
      device.tabs[pick([0, 1])] = await openTab(device);
    },
    async save(device) {
      const work = {
        student: "A",
        saved: "2026-01-01",
        lessons: [],
        records: forFile(await stored(device), []),
      };
      files.push(written(WORK, toFile(work, ROOT)));
    },
    async open(device) {
      if (!files.length) return;
      const [{ records }, before] = [
        fromFile(await readDocument(pick(files), WORK), ROOT),
        await stored(device),
      ];
      await device.work.add(records, []);
      for (const text of textsIn([...before, ...records]))
        for (const set of [device.must, device.may]) set.add(text);
      for (const record of await stored(device)) {
        const { text, passes } = thingOf(record);
        const answers = [...before, ...records].filter(
          ({ id, value }) => id === record.id && text(value),
        );
        if (answers.length) assert.ok(text(record.value), "a blank beat an answer");
        if (answers.some(({ value }) => passes(value)))
          assert.ok(passes(record.value), "a failure beat a pass");
      }
      assert.deepEqual(await device.work.add(records, []), [], "a second opening added something");
    },
    async putBack(device) {
      const record = (await stored(device)).find(({ earlier }) => earlier.length);
      if (!record) return;
      const { value } = pick(record.earlier);
      const [after] = await device.store.write([keyOf(record)], ([found]) => [
        putBack(found, value),
      ]);
      assert.equal(thingOf(record).text(after.value), thingOf(record).text(value));
    },
    async delete(device) {
      await device.work.delete();
      for (const set of [device.must, device.may]) set.clear();
      for (const tab of device.tabs) tab.isBehind = true;
    },
  };
  const often = ["edit", "edit", "hear", "hear", "open", "save"];
  for (let step = 0; step < STEPS; step++) {
    const [name, device] = [pick([...Object.keys(actions), ...often]), pick(devices)];
    await actions[name](device);
    const texts = textsIn(await stored(device));
    const where = `at step ${step}, ${name} on the ${device.name}`;
    assert.deepEqual(
      [...device.must].filter((text) => !texts.includes(text)),
      [],
      `lost ${where}`,
    );
    assert.deepEqual(
      texts.filter((text) => !device.may.has(text)),
      [],
      `came back ${where}`,
    );
  }
  for (const device of devices) {
    for (const tab of [...device.tabs, ...device.tabs]) await actions.hear(device, tab);
    const records = await stored(device);
    const values = THINGS.map(({ address }) => records.find(({ id }) => id === address.id)?.value);
    for (const tab of device.tabs)
      assert.deepEqual(
        tab.records.map(({ value }) => value),
        values,
      );
  }
}

for (let seed = 1; seed <= SEEDS; seed++) test(`seed ${seed}`, (context) => play(seed, context));
